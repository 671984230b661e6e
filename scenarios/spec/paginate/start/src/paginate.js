/**
 * @param {unknown[]} items
 * @param {number} page
 * @param {number} perPage
 * @returns {{ items: unknown[], page: number, totalPages: number, hasNext: boolean }}
 */
export function paginate(items, page, perPage) {
  throw new Error("Not implemented", { cause: { items, page, perPage } });
}
