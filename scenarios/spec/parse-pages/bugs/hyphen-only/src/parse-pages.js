const RANGE = /^(\d+|last)? *- *(\d+|last)?$/i;
const PAGE = /^(\d+|last)$/i;

/**
 * @param {string} selection
 * @param {number} pageCount
 * @returns {number[]}
 */
export function parsePages(selection, pageCount) {
  const items = selection.split(",").map((item) => item.trim());
  const ranges = items.filter((item) => item !== "").map((item) => readRange(item, pageCount));
  const pages = Array.from({ length: pageCount }, (_, index) => index + 1);
  if (ranges.length === 0) return pages;
  return pages.filter((page) => ranges.some(([from, to]) => from <= page && page <= to));
}

function readRange(item, pageCount) {
  const [, from, to] = PAGE.test(item) ? [item, item, item] : (RANGE.exec(item) ?? []);
  if (!from && !to) throw new SyntaxError(`Not a page or a range: ${item}`);
  const start = from ? readPage(from, pageCount) : 1;
  const end = to ? readPage(to, pageCount) : Infinity;
  return [Math.min(start, end), Math.max(start, end)];
}

function readPage(word, pageCount) {
  const page = word.toLowerCase() === "last" ? pageCount : Number(word);
  if (page === 0) throw new RangeError("Pages are counted from 1");
  return page;
}
