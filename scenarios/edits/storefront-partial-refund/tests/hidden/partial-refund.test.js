import assert from "node:assert/strict";
import { test } from "node:test";
import * as orders from "../src/legacy/orders.js";

const DAY = "2025-03-03";
const customer = { name: "Test", email: "test@example.com", address: { street: "Weg 1", city: "Ulm", country: "DE" } };

/** Each line is [quantity, unit price, discount]. */
function shipped(rows, shipping = 500) {
  const book = orders.createBook();
  const lines = rows.map(([quantity, unitPrice, discount], n) => ({ sku: `S${n}`, name: "Item", quantity, unitPrice, discount }));
  const total = lines.reduce((sum, line) => sum + line.quantity * line.unitPrice - line.discount, shipping);
  const priced = { lines, total, shipping: { service: "standard", price: shipping } };
  const id = orders.placeOrder(book, priced, customer, DAY).number;
  orders.recordPayment(book, id, total, "P1", DAY);
  orders.startPicking(book, id, DAY);
  orders.shipParcel(book, id, lines.map(({ quantity }, n) => ({ line: n + 1, quantity })), "T1", DAY);
  const refund = (...pairs) => orders.refundItems(book, id, pairs.map(([line, quantity]) => ({ line, quantity })), DAY);
  return { book, id, refund, order: orders.findOrder(book, id) };
}

test("[happy] single units add up to the line", () => {
  const { refund } = shipped([[3, 700, 100]]);
  assert.deepEqual([1, 1, 1].map((count) => refund([1, count]).amount), [666, 667, 667]);
});

test("[happy] the last unit gets the rest", () => {
  const { refund } = shipped([[3, 400, 200]]);
  assert.deepEqual([2, 1].map((count) => refund([1, count]).amount), [666, 334]);
});

test("[happy] an undiscounted line is refunded at its unit price", () => {
  assert.deepEqual(shipped([[4, 999, 0]]).refund([1, 3]), { ok: true, amount: 2997 });
});

test("[edge] each line is rounded by itself", () => {
  assert.equal(shipped([[3, 700, 100], [3, 700, 100]]).refund([2, 1], [1, 1]).amount, 1332);
});

test("[edge] units worth less than a cent add up too", () => {
  const { refund } = shipped([[4, 100, 398]]);
  assert.deepEqual([1, 1, 1, 1].map((count) => refund([1, count]).amount), [0, 1, 0, 1]);
});

test("[happy] goodwill cuts a refund down to what is left", () => {
  const { book, id, refund, order } = shipped([[2, 1000, 0]]);
  orders.refundGoodwill(book, id, 800, DAY);
  assert.deepEqual(refund([1, 2]), { ok: true, amount: 1700 });
  assert.deepEqual(order.refunds.at(-1), { date: DAY, amount: 1700, kind: "items" });
  assert.deepEqual(orders.auditBook(book), []);
});

test("[edge] goodwill is not deducted while enough is left", () => {
  const { book, id, refund } = shipped([[2, 1000, 0]]);
  orders.refundGoodwill(book, id, 800, DAY);
  assert.equal(refund([1, 1]).amount, 1000);
});

test("[edge] with nothing left the refund is 0 and its units count", () => {
  const { book, id, refund } = shipped([[1, 1000, 0]]);
  orders.refundGoodwill(book, id, 1500, DAY);
  assert.deepEqual(refund([1, 1]), { ok: true, amount: 0 });
  assert.deepEqual(refund([1, 1]), { ok: false, error: "TOO_MANY" });
});

test("[edge] a refused refund changes no line", () => {
  const { refund, order } = shipped([[3, 700, 100], [1, 500, 0]]);
  const before = structuredClone(order);
  assert.deepEqual(refund([1, 1], [2, 2]), { ok: false, error: "TOO_MANY" });
  assert.deepEqual(order, before);
});

test("[edge] bad lines keep their error codes", () => {
  const { refund } = shipped([[3, 700, 100]]);
  const errors = [refund(), refund([2, 1]), refund([1, 0]), refund([1, 1], [1, 1])].map((result) => result.error);
  assert.deepEqual(errors, ["NO_LINES", "BAD_LINE", "BAD_QUANTITY", "DUPLICATE_LINE"]);
});

test("[edge] shipping is still refunded in full after the items", () => {
  const { book, id, refund } = shipped([[3, 700, 100]]);
  refund([1, 3]);
  assert.equal(orders.refundShipping(book, id, DAY).amount, 500);
});
