export function lateFee(days) {
  if (!Number.isInteger(days)) throw new TypeError("not a whole number");
  return Math.min((days < 0 ? days : Math.max(days - 3, 0)) * 25, 1000);
}
