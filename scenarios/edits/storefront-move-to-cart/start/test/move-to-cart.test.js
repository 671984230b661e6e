import assert from "node:assert/strict";
import { test } from "node:test";
import { Cart } from "../src/cart.js";
import { createCatalog } from "../src/catalog.js";

test("saved tea joins the tea in the cart", () => {
  const basket = new Cart(createCatalog([{ sku: "TEA", name: "Tea", price: 450 }]));
  basket.saveForLater(basket.add("TEA", 4));
  basket.add("TEA", 3);
  basket.moveToCart("TEA");
  assert.equal(basket.itemCount, 7);
});
