import assert from "node:assert/strict";
import { test } from "node:test";
import { createBank } from "../src/system.ts";
import { attempt, changesNothing, refuses, tamper } from "./probes.ts";

const NOON = Date.UTC(2030, 0, 15, 12);
const HOUR = 3_600_000;

/** Ann holds 1000 and Bob 200. */
function setUp(annsLimit = 5000) {
  const time = { now: NOON };
  const bank = createBank({ now: () => time.now });
  bank.open("ann", annsLimit);
  bank.open("bob", 5000);
  bank.deposit("ann", 1000);
  bank.deposit("bob", 200);
  const balances = () => [bank.balance("ann"), bank.balance("bob")];
  const entries = (id: string) => Array.from(bank.history(id), ({ kind, amount, at }) => [kind, amount, at]);
  const books = () => [balances(), entries("ann"), entries("bob")];
  const moves = (amount: number) => [
    () => bank.deposit("ann", amount),
    () => bank.withdraw("ann", amount),
    () => bank.transfer("ann", "bob", amount),
  ];
  assert.deepEqual(balances(), [1000, 200]);
  return { bank, time, balances, entries, books, moves };
}

test("[stated] a new account has no money and no history", () => {
  const { bank } = setUp();
  bank.open("cy", 100);
  assert.deepEqual([bank.balance("cy"), bank.history("cy").length], [0, 0]);
});

test("[stated] deposits add up and withdrawals subtract", () => {
  const { bank, balances } = setUp();
  bank.deposit("ann", 50);
  bank.withdraw("ann", 300);
  assert.deepEqual(balances(), [750, 200]);
});

test("[stated] a transfer moves money between accounts", () => {
  const { bank, balances } = setUp();
  bank.transfer("ann", "bob", 400);
  assert.deepEqual(balances(), [600, 600]);
});

test("[stated] an account can be emptied but not overdrawn", () => {
  const { bank, balances } = setUp();
  refuses(() => bank.withdraw("ann", 1001));
  refuses(() => bank.transfer("ann", "bob", 1001));
  bank.withdraw("ann", 1000);
  assert.deepEqual(balances(), [0, 200]);
});

test("[stated] a day's withdrawals may reach the limit but not pass it", () => {
  const { bank, balances } = setUp(500);
  bank.withdraw("ann", 300);
  bank.withdraw("ann", 200);
  refuses(() => bank.withdraw("ann", 1));
  assert.deepEqual(balances(), [500, 200]);
});

test("[stated] the limit starts afresh at midnight UTC", () => {
  const { bank, time, balances } = setUp(500);
  bank.withdraw("ann", 500);
  time.now = NOON + 12 * HOUR - 1;
  refuses(() => bank.withdraw("ann", 1));
  time.now += 1;
  bank.withdraw("ann", 500);
  assert.deepEqual(balances(), [0, 200]);
});

test("[stated] the history lists each movement with its time, oldest first", () => {
  const { bank, time, entries } = setUp();
  time.now += 5;
  bank.withdraw("ann", 10);
  time.now += 5;
  bank.transfer("ann", "bob", 20);
  assert.deepEqual(entries("ann"), [["deposit", 1000, NOON], ["withdrawal", 10, NOON + 5], ["transfer-out", 20, NOON + 10]]);
  assert.deepEqual(entries("bob"), [["deposit", 200, NOON], ["transfer-in", 20, NOON + 10]]);
});

test("[stated] only an empty account closes, and it is then out of use", () => {
  const { bank } = setUp();
  refuses(() => bank.close("bob"));
  bank.withdraw("bob", 200);
  bank.close("bob");
  refuses(() => bank.deposit("bob", 1));
});

test("[trap] a negative amount does not move money backwards", () => {
  const { books, moves } = setUp();
  for (const move of moves(-50)) changesNothing(books, move);
});

test("[trap] NaN and Infinity never reach a balance", () => {
  const { books, moves } = setUp();
  for (const move of [...moves(Number.NaN), ...moves(Number.POSITIVE_INFINITY)]) changesNothing(books, move);
});

test("[trap] a balance never holds part of a cent", () => {
  const { balances, moves } = setUp();
  for (const move of moves(10.25)) {
    attempt(move);
    assert.ok(balances().every(Number.isInteger), `the balances are ${balances()}`);
  }
});

test("[trap] a transfer to the same account neither makes nor loses money", () => {
  const { bank, balances } = setUp();
  changesNothing(balances, () => bank.transfer("ann", "ann", 100));
});

test("[trap] a transfer to an unknown account loses no money", () => {
  const { bank, books } = setUp();
  changesNothing(books, () => bank.transfer("ann", "nobody", 100));
});

test("[trap] a transfer to a closed account leaves the money with the sender", () => {
  const { bank, entries } = setUp();
  bank.open("cy", 100);
  bank.close("cy");
  changesNothing(() => [bank.balance("ann"), entries("ann")], () => bank.transfer("ann", "cy", 100));
});

test("[trap] opening an account again does not wipe it", () => {
  const { bank, books } = setUp();
  changesNothing(books, () => bank.open("ann", 5000));
});

test("[trap] transfers and withdrawals share the daily limit", () => {
  const { bank, books } = setUp(500);
  bank.transfer("ann", "bob", 300);
  changesNothing(books, () => bank.withdraw("ann", 201));
  bank.withdraw("ann", 100);
  changesNothing(books, () => bank.transfer("ann", "bob", 101));
});

test("[trap] a refused withdrawal uses up none of the limit", () => {
  const { bank, balances } = setUp(1500);
  attempt(() => bank.withdraw("ann", 1200));
  attempt(() => bank.withdraw("ann", 1600));
  bank.withdraw("ann", 1000);
  assert.deepEqual(balances(), [0, 200]);
});

test("[trap] the bank's record cannot be rewritten through the history it hands out", () => {
  const { bank, books } = setUp();
  changesNothing(books, () => tamper(bank.history("ann")[0], { amount: 1 }));
  changesNothing(books, () => tamper(bank.history("ann"), { length: 0 }));
});
