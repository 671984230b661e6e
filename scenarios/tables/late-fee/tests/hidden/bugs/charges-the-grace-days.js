export function lateFee(days) {
  if (!Number.isInteger(days)) throw new TypeError("not a whole number");
  return Math.min((days > 3 ? days : 0) * 25, 1000);
}
