import assert from "node:assert/strict";
import { test } from "node:test";
import { Cart } from "../src/cart.js";
import { createCatalog } from "../src/catalog.js";

function withSavedMugs(mug = {}) {
  const catalog = createCatalog([
    { sku: "MUG", name: "Mug", price: 900, ...mug },
    { sku: "PEN", name: "Pen", price: 200 },
  ]);
  const cart = new Cart(catalog);
  const key = cart.add("MUG", 2, { colour: "red" });
  cart.saveForLater(key);
  return { cart, key, catalog };
}

function assertRefused(cart, key, code) {
  const before = cart.toJSON();
  assert.throws(() => cart.moveToCart(key), { name: "CartError", code });
  assert.deepEqual(cart.toJSON(), before);
}

const contents = (lines) => lines.map((line) => `${line.quantity} ${line.key}`);

test("[happy] adds the saved units to a line with the same key", () => {
  const { cart, key } = withSavedMugs();
  cart.add("MUG", 1, { colour: "red" });
  cart.moveToCart(key);
  assert.deepEqual(contents(cart.lines), ["3 MUG?colour=red"]);
  assert.deepEqual(cart.savedForLater, []);
});

test("[happy] puts a new line at the end, with its options", () => {
  const { cart, key } = withSavedMugs();
  cart.add("PEN");
  cart.moveToCart(key);
  assert.deepEqual(contents(cart.lines), ["1 PEN", "2 MUG?colour=red"]);
  assert.deepEqual(cart.lines[1].options, { colour: "red" });
});

test("[happy] raises the revision by one", () => {
  const { cart, key } = withSavedMugs();
  const before = cart.revision;
  cart.moveToCart(key);
  assert.equal(cart.revision, before + 1);
});

test("[edge] counts stock over every line of the SKU", () => {
  const { cart, key } = withSavedMugs({ stock: 3 });
  cart.add("MUG", 2, { colour: "blue" });
  assertRefused(cart, key, "out-of-stock");
});

test("[edge] may take the last unit in stock", () => {
  const { cart, key } = withSavedMugs({ stock: 3 });
  cart.add("MUG", 1, { colour: "red" });
  cart.moveToCart(key);
  assert.equal(cart.quantityOf("MUG"), 3);
});

test("[edge] keeps to the per-order limit", () => {
  const { cart, key } = withSavedMugs({ maxPerOrder: 2 });
  cart.add("MUG", 1, { colour: "red" });
  assertRefused(cart, key, "over-limit");
});

test("[edge] refuses a product that was discontinued meanwhile", () => {
  const { cart, key, catalog } = withSavedMugs();
  catalog.get("MUG").discontinued = true;
  assertRefused(cart, key, "discontinued");
});

test("[edge] refuses a new line in a full cart", () => {
  const { cart, key } = withSavedMugs();
  for (let n = 0; n < 50; n++) cart.add("PEN", 1, { engraving: n });
  assertRefused(cart, key, "cart-full");
});

test("[edge] joins an existing line in a full cart", () => {
  const { cart, key } = withSavedMugs();
  cart.add("MUG", 1, { colour: "red" });
  for (let n = 0; n < 49; n++) cart.add("PEN", 1, { engraving: n });
  cart.moveToCart(key);
  assert.equal(cart.quantityOf("MUG"), 3);
});

test("[edge] still refuses a key that was never saved", () => {
  const { cart } = withSavedMugs();
  assertRefused(cart, cart.add("PEN"), "unknown-line");
});

test("[edge] saving twice still adds up, whatever the stock", () => {
  const { cart } = withSavedMugs({ stock: 3 });
  cart.saveForLater(cart.add("MUG", 3, { colour: "red" }));
  assert.deepEqual(contents(cart.savedForLater), ["5 MUG?colour=red"]);
});
