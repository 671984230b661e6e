/**
 * @param {unknown[]} items
 * @param {number} page
 * @param {number} perPage
 * @returns {{ items: unknown[], page: number, totalPages: number, hasNext: boolean }}
 */
export function paginate(items, page, perPage) {
  const totalPages = Math.ceil(items.length / perPage);
  return { items: items.slice((page - 1) * perPage, page * perPage), page, totalPages, hasNext: page < totalPages };
}
