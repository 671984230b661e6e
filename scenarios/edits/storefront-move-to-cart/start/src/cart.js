import { sum } from "./money.js";

const MAX_LINES = 50;
const MAX_COUPONS = 3;
const FORMAT_VERSION = 2;

export class CartError extends Error {
  constructor(code, message) {
    super(message);
    this.name = "CartError";
    this.code = code;
  }
}

/**
 * A customer's basket. A line is one SKU with one set of options (size, colour,
 * engraving), so a SKU can be on several lines. Stock and the per-order limit
 * apply to the SKU as a whole.
 */
export class Cart {
  #catalog;
  #lines = [];
  #saved = [];
  #coupons = [];
  #revision = 0;

  constructor(catalog) {
    this.#catalog = catalog;
  }

  /** Goes up by one with every call that changes the cart. Checkout uses it to spot a stale page. */
  get revision() {
    return this.#revision;
  }

  get coupons() {
    return [...this.#coupons];
  }

  /** The lines, with today's product data and prices. */
  get lines() {
    return this.#lines.map((line) => this.#describe(line));
  }

  get savedForLater() {
    return this.#saved.map((line) => this.#describe(line));
  }

  get itemCount() {
    return sum(this.#lines.map((line) => line.quantity));
  }

  get subtotal() {
    return sum(this.lines.map((line) => line.total));
  }

  /** Units of a SKU over all its lines. */
  quantityOf(sku) {
    return sum(this.#lines.filter((line) => line.sku === sku).map((line) => line.quantity));
  }

  /** Adds units and returns the key of their line. */
  add(sku, quantity = 1, options = {}) {
    checkQuantity(quantity);
    this.#checkRoom(sku, quantity);
    const key = lineKey(sku, options);
    const existing = this.#lines.find((line) => line.key === key);
    if (existing) {
      existing.quantity += quantity;
    } else {
      this.#checkLineCount();
      this.#lines.push({ key, sku, quantity, options: { ...options } });
    }
    this.#revision += 1;
    return key;
  }

  /** Sets a line's quantity. Zero removes the line. */
  setQuantity(key, quantity) {
    if (quantity === 0) {
      this.remove(key);
      return;
    }
    checkQuantity(quantity);
    const line = findLine(this.#lines, key);
    if (quantity === line.quantity) return;
    if (quantity > line.quantity) this.#checkRoom(line.sku, quantity - line.quantity);
    line.quantity = quantity;
    this.#revision += 1;
  }

  remove(key) {
    const line = findLine(this.#lines, key);
    this.#lines.splice(this.#lines.indexOf(line), 1);
    this.#revision += 1;
  }

  /** Moves a line to the saved list, where it holds no stock and costs nothing. */
  saveForLater(key) {
    const line = findLine(this.#lines, key);
    const existing = this.#saved.find((other) => other.key === line.key);
    if (existing) {
      existing.quantity += line.quantity;
    } else {
      this.#saved.push({ ...line });
    }
    this.#lines.splice(this.#lines.indexOf(line), 1);
    this.#revision += 1;
  }

  /** Moves a saved line back into the cart. */
  moveToCart(key) {
    const line = findLine(this.#saved, key);
    this.#saved.splice(this.#saved.indexOf(line), 1);
    const existing = this.#lines.find((other) => other.key === line.key);
    if (existing) {
      existing.quantity = line.quantity;
    } else {
      this.#lines.push({ ...line });
    }
    this.#revision += 1;
  }

  /** Remembers a coupon. Whether it is worth anything is decided at pricing. */
  addCoupon(text) {
    const code = text.trim().toUpperCase();
    if (!/^[A-Z0-9-]{3,20}$/.test(code)) throw new CartError("bad-coupon", `Not a coupon code: ${text}`);
    if (this.#coupons.includes(code)) return;
    if (this.#coupons.length >= MAX_COUPONS) {
      throw new CartError("too-many-coupons", `A cart holds at most ${MAX_COUPONS} coupons`);
    }
    this.#coupons.push(code);
    this.#revision += 1;
  }

  removeCoupon(text) {
    const index = this.#coupons.indexOf(text.trim().toUpperCase());
    if (index === -1) return;
    this.#coupons.splice(index, 1);
    this.#revision += 1;
  }

  /** Empties the cart after checkout. The saved list stays. */
  clear() {
    if (this.#lines.length === 0 && this.#coupons.length === 0) return;
    this.#lines = [];
    this.#coupons = [];
    this.#revision += 1;
  }

  /** What has gone wrong since the lines were added: stock moves while a cart waits. */
  problems() {
    const problems = [];
    for (const sku of new Set(this.#lines.map((line) => line.sku))) {
      const product = this.#catalog.get(sku);
      if (product.discontinued) {
        problems.push({ sku, code: "discontinued", available: 0 });
      } else if (this.quantityOf(sku) > product.stock) {
        problems.push({ sku, code: "out-of-stock", available: product.stock });
      }
    }
    return problems;
  }

  toJSON() {
    const plain = ({ sku, quantity, options }) => ({ sku, quantity, options: { ...options } });
    return {
      version: FORMAT_VERSION,
      revision: this.#revision,
      lines: this.#lines.map(plain),
      saved: this.#saved.map(plain),
      coupons: [...this.#coupons],
    };
  }

  /** Restores a stored cart, without the products that have left the catalog. */
  static fromJSON(data, catalog) {
    if (data.version > FORMAT_VERSION) {
      throw new CartError("bad-version", `Cannot read a cart of version ${data.version}`);
    }
    const restore = (lines = []) =>
      lines
        .filter((line) => catalog.has(line.sku))
        .map(({ sku, quantity, options = {} }) => ({ key: lineKey(sku, options), sku, quantity, options }));
    const cart = new Cart(catalog);
    cart.#lines = restore(data.lines);
    cart.#saved = restore(data.saved);
    // Version 1 had room for one coupon only.
    cart.#coupons = data.coupon ? [data.coupon] : [...(data.coupons ?? [])];
    cart.#revision = data.revision ?? 0;
    return cart;
  }

  #describe(line) {
    const product = this.#catalog.get(line.sku);
    return { ...line, options: { ...line.options }, product, total: product.price * line.quantity };
  }

  #checkRoom(sku, extra) {
    const product = this.#catalog.get(sku);
    if (!product) throw new CartError("unknown-product", `No such product: ${sku}`);
    if (product.discontinued) throw new CartError("discontinued", `${product.name} is no longer sold`);
    const wanted = this.quantityOf(sku) + extra;
    if (wanted > product.stock) {
      throw new CartError("out-of-stock", `Only ${product.stock} of ${product.name} in stock`);
    }
    if (wanted > product.maxPerOrder) {
      throw new CartError("over-limit", `At most ${product.maxPerOrder} of ${product.name} per order`);
    }
  }

  #checkLineCount() {
    if (this.#lines.length >= MAX_LINES) throw new CartError("cart-full", `A cart holds at most ${MAX_LINES} lines`);
  }
}

/** The same options give the same key, in whatever order they were chosen. */
export function lineKey(sku, options = {}) {
  const pairs = Object.keys(options)
    .sort()
    .map((name) => `${encodeURIComponent(name)}=${encodeURIComponent(options[name])}`);
  return pairs.length === 0 ? sku : `${sku}?${pairs.join("&")}`;
}

function findLine(lines, key) {
  const line = lines.find((candidate) => candidate.key === key);
  if (!line) throw new CartError("unknown-line", `No such line: ${key}`);
  return line;
}

function checkQuantity(quantity) {
  if (!Number.isInteger(quantity) || quantity < 1) {
    throw new CartError("bad-quantity", `Not a quantity: ${quantity}`);
  }
}
