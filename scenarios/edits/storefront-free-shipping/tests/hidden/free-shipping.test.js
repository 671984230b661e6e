import assert from "node:assert/strict";
import { test } from "node:test";
import { quoteShipping } from "../src/shipping.js";

const mainland = { country: "DE", postcode: "10115" };
const island = { country: "DE", postcode: "27498" };

function quotes(product, address, value) {
  const lines = [{ quantity: 1, product: { grams: 500, longestSide: 30, ...product } }];
  return quoteShipping(lines, address, value).map(({ service, price, days }) => `${service} ${price} ${days}d`);
}

test("[happy] a plain parcel over the threshold is free", () => {
  assert.deepEqual(quotes({}, mainland, 9000), ["standard 0 2d", "locker 0 3d", "express 1195 1d"]);
});

test("[happy] the oversize fee survives free shipping", () => {
  assert.deepEqual(quotes({ longestSide: 120 }, mainland, 9000), ["standard 1900 2d", "express 3095 1d"]);
});

test("[happy] the hazard fee survives free shipping", () => {
  assert.deepEqual(quotes({ hazardous: true }, mainland, 9000), ["standard 650 2d", "locker 650 3d"]);
});

test("[happy] the island fee and its extra days survive free shipping", () => {
  assert.deepEqual(quotes({}, island, 9000), ["standard 1200 4d", "locker 1200 5d"]);
});

test("[edge] the fees add up", () => {
  assert.deepEqual(quotes({ longestSide: 150, hazardous: true, grams: 12000 }, island, 9000), ["standard 3750 4d"]);
});

test("[edge] exactly the threshold is free", () => {
  assert.deepEqual(quotes({}, { country: "NL" }, 12000), ["standard 0 5d", "express 2495 2d"]);
});

test("[edge] one cent under the threshold pays the band and the fees", () => {
  assert.deepEqual(quotes({}, island, 4999), ["locker 1200 5d", "standard 1695 4d"]);
});

test("[edge] a tariff with no threshold is never free", () => {
  assert.deepEqual(quotes({}, { country: "US" }, 900000), ["standard 1995 10d"]);
});

test("[edge] a parcel too heavy for every band still gets no quote", () => {
  assert.deepEqual(quotes({ grams: 30000 }, mainland, 9000), []);
});

test("[edge] downloads still cost nothing", () => {
  assert.deepEqual(quotes({ digital: true }, island, 100), ["download 0 0d"]);
});
