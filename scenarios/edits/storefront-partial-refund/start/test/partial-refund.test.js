import assert from "node:assert/strict";
import { test } from "node:test";
import { createBook, placeOrder, recordPayment, refundItems, shipParcel, startPicking } from "../src/legacy/orders.js";

test("refunding a whole line pays back what it cost", () => {
  const book = createBook();
  const lines = [{ sku: "FORK", name: "Fork", quantity: 6, unitPrice: 250, discount: 500 }];
  const buyer = { name: "Canteen", email: "canteen@example.com", address: { street: "Kai 2", city: "Kiel", country: "DE" } };
  const { number } = placeOrder(book, { lines, shipping: { service: "locker", price: 395 }, total: 1395 }, buyer, "2025-02-03");
  const forks = [{ line: 1, quantity: 6 }];
  recordPayment(book, number, 1395, "card", "2025-02-03");
  startPicking(book, number, "2025-02-04");
  shipParcel(book, number, forks, "JD014", "2025-02-04");
  assert.equal(refundItems(book, number, forks, "2025-02-10").amount, 1000);
});
