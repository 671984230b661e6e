import assert from "node:assert/strict";
import { test } from "node:test";
import { createBook, findOrder, holdOrder, placeOrder, statusText } from "../src/legacy/orders.js";

test("the customer sees that a held order is being checked", () => {
  const book = createBook();
  const lines = [{ sku: "MIXER", name: "Mixer", quantity: 9, unitPrice: 40000 }];
  const buyer = { name: "Canteen", email: "canteen@example.com", address: { street: "Kai 2", city: "Kiel", country: "DE" } };
  const { number } = placeOrder(book, { lines, shipping: { service: "standard", price: 0 }, total: 360000 }, buyer, "2025-02-03");
  holdOrder(book, number, "2025-02-03");
  assert.equal(statusText(findOrder(book, number)), "Being checked");
});
