export function maskCard(number) {
  if (typeof number !== "string") throw new TypeError("not a string");
  const digits = number.replace(/[ -]/g, "");
  if (/\D/.test(digits)) throw new SyntaxError("not digits");
  if (digits.length < 12 || digits.length > 19) throw new RangeError("wrong length");
  return digits.slice(-4).padStart(digits.length, "*");
}
