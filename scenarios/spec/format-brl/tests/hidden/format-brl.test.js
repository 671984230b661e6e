import assert from "node:assert";
import { test } from "node:test";
import { formatBRL } from "../src/format-brl.js";

// The space has a rule of its own, so the other checks leave it out.
const unspaced = (amount) => formatBRL(amount).replace(/\s/g, "");

test("[happy] writes whole reais", () => {
  assert.strictEqual(unspaced(10), "R$10,00");
});
test("[happy] writes one real", () => {
  assert.strictEqual(unspaced(1), "R$1,00");
});
test("[happy] writes centavos", () => {
  assert.strictEqual(unspaced(19.99), "R$19,99");
});
test("[happy] pads one decimal", () => {
  assert.strictEqual(unspaced(7.5), "R$7,50");
});
test("[happy] writes less than a real", () => {
  assert.strictEqual(unspaced(0.25), "R$0,25");
});
test("[happy] writes five centavos", () => {
  assert.strictEqual(unspaced(0.05), "R$0,05");
});
test("[happy] leaves hundreds ungrouped", () => {
  assert.strictEqual(unspaced(999.9), "R$999,90");
});
test("[happy] groups a thousand", () => {
  assert.strictEqual(unspaced(1000), "R$1.000,00");
});
test("[happy] groups thousands with centavos", () => {
  assert.strictEqual(unspaced(1234.56), "R$1.234,56");
});
test("[happy] groups hundreds of thousands", () => {
  assert.strictEqual(unspaced(250000), "R$250.000,00");
});
test("[happy] groups millions", () => {
  assert.strictEqual(unspaced(1234567.89), "R$1.234.567,89");
});
test("[happy] groups billions", () => {
  assert.strictEqual(unspaced(9876543210), "R$9.876.543.210,00");
});

test("[edge rule:plain-space] spaces a small price", () => {
  assert.strictEqual(formatBRL(5), "R$ 5,00");
});
test("[edge rule:plain-space] spaces a grouped price", () => {
  assert.strictEqual(formatBRL(1234.56), "R$ 1.234,56");
});
test("[edge rule:plain-space] spaces zero", () => {
  assert.strictEqual(formatBRL(0), "R$ 0,00");
});

test("[edge rule:negative] signs a small debt", () => {
  assert.strictEqual(unspaced(-5), "-R$5,00");
});
test("[edge rule:negative] signs a grouped debt", () => {
  assert.strictEqual(unspaced(-123456.7), "-R$123.456,70");
});

test("[edge rule:rounding] rounds 1.005 up", () => {
  assert.strictEqual(unspaced(1.005), "R$1,01");
});
test("[edge rule:rounding] rounds 8.345 up", () => {
  assert.strictEqual(unspaced(8.345), "R$8,35");
});
test("[edge rule:rounding] rounds a negative half away from zero", () => {
  assert.strictEqual(unspaced(-0.125), "-R$0,13");
});
test("[edge rule:rounding] carries into a new group", () => {
  assert.strictEqual(unspaced(999.995), "R$1.000,00");
});

test("[edge rule:negative-zero] drops the sign of -0", () => {
  assert.strictEqual(unspaced(-0), "R$0,00");
});
test("[edge rule:negative-zero] drops the sign of a tenth of a centavo", () => {
  assert.strictEqual(unspaced(-0.001), "R$0,00");
});
test("[edge rule:negative-zero] drops the sign of a tiny amount", () => {
  assert.strictEqual(unspaced(-1e-9), "R$0,00");
});

test("[edge rule:missing] takes null", () => {
  assert.strictEqual(formatBRL(null), "");
});
test("[edge rule:missing] takes undefined", () => {
  assert.strictEqual(formatBRL(undefined), "");
});

test("[edge rule:type] refuses a string", () => {
  assert.throws(() => formatBRL("12.50"), TypeError);
});
test("[edge rule:type] refuses a BigInt", () => {
  assert.throws(() => formatBRL(12n), TypeError);
});

test("[edge rule:range] refuses NaN", () => {
  assert.throws(() => formatBRL(Number.NaN), RangeError);
});
test("[edge rule:range] refuses Infinity", () => {
  assert.throws(() => formatBRL(Infinity), RangeError);
});
test("[edge rule:range] refuses a trillion", () => {
  assert.throws(() => formatBRL(1e12), RangeError);
});
test("[edge rule:range] refuses a debt of a trillion", () => {
  assert.throws(() => formatBRL(-1e12), RangeError);
});
