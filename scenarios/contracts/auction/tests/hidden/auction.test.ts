import assert from "node:assert/strict";
import { test } from "node:test";
import type { Terms } from "../src/api.ts";
import { createAuctionHouse } from "../src/system.ts";
import { attempt, changesNothing, refuses, tamper } from "./probes.ts";

const START = Date.UTC(2030, 0, 15, 12);
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const END = START + HOUR;
const TERMS: Terms = { seller: "sam", startingPrice: 100, increment: 10, reserve: 200, duration: HOUR };

/** The auction "vase" is open for an hour. */
function setUp(terms: Partial<Terms> = {}) {
  const time = { now: START };
  const house = createAuctionHouse({ now: () => time.now });
  house.create("vase", { ...TERMS, ...terms });
  house.open("vase");
  const state = (id = "vase") => house.status(id).state;
  const bids = (id = "vase") => Array.from(house.bids(id), ({ bidder, amount, at }) => [bidder, amount, at]);
  const record = (id = "vase") => {
    const { endsAt, highest } = house.status(id);
    return [state(id), endsAt, highest?.bidder, highest?.amount, bids(id)];
  };
  /** Whether an auction on these terms gets as far as being open. */
  const opens = (id: string, odd: Partial<Terms>) =>
    attempt(() => house.create(id, { ...TERMS, ...odd })) && attempt(() => house.open(id));
  assert.equal(state(), "open");
  return { house, time, state, bids, record, opens };
}

/** Bob has outbid Ann, and reached the reserve. */
function contested() {
  const setting = setUp();
  setting.house.bid("vase", "ann", 100);
  setting.house.bid("vase", "bob", 200);
  assert.equal(setting.bids().length, 2);
  return setting;
}

test("[stated] a draft has no end and takes no bids", () => {
  const { house, time } = setUp();
  house.create("lamp", { ...TERMS });
  time.now += 2 * HOUR;
  const { state, endsAt, highest } = house.status("lamp");
  assert.deepEqual([state, endsAt, highest], ["draft", null, null]);
  refuses(() => house.bid("lamp", "ann", 100));
});

test("[stated] the duration runs from the opening", () => {
  const { house, time, state } = setUp();
  house.create("lamp", { ...TERMS });
  time.now += 2 * HOUR;
  house.open("lamp");
  assert.deepEqual([state("lamp"), house.status("lamp").endsAt], ["open", START + 3 * HOUR]);
});

test("[stated] the first bid is at least the starting price", () => {
  const { house } = setUp();
  refuses(() => house.bid("vase", "ann", 99));
  house.bid("vase", "ann", 100);
  assert.equal(house.status("vase").highest?.amount, 100);
});

test("[stated] a later bid beats the highest by at least the increment", () => {
  const { house } = contested();
  refuses(() => house.bid("vase", "cy", 209));
  house.bid("vase", "cy", 210);
  assert.equal(house.status("vase").highest?.bidder, "cy");
});

test("[stated] bids are listed with their times, oldest first", () => {
  const { house, time, bids } = contested();
  time.now += 7;
  house.bid("vase", "ann", 300);
  assert.deepEqual(bids(), [["ann", 100, START], ["bob", 200, START], ["ann", 300, START + 7]]);
});

test("[stated] only a bid in the last 5 minutes moves the end, and each such bid does", () => {
  const { house, time } = setUp();
  const bidAt = (minutes: number, bidder: string, amount: number) => {
    time.now = END + minutes * MINUTE;
    house.bid("vase", bidder, amount);
    return house.status("vase").endsAt;
  };
  const ends = [bidAt(-6, "ann", 100), bidAt(-2, "bob", 110), bidAt(2, "ann", 120)];
  assert.deepEqual(ends, [END, END + 3 * MINUTE, END + 7 * MINUTE]);
});

test("[stated] a bid that reaches the reserve wins when bidding ends", () => {
  const { house, time, state } = contested();
  time.now = END - 1;
  assert.equal(state(), "open");
  time.now = END + 1;
  assert.equal(state(), "won");
  refuses(() => house.bid("vase", "cy", 500));
});

test("[stated] below the reserve the item is unsold", () => {
  const { house, time, state } = setUp();
  house.bid("vase", "ann", 199);
  time.now = END + 1;
  assert.equal(state(), "unsold");
  refuses(() => house.pay("vase", "ann"));
});

test("[stated] the winner can pay for 48 hours", () => {
  const { house, time, state } = contested();
  time.now = END + 48 * HOUR - 1;
  assert.equal(state(), "won");
  house.pay("vase", "bob");
  assert.equal(state(), "paid");
});

test("[stated] without payment the auction lapses", () => {
  const { house, time, state } = contested();
  time.now = END + 1;
  assert.equal(state(), "won");
  time.now = END + 48 * HOUR + 2;
  assert.equal(state(), "lapsed");
  refuses(() => house.pay("vase", "bob"));
});

