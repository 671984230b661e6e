import assert from "node:assert";
import { test } from "node:test";
import { formatBytes } from "../src/format-bytes.js";

const KB = 1024;
const MB = 1024 * KB;
const GB = 1024 * MB;
const TB = 1024 * GB;

test("[happy] writes one and a half kilobytes", () => {
  assert.strictEqual(formatBytes(1536), "1.5 KB");
});
test("[happy] rounds kilobytes down", () => {
  assert.strictEqual(formatBytes(1250), "1.2 KB");
});
test("[happy] rounds kilobytes up", () => {
  assert.strictEqual(formatBytes(1300), "1.3 KB");
});
test("[happy] writes tens of kilobytes", () => {
  assert.strictEqual(formatBytes(50000), "48.8 KB");
});
test("[happy] writes hundreds of kilobytes", () => {
  assert.strictEqual(formatBytes(900000), "878.9 KB");
});
test("[happy] keeps a million bytes in kilobytes", () => {
  assert.strictEqual(formatBytes(1000000), "976.6 KB");
});
test("[happy] writes megabytes", () => {
  assert.strictEqual(formatBytes(3.5 * MB), "3.5 MB");
});
test("[happy] rounds megabytes", () => {
  assert.strictEqual(formatBytes(5000000), "4.8 MB");
});
test("[happy] writes hundreds of megabytes", () => {
  assert.strictEqual(formatBytes(123456789), "117.7 MB");
});
test("[happy] writes gigabytes", () => {
  assert.strictEqual(formatBytes(1.5 * GB), "1.5 GB");
});
test("[happy] rounds gigabytes", () => {
  assert.strictEqual(formatBytes(8000000000), "7.5 GB");
});
test("[happy] writes hundreds of gigabytes", () => {
  assert.strictEqual(formatBytes(500000000000), "465.7 GB");
});

test("[edge rule:small] writes zero", () => {
  assert.strictEqual(formatBytes(0), "0 B");
});
test("[edge rule:small] writes one byte", () => {
  assert.strictEqual(formatBytes(1), "1 B");
});
test("[edge rule:small] writes the last size in bytes", () => {
  assert.strictEqual(formatBytes(1023), "1023 B");
});

test("[edge rule:whole] writes one kilobyte", () => {
  assert.strictEqual(formatBytes(KB), "1 KB");
});
test("[edge rule:whole] writes a hundred megabytes", () => {
  assert.strictEqual(formatBytes(100 * MB), "100 MB");
});
test("[edge rule:whole] drops a decimal that rounds to zero", () => {
  assert.strictEqual(formatBytes(2 * KB + 10), "2 KB");
});

test("[edge rule:carry] carries into megabytes", () => {
  assert.strictEqual(formatBytes(MB - 1), "1 MB");
});
test("[edge rule:carry] carries into gigabytes", () => {
  assert.strictEqual(formatBytes(GB - 1), "1 GB");
});
test("[edge rule:carry] stays just under the carry", () => {
  assert.strictEqual(formatBytes(MB - 100), "1023.9 KB");
});

test("[edge rule:terabytes] writes terabytes", () => {
  assert.strictEqual(formatBytes(2.5 * TB), "2.5 TB");
});
test("[edge rule:terabytes] stays in terabytes past 1024", () => {
  assert.strictEqual(formatBytes(1500.5 * TB), "1500.5 TB");
});
test("[edge rule:terabytes] stays in terabytes far past 1024", () => {
  assert.strictEqual(formatBytes(5000.5 * TB), "5000.5 TB");
});

test("[edge rule:negative] signs kilobytes", () => {
  assert.strictEqual(formatBytes(-1536), "-1.5 KB");
});
test("[edge rule:negative] signs gigabytes", () => {
  assert.strictEqual(formatBytes(-2.5 * GB), "-2.5 GB");
});
test("[edge rule:negative] rounds like the positive size", () => {
  assert.strictEqual(formatBytes(-1280), "-1.3 KB");
});

test("[edge rule:fraction] refuses half a byte", () => {
  assert.throws(() => formatBytes(2048.5), RangeError);
});
test("[edge rule:fraction] refuses NaN", () => {
  assert.throws(() => formatBytes(Number.NaN), RangeError);
});
test("[edge rule:fraction] refuses Infinity", () => {
  assert.throws(() => formatBytes(Infinity), RangeError);
});

test("[edge rule:type] refuses a string", () => {
  assert.throws(() => formatBytes("2048"), TypeError);
});
test("[edge rule:type] refuses null", () => {
  assert.throws(() => formatBytes(null), TypeError);
});
