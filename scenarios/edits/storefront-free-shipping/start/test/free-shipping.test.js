import assert from "node:assert/strict";
import { test } from "node:test";
import { quoteShipping } from "../src/shipping.js";

test("skis pay the oversize fee although shipping is free", () => {
  const skis = { quantity: 1, product: { grams: 4200, longestSide: 175 } };
  const [cheapest] = quoteShipping([skis], { country: "AT" }, 45000);
  assert.deepEqual(cheapest, { service: "standard", price: 1900, days: 5 });
});
