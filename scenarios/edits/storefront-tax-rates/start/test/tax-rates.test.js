import assert from "node:assert/strict";
import { test } from "node:test";
import { renderReceipt } from "../src/receipt.js";

test("a receipt shows a rate with its decimal", () => {
  const priced = {
    lines: [{ name: "Map", quantity: 1, unitPrice: 1081 }],
    subtotal: 1081,
    discounts: [],
    shipping: { service: "download", price: 0 },
    taxes: [{ rate: 810, amount: 81 }],
    total: 1081,
  };
  assert.match(renderReceipt(priced, { number: "7", date: "2025-05-05" }), /incl\. 8\.1% VAT/);
});
