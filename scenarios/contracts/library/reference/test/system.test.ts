import assert from "node:assert/strict";
import { test } from "node:test";
import { Refusal } from "../src/api.ts";
import { createLibrary } from "../src/system.ts";

const HOURS_24 = 24 * 60 * 60 * 1000;

function withLoan() {
  const clock = { time: 0, now: () => clock.time };
  const library = createLibrary(clock);
  for (const title of "abcd") library.addBook(title, 1);
  library.addMember("m");
  library.borrow("m", "a");
  return { library, clock };
}

test("a fourth loan is refused", () => {
  const { library } = withLoan();
  for (const title of "bc") library.borrow("m", title);
  assert.throws(() => library.borrow("m", "d"), Refusal);
});

test("a renewal counts from the due time, and there is only one", () => {
  const { library } = withLoan();
  assert.equal(library.renew("m", "a").dueAt, 28 * HOURS_24);
  assert.throws(() => library.renew("m", "a"), Refusal);
});

test("part of a day is fined as a day, and fines add up", () => {
  const { library, clock } = withLoan();
  library.borrow("m", "b");
  clock.time = 14 * HOURS_24 + 1;
  for (const title of "ab") library.giveBack("m", title);
  assert.equal(library.owed("m"), 50);
});

test("an early return costs nothing", () => {
  const { library } = withLoan();
  library.giveBack("m", "a");
  assert.equal(library.owed("m"), 0);
});

test("a debt stops borrowing and leaving, and cannot grow by paying", () => {
  const { library, clock } = withLoan();
  clock.time = 15 * HOURS_24;
  library.giveBack("m", "a");
  assert.throws(() => library.borrow("m", "b"), Refusal);
  assert.throws(() => library.removeMember("m"), Refusal);
  assert.throws(() => library.pay("m", -5), Refusal);
});

test("a member with a loan is neither enrolled again nor removed", () => {
  const { library } = withLoan();
  assert.throws(() => library.addMember("m"), Refusal);
  assert.throws(() => library.removeMember("m"), Refusal);
});
