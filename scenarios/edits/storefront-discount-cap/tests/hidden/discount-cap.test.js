import assert from "node:assert/strict";
import { test } from "node:test";
import { applyPromotions, smallPrint, validatePromotion } from "../src/promotions.js";

const line = (sku, total, quantity = 1, category = "general") => ({ key: sku, sku, quantity, total, product: { category } });
const apply = (lines, ...promotions) => applyPromotions(lines, promotions, { today: "2025-06-01" });
const fifth = { id: "fifth", type: "percent", rate: 2000 };
const cents = (amount) => `${amount}c`;

test("[happy] takes off no more than the maximum", () => {
  const result = apply([line("A", 10000)], { ...fifth, maxDiscount: 1500 });
  assert.deepEqual(result.applied.map(({ id, amount }) => [id, amount]), [["fifth", 1500]]);
  assert.equal(result.total, 1500);
});

test("[happy] leaves a smaller discount alone", () => {
  assert.deepEqual(apply([line("A", 1000), line("B", 500)], { ...fifth, maxDiscount: 1500 }).byLine, { A: 200, B: 100 });
});

test("[happy] has no maximum unless one is set", () => {
  assert.equal(apply([line("A", 900000)], fifth).total, 180000);
});

test("[happy] splits the maximum over the lines", () => {
  assert.deepEqual(apply([line("A", 9000), line("B", 3000)], { ...fifth, maxDiscount: 1000 }).byLine, { A: 750, B: 250 });
});

test("[edge] loses no cent in the split", () => {
  const lines = [line("A", 5000), line("B", 5000), line("C", 5000)];
  assert.deepEqual(apply(lines, { ...fifth, maxDiscount: 1000 }).byLine, { A: 334, B: 333, C: 333 });
});

test("[edge] gives nothing to a line that had no discount", () => {
  const offer = { id: "3for2", type: "multibuy", take: 3, pay: 2, maxDiscount: 600 };
  assert.deepEqual(apply([line("A", 4000, 2), line("B", 1000)], offer).byLine, { A: 0, B: 600 });
});

test("[edge] caps all the sets of a bundle together", () => {
  const offer = { id: "set", type: "bundle", skus: ["A", "B"], price: 1500, maxDiscount: 800 };
  assert.deepEqual(apply([line("A", 2000, 2), line("B", 2000, 2)], offer).byLine, { A: 400, B: 400 });
});

test("[edge] a later promotion works on what is really left", () => {
  const result = apply([line("A", 10000)], { ...fifth, maxDiscount: 1000 }, { id: "tenth", type: "percent", rate: 1000 });
  assert.deepEqual(result.applied.map((entry) => entry.amount), [1000, 900]);
});

test("[edge] books are still never discounted", () => {
  const lines = [line("A", 9000), line("B", 9000, 1, "books")];
  assert.deepEqual(apply(lines, { ...fifth, maxDiscount: 500 }).byLine, { A: 500, B: 0 });
});

test("[happy] a good or absent maximum is valid", () => {
  assert.deepEqual(validatePromotion({ ...fifth, maxDiscount: 1 }), []);
  assert.deepEqual(validatePromotion(fifth), []);
});

test("[edge] a bad maximum is named last", () => {
  for (const maxDiscount of [0, -5, 1.5, "100"]) {
    assert.deepEqual(validatePromotion({ ...fifth, minSubtotal: -1, maxDiscount }), ["minSubtotal", "maxDiscount"]);
  }
});

test("[happy] the small print ends with the maximum", () => {
  const text = smallPrint({ ...fifth, exclusive: true, maxDiscount: 700 }, cents);
  assert.equal(text, "Cannot be combined with other offers. Maximum discount 700c.");
});

test("[edge] the small print is unchanged without a maximum", () => {
  assert.equal(smallPrint({ ...fifth, minSubtotal: 2000 }, cents), "On orders of 2000c or more.");
});
