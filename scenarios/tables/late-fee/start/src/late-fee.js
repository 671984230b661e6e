const GRACE_DAYS = 3;
const CENTS_A_DAY = 25;
const MAX_FEE = 1500;

export function lateFee(days) {
  if (typeof days !== "number" || days % 1 !== 0) {
    throw new TypeError(`Expected a whole number of days, got ${days}`);
  }
  if (days <= GRACE_DAYS) return 0;
  return Math.min(days * CENTS_A_DAY, MAX_FEE);
}
