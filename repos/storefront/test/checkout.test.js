import assert from "node:assert/strict";
import { test } from "node:test";
import { Cart } from "../src/cart.js";
import { createCatalog } from "../src/catalog.js";
import { allocate } from "../src/money.js";
import { priceCart } from "../src/pricing.js";

const catalog = createCatalog([{ sku: "TEAPOT", name: "Teapot", price: 2380, grams: 900 }]);

test("a split loses no cent", () => {
  assert.deepEqual(allocate(100, [1, 1, 1]), [34, 33, 33]);
});

test("a stored cart comes back as it was", () => {
  const cart = new Cart(catalog);
  cart.add("TEAPOT", 2, { glaze: "celadon" });
  cart.addCoupon("welcome");
  assert.deepEqual(Cart.fromJSON(cart.toJSON(), catalog).toJSON(), cart.toJSON());
});

test("the total is the goods, less discounts, plus shipping", () => {
  const cart = new Cart(catalog);
  cart.add("TEAPOT");
  const promotions = [{ id: "spring", type: "percent", rate: 1000 }];
  const priced = priceCart(cart, { address: { country: "DE" }, service: "standard", today: "2025-04-01", promotions });
  assert.equal(priced.total, 2380 - 238 + 495);
});
