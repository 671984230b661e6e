export function daysBetween(from, to) {
  if (typeof from !== "string" || typeof to !== "string") throw new TypeError("not a string");
  return dayNumber(to) - dayNumber(from);
}

function dayNumber(date) {
  if (!/^\d{4}-\d\d?-\d\d?$/.test(date)) throw new RangeError("not YYYY-MM-DD");
  const [year, month, day] = date.split("-").map(Number);
  const lengths = [31, leapYears(year) > leapYears(year - 1) ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
  if (year < 1 || month < 1 || month > 12) throw new RangeError("no such month");
  if (day < 1 || day > lengths[month - 1]) throw new RangeError("no such day");
  return lengths.slice(0, month - 1).reduce((sum, length) => sum + length, 365 * year + leapYears(year - 1) + day);
}

function leapYears(upTo) {
  return Math.floor(upTo / 4) - Math.floor(upTo / 100) + Math.floor(upTo / 400);
}
