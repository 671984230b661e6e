import assert from "node:assert/strict";
import { test } from "node:test";
import { Refusal } from "../src/api.ts";
import { createAuctionHouse } from "../src/system.ts";

const CLOSE = 1_000_000;
const TWO_DAYS = 172_800_000;

function opened(reserve = 0) {
  const clock = { time: 0, now: () => clock.time };
  const house = createAuctionHouse(clock);
  house.create("x", { seller: "s", startingPrice: 5, increment: 2, reserve, duration: CLOSE });
  house.open("x");
  return { house, clock };
}

test("a bid clears the last by the increment, and is not the seller's", () => {
  const { house } = opened();
  house.bid("x", "a", 5);
  assert.throws(() => house.bid("x", "b", 6), Refusal);
  assert.throws(() => house.bid("x", "s", 50), Refusal);
});

test("only a late bid that counts moves the end", () => {
  const { house, clock } = opened();
  house.bid("x", "a", 5);
  clock.time = CLOSE - 10;
  assert.throws(() => house.bid("x", "b", 1), Refusal);
  assert.equal(house.status("x").endsAt, CLOSE);
  house.bid("x", "b", 9);
  assert.equal(house.status("x").endsAt, CLOSE - 10 + 300_000);
});

test("a bid equal to the reserve wins, and only its bidder pays", () => {
  const { house, clock } = opened(20);
  house.bid("x", "a", 20);
  clock.time = CLOSE + 1;
  assert.throws(() => house.pay("x", "b"), Refusal);
  house.pay("x", "a");
  clock.time += 2 * TWO_DAYS;
  assert.equal(house.status("x").state, "paid");
});

test("a winner has two days from the end", () => {
  const { house, clock } = opened();
  house.bid("x", "a", 5);
  clock.time = CLOSE + TWO_DAYS - 1;
  assert.equal(house.status("x").state, "won");
  clock.time += 2;
  assert.equal(house.status("x").state, "lapsed");
});

test("no bids, no sale", () => {
  const { house, clock } = opened();
  clock.time = CLOSE + 1;
  assert.equal(house.status("x").state, "unsold");
});

test("an auction with a bid is neither cancelled nor opened again", () => {
  const { house } = opened();
  house.bid("x", "a", 5);
  assert.throws(() => house.cancel("x"), Refusal);
  assert.throws(() => house.open("x"), Refusal);
});
