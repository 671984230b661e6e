import assert from "node:assert/strict";
import { test } from "node:test";
import * as orders from "../src/legacy/orders.js";

const DAY = "2025-03-03";
const LATER = "2025-03-20";
const address = { street: "Weg 1", city: "Ulm", country: "DE" };
const units = (quantity) => [{ line: 1, quantity }];
const refused = (error) => ({ ok: false, error });

function orderIn(status, book = orders.createBook()) {
  const lines = [{ sku: "POT", name: "Pot", quantity: 2, unitPrice: 1000, discount: 0 }];
  const priced = { lines, total: 2500, shipping: { service: "standard", price: 500 } };
  const id = orders.placeOrder(book, priced, { name: "Test", email: "test@example.com", address }, DAY).number;
  const steps = ["new", "paid", "picking", "shipped"].indexOf(status);
  if (steps > 0) orders.recordPayment(book, id, 2500, "P1", DAY);
  if (steps > 1) orders.startPicking(book, id, DAY);
  if (steps > 2) orders.shipParcel(book, id, units(2), "T1", DAY);
  return { book, id, order: orders.findOrder(book, id) };
}

function heldIn(status) {
  const placed = orderIn(status);
  assert.deepEqual(orders.holdOrder(placed.book, placed.id, DAY), { ok: true });
  return placed;
}

test("[happy] holding and releasing are logged and keep the status", () => {
  const { book, id, order } = heldIn("paid");
  assert.equal(order.status, "paid");
  assert.deepEqual(orders.releaseOrder(book, id, LATER), { ok: true });
  assert.equal(order.status, "paid");
  assert.deepEqual(order.history.slice(-2), [{ date: DAY, event: "held" }, { date: LATER, event: "released" }]);
});

test("[edge] holding has its three errors", () => {
  const { book, id } = heldIn("new");
  assert.deepEqual(orders.holdOrder(book, 1, DAY), refused("NOT_FOUND"));
  assert.deepEqual(orders.holdOrder(book, id, DAY), refused("ALREADY_HELD"));
  assert.deepEqual(orders.holdOrder(book, orderIn("shipped", book).id, DAY), refused("WRONG_STATUS"));
});

test("[edge] releasing has its two errors", () => {
  const { book, id } = orderIn("paid");
  assert.deepEqual(orders.releaseOrder(book, 1, DAY), refused("NOT_FOUND"));
  assert.deepEqual(orders.releaseOrder(book, id, DAY), refused("NOT_HELD"));
});

test("[happy] picking waits for the release", () => {
  const { book, id } = heldIn("paid");
  assert.deepEqual(orders.startPicking(book, id, DAY), refused("ON_HOLD"));
  orders.releaseOrder(book, id, DAY);
  assert.deepEqual(orders.startPicking(book, id, DAY), { ok: true });
});

test("[happy] no parcel leaves during a hold", () => {
  const { book, id, order } = heldIn("picking");
  assert.deepEqual(orders.shipParcel(book, id, units(1), "T1", DAY), refused("ON_HOLD"));
  assert.deepEqual(order.parcels, []);
});

test("[edge] the status is checked before the hold, and the lines after it", () => {
  const fresh = heldIn("new");
  assert.deepEqual(orders.startPicking(fresh.book, fresh.id, DAY), refused("WRONG_STATUS"));
  assert.deepEqual(orders.shipParcel(fresh.book, fresh.id, units(1), "T1", DAY), refused("WRONG_STATUS"));
  const picking = heldIn("picking");
  assert.deepEqual(orders.shipParcel(picking.book, picking.id, [], "T1", DAY), refused("ON_HOLD"));
});

test("[happy] the pick list leaves a held order out", () => {
  const { book } = heldIn("picking");
  orderIn("picking", book);
  assert.deepEqual(orders.pickList(book), [{ sku: "POT", quantity: 2 }]);
});

test("[happy] the warehouse file neither lists nor counts a held order", () => {
  const { book } = heldIn("paid");
  orderIn("paid", book);
  assert.deepEqual(orders.warehouseFile(book).split("\r\n").map((row) => row.slice(0, 6).trim()), ["H10002", "LPOT", "T1"]);
});

test("[edge] the reminder comes only after the release", () => {
  const { book, id } = heldIn("new");
  assert.deepEqual(orders.sendReminders(book, LATER), []);
  orders.releaseOrder(book, id, LATER);
  assert.deepEqual(orders.sendReminders(book, LATER).map((reminder) => reminder.number), [id]);
});

test("[edge] an unpaid order expires only after the release", () => {
  const { book, id } = heldIn("new");
  assert.deepEqual(orders.expireUnpaid(book, LATER), []);
  orders.releaseOrder(book, id, LATER);
  assert.deepEqual(orders.expireUnpaid(book, LATER), [id]);
});

test("[edge] payment and a new address are accepted, and the hold stays", () => {
  const { book, id, order } = heldIn("new");
  assert.deepEqual(orders.recordPayment(book, id, 2500, "P1", DAY), { ok: true, open: 0 });
  assert.deepEqual(orders.changeAddress(book, id, { ...address, city: "Hof" }, DAY), { ok: true });
  assert.equal(order.status, "paid");
  assert.equal(orders.statusText(order), "Being checked");
});

test("[edge] cancelling refunds and ends the hold", () => {
  const { book, id, order } = heldIn("paid");
  assert.deepEqual(orders.cancelOrder(book, id, DAY), { ok: true, amount: 2500 });
  assert.equal(orders.statusText(order), "Cancelled");
  assert.deepEqual(orders.releaseOrder(book, id, DAY), refused("NOT_HELD"));
  assert.deepEqual(order.history.map((entry) => entry.event), ["placed", "paid", "held", "cancelled"]);
});

test("[edge] a refused cancellation leaves the hold", () => {
  const { book, id, order } = orderIn("picking");
  orders.shipParcel(book, id, units(1), "T1", DAY);
  orders.holdOrder(book, id, DAY);
  assert.deepEqual(orders.cancelOrder(book, id, DAY), refused("ALREADY_SHIPPED"));
  assert.equal(orders.statusText(order), "Being checked");
});

test("[edge] an order that is never held goes through as before", () => {
  assert.equal(orders.statusText(orderIn("shipped").order), "On its way");
});
