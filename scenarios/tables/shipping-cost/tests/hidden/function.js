export function shippingCost(grams) {
  if (!Number.isFinite(grams)) throw new TypeError("not a finite number");
  if (grams <= 0 || grams > 30000) throw new RangeError("out of range");
  if (grams <= 500) return 499;
  if (grams <= 2000) return 899;
  if (grams <= 10000) return 1499;
  return 1499 + 150 * Math.ceil((grams - 10000) / 1000);
}
