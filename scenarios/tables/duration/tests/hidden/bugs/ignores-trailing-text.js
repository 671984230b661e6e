const SECONDS = { d: 86400, h: 3600, m: 60, s: 1 };

export function parseDuration(text) {
  if (typeof text !== "string") throw new TypeError("not a string");
  if (text === "" || !/^(\d+d)?(\d+h)?(\d+m)?(\d+s)?(?<=[dhms])\d*$/.test(text)) throw new SyntaxError("not a duration");
  let total = 0;
  for (const [, count, unit] of text.matchAll(/(\d+)([dhms])/g)) total += Number(count) * SECONDS[unit];
  return total;
}
