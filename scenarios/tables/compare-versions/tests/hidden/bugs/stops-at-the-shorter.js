const VERSION = /^\d+(\.\d+)*$/;

export function compareVersions(a, b) {
  if (typeof a !== "string" || typeof b !== "string") throw new TypeError("not a string");
  if (!VERSION.test(a) || !VERSION.test(b)) throw new SyntaxError("not a version");
  const left = a.split(".").map(BigInt);
  const right = b.split(".").map(BigInt);
  for (let index = 0; index < Math.min(left.length, right.length); index += 1) {
    const difference = (left[index] ?? 0n) - (right[index] ?? 0n);
    if (difference !== 0n) return Math.sign(Number(difference));
  }
  return 0;
}
