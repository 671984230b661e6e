const DEFAULT_SIZE = 20;
const LARGEST_SIZE = 100;

/**
 * @param {unknown[]} items
 * @param {number} page
 * @param {number} perPage
 * @returns {{ items: unknown[], page: number, totalPages: number, hasNext: boolean }}
 */
export function paginate(items, page, perPage) {
  const size = pageSize(perPage);
  const totalPages = Math.max(1, Math.ceil(items.length / size));
  const shown = Math.min(Math.max(pageNumber(page), 1), totalPages);
  const start = (shown - 1) * size;
  return { items: items.slice(start, start + size), page: shown, totalPages, hasNext: shown < totalPages };
}

function pageSize(perPage = DEFAULT_SIZE) {
  if (perPage > LARGEST_SIZE) return LARGEST_SIZE;
  if (!Number.isInteger(perPage) || perPage < 1) throw new RangeError("perPage must be a whole number of 1 or more");
  return perPage;
}

function pageNumber(page) {
  if (typeof page === "string" && /^\d+$/.test(page)) return Number(page);
  return Number.isFinite(page) ? Math.floor(page) : 1;
}
