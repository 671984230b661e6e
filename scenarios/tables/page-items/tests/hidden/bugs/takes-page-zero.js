export function pageItems(items, page, size) {
  if (!Array.isArray(items)) throw new TypeError("not an array");
  if (!Number.isInteger(page) || page < 0) throw new RangeError("bad page");
  if (!Number.isInteger(size) || size < 1 || size > 50) throw new RangeError("bad size");
  const start = (page - 1) * size;
  return items.slice(start, start + size);
}
