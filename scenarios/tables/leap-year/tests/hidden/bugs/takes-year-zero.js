export function isLeapYear(year) {
  if (!Number.isInteger(year)) throw new TypeError("not a whole number");
  if (year < 0) throw new RangeError("before year 1");
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}
