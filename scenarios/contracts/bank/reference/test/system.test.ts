import assert from "node:assert/strict";
import { test } from "node:test";
import { Refusal } from "../src/api.ts";
import { createBank } from "../src/system.ts";

function funded(limit: number) {
  const clock = { time: Date.UTC(2024, 5, 1, 23), now: () => clock.time };
  const bank = createBank(clock);
  bank.open("a", limit);
  bank.open("b", limit);
  bank.deposit("a", 100);
  return { bank, clock };
}

test("the whole balance can go, and no more", () => {
  const { bank } = funded(900);
  assert.throws(() => bank.withdraw("a", 101), Refusal);
  bank.withdraw("a", 100);
  assert.equal(bank.balance("a"), 0);
});

test("all that leaves counts against the limit until midnight", () => {
  const { bank, clock } = funded(40);
  bank.transfer("a", "b", 40);
  assert.throws(() => bank.withdraw("a", 1), Refusal);
  clock.time += 3_600_000;
  bank.withdraw("a", 40);
  assert.equal(bank.balance("a"), 20);
});

test("amounts are positive", () => {
  const { bank } = funded(900);
  assert.throws(() => bank.deposit("a", -1), Refusal);
});

test("a failed transfer leaves the sender whole", () => {
  const { bank } = funded(900);
  assert.throws(() => bank.transfer("a", "z", 10), Refusal);
  assert.equal(bank.balance("a"), 100);
});

test("an id is taken once", () => {
  const { bank } = funded(900);
  assert.throws(() => bank.open("a", 1), Refusal);
});

test("an account with money stays open", () => {
  const { bank } = funded(900);
  assert.throws(() => bank.close("a"), Refusal);
});

test("the history runs from old to new", () => {
  const { bank } = funded(900);
  bank.withdraw("a", 5);
  assert.deepEqual(bank.history("a").map((entry) => entry.kind), ["deposit", "withdrawal"]);
});
