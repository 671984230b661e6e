import assert from "node:assert";
import { test } from "node:test";
import { truncate } from "../src/truncate.js";

test("[happy] leaves a short word", () => {
  assert.strictEqual(truncate("Hello", 10), "Hello");
});
test("[happy] leaves a short sentence", () => {
  assert.strictEqual(truncate("See you soon.", 40), "See you soon.");
});
test("[happy] leaves a text one under the limit", () => {
  assert.strictEqual(truncate("abcdefghi", 10), "abcdefghi");
});
test("[happy] leaves one letter", () => {
  assert.strictEqual(truncate("a", 5), "a");
});
test("[happy] cuts a long word", () => {
  assert.strictEqual(truncate("Internationalization", 10), "Interna...");
});
test("[happy] cuts the alphabet", () => {
  assert.strictEqual(truncate("abcdefghijklmnopqrstuvwxyz", 8), "abcde...");
});
test("[happy] cuts a text one over the limit", () => {
  assert.strictEqual(truncate("abcdefghijk", 10), "abcdefg...");
});
test("[happy] cuts digits", () => {
  assert.strictEqual(truncate("12345678901234567890", 12), "123456789...");
});
test("[happy] cuts at the end of a word", () => {
  assert.strictEqual(truncate("Hello wonderful world", 8), "Hello...");
});
test("[happy] cuts after several words", () => {
  assert.strictEqual(truncate("The quick brown fox jumps", 18), "The quick brown...");
});
test("[happy] keeps capitals", () => {
  assert.strictEqual(truncate("UNBELIEVABLE", 9), "UNBELI...");
});
test("[happy] cuts a very long text", () => {
  assert.strictEqual(truncate("z".repeat(500), 100), `${"z".repeat(97)}...`);
});

test("[edge rule:exact-fit] leaves ten characters at ten", () => {
  assert.strictEqual(truncate("abcdefghij", 10), "abcdefghij");
});
test("[edge rule:exact-fit] leaves three characters at three", () => {
  assert.strictEqual(truncate("abc", 3), "abc");
});

test("[edge rule:graphemes] counts an emoji once", () => {
  assert.strictEqual(truncate("😀😀😀😀😀", 5), "😀😀😀😀😀");
});
test("[edge rule:graphemes] cuts between flags", () => {
  assert.strictEqual(truncate("🇧🇷🇵🇹🇯🇵🇫🇷🇩🇪🇮🇹", 5), "🇧🇷🇵🇹...");
});
test("[edge rule:graphemes] keeps an accent on its letter", () => {
  assert.strictEqual(truncate("cafe\u0301teria", 7), "cafe\u0301...");
});

test("[edge rule:line-breaks] turns LF into a space", () => {
  assert.strictEqual(truncate("one\ntwo", 20), "one two");
});
test("[edge rule:line-breaks] counts a run of CRLF as one space", () => {
  assert.strictEqual(truncate("one\r\n\r\ntwo", 8), "one two");
});
test("[edge rule:line-breaks] joins lines and then cuts", () => {
  assert.strictEqual(truncate("ab\n\ncdefghijk", 8), "ab cd...");
});

test("[edge rule:loose-ends] drops a space", () => {
  assert.strictEqual(truncate("Hello wonderful world", 9), "Hello...");
});
test("[edge rule:loose-ends] drops a comma and a space", () => {
  assert.strictEqual(truncate("First, second, third", 10), "First...");
});
test("[edge rule:loose-ends] drops a full stop", () => {
  assert.strictEqual(truncate("Done. Next comes more", 8), "Done...");
});
test("[edge rule:loose-ends] drops a colon and a semicolon", () => {
  assert.strictEqual(truncate("Note:; more to read", 9), "Note...");
});

test("[edge rule:tiny-max] gives three letters at three", () => {
  assert.strictEqual(truncate("abcdef", 3), "abc");
});
test("[edge rule:tiny-max] gives one letter at one", () => {
  assert.strictEqual(truncate("abcdef", 1), "a");
});
test("[edge rule:tiny-max] gives nothing at zero", () => {
  assert.strictEqual(truncate("abcdef", 0), "");
});

test("[edge rule:missing-text] takes null", () => {
  assert.strictEqual(truncate(null, 10), "");
});
test("[edge rule:missing-text] takes undefined", () => {
  assert.strictEqual(truncate(undefined, 10), "");
});

test("[edge rule:bad-max] refuses a negative limit", () => {
  assert.throws(() => truncate("abc", -1), RangeError);
});
test("[edge rule:bad-max] refuses a fraction", () => {
  assert.throws(() => truncate("abc", 4.5), RangeError);
});
test("[edge rule:bad-max] refuses NaN", () => {
  assert.throws(() => truncate("abc", Number.NaN), RangeError);
});
