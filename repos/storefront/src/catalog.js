const DEFAULTS = {
  category: "general",
  taxRate: 1900,
  grams: 0,
  longestSide: 0,
  stock: Number.POSITIVE_INFINITY,
  maxPerOrder: 99,
  hazardous: false,
  digital: false,
  discontinued: false,
};

/** Products by SKU. A product needs `sku`, `name` and `price`; the rest has defaults. */
export function createCatalog(products) {
  const catalog = new Map();
  for (const product of products) {
    if (catalog.has(product.sku)) throw new Error(`Duplicate SKU: ${product.sku}`);
    if (!Number.isInteger(product.price) || product.price < 0) throw new RangeError(`Bad price for ${product.sku}`);
    catalog.set(product.sku, { ...DEFAULTS, ...product });
  }
  return catalog;
}