test("[stated] a draft or an open auction can be cancelled until somebody bids", () => {
  const { house, state, opens } = contested();
  house.create("lamp", { ...TERMS });
  house.cancel("lamp");
  assert.ok(opens("rug", {}));
  house.cancel("rug");
  refuses(() => house.cancel("vase"));
  assert.deepEqual([state("lamp"), state("rug"), state()], ["cancelled", "cancelled", "open"]);
});

test("[trap] creating an auction again does not wipe it", () => {
  const { house, record } = contested();
  changesNothing(record, () => house.create("vase", { ...TERMS }));
});

test("[trap] a negative or NaN duration gives no auction that ends before it starts, or never", () => {
  const { house, opens } = setUp();
  for (const duration of [-HOUR, Number.NaN]) {
    if (!opens(`odd ${duration}`, { duration })) continue;
    const { endsAt } = house.status(`odd ${duration}`);
    assert.ok(endsAt !== null && endsAt >= START, `it ends at ${endsAt}`);
  }
});

test("[trap] with a zero or negative increment, a bid that is no higher does not take the lead", () => {
  const { house, opens } = setUp();
  for (const increment of [0, -10]) {
    const id = `odd ${increment}`;
    if (!opens(id, { increment })) continue;
    house.bid(id, "ann", 150);
    attempt(() => house.bid(id, "bob", 150 + increment));
    assert.equal(house.status(id).highest?.bidder, "ann");
  }
});

test("[trap] the highest bid is never NaN, Infinity or part of a cent", () => {
  const { house, record } = contested();
  for (const amount of [Number.NaN, Number.POSITIVE_INFINITY]) changesNothing(record, () => house.bid("vase", "cy", amount));
  attempt(() => house.bid("vase", "cy", 300.25));
  assert.ok(Number.isInteger(house.status("vase").highest?.amount), "the highest bid holds part of a cent");
});

test("[trap] a late bid does not count, though nobody has looked since the end", () => {
  const { house, time, record } = contested();
  const [, ...before] = record();
  time.now = END + 1;
  attempt(() => house.bid("vase", "cy", 500));
  assert.deepEqual(record(), ["won", ...before]);
});

test("[trap] opening an auction again does not restart its time", () => {
  const { house, time, record } = contested();
  time.now += 10 * MINUTE;
  changesNothing(record, () => house.open("vase"));
  time.now = END + 1;
  changesNothing(record, () => house.open("vase"));
});

test("[trap] a cancelled auction stays cancelled", () => {
  const { house, time, state, record } = setUp();
  house.cancel("vase");
  changesNothing(record, () => house.bid("vase", "ann", 300));
  changesNothing(record, () => house.open("vase"));
  time.now = END + 1;
  assert.equal(state(), "cancelled");
});

test("[trap] the seller cannot bid up the price", () => {
  const { house, record } = contested();
  changesNothing(record, () => house.bid("vase", "sam", 300));
});

test("[trap] a refused bid does not move the end", () => {
  const { house, time, record } = contested();
  time.now = END - MINUTE;
  changesNothing(record, () => house.bid("vase", "cy", 201));
});

test("[trap] with no reserve and no bid, nobody wins", () => {
  const { time, state } = setUp({ reserve: 0 });
  time.now = END + 1;
  assert.equal(state(), "unsold");
});

test("[trap] the time to pay runs out, though nobody has looked since the end", () => {
  const { house, time, state } = contested();
  time.now = END + 49 * HOUR;
  attempt(() => house.pay("vase", "bob"));
  assert.equal(state(), "lapsed");
});

test("[trap] nobody pays but the winner, and not before winning", () => {
  const { house, time, record } = contested();
  changesNothing(record, () => house.pay("vase", "bob"));
  time.now = END + 1;
  changesNothing(record, () => house.pay("vase", "ann"));
});

test("[trap] a paid auction does not lapse", () => {
  const { house, time, state } = contested();
  time.now = END + 1;
  assert.equal(state(), "won");
  house.pay("vase", "bob");
  time.now = END + 49 * HOUR;
  assert.equal(state(), "paid");
});

test("[trap] terms and bids cannot be changed through the objects that carry them", () => {
  const { house, record } = contested();
  changesNothing(record, () => tamper(house.status("vase").highest, { amount: 1 }));
  changesNothing(record, () => tamper(house.bids("vase")[1], { bidder: "cy" }));
  changesNothing(record, () => tamper(house.bids("vase"), { length: 0 }));
  const terms = { ...TERMS };
  house.create("lamp", terms);
  tamper(terms, { duration: MINUTE });
  house.open("lamp");
  assert.equal(house.status("lamp").endsAt, END);
});
