export function pageItems(items, page, size) {
  if (!Array.isArray(items)) throw new TypeError("not an array");
  if (!Number.isInteger(page) || page < 1) throw new RangeError("bad page");
  if (!Number.isInteger(size) || size < 1 || size > 50) throw new RangeError("bad size");
  const start = (page - 1) * size;
  if (start + size > items.length) return [];
  return items.slice(start, start + size);
}
