export function isLeapYear(year) {
  if (!Number.isInteger(year)) throw new TypeError("not a whole number");
  if (year < 1) throw new RangeError("before year 1");
  return year % 4 === 0;
}
