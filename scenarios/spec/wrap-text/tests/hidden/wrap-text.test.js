import assert from "node:assert";
import { test } from "node:test";
import { wrapText } from "../src/wrap-text.js";

test("[happy] keeps one word", () => {
  assert.deepStrictEqual(wrapText("hello", 10), ["hello"]);
});
test("[happy] keeps a short sentence", () => {
  assert.deepStrictEqual(wrapText("hello there", 20), ["hello there"]);
});
test("[happy] breaks between two words", () => {
  assert.deepStrictEqual(wrapText("hello there", 8), ["hello", "there"]);
});
test("[happy] fills a line exactly", () => {
  assert.deepStrictEqual(wrapText("hello there", 11), ["hello there"]);
});
test("[happy] breaks a line that is one too long", () => {
  assert.deepStrictEqual(wrapText("hello there", 10), ["hello", "there"]);
});
test("[happy] fills each line", () => {
  assert.deepStrictEqual(wrapText("the quick brown fox jumps", 10), ["the quick", "brown fox", "jumps"]);
});
test("[happy] gives each word a line", () => {
  assert.deepStrictEqual(wrapText("one two six", 3), ["one", "two", "six"]);
});
test("[happy] packs single letters", () => {
  assert.deepStrictEqual(wrapText("a b c d e", 3), ["a b", "c d", "e"]);
});
test("[happy] keeps punctuation on its word", () => {
  assert.deepStrictEqual(wrapText("Wait, what? Yes.", 11), ["Wait, what?", "Yes."]);
});
test("[happy] moves a long word down", () => {
  assert.deepStrictEqual(wrapText("an enormous cat", 9), ["an", "enormous", "cat"]);
});
test("[happy] wraps numbers", () => {
  assert.deepStrictEqual(wrapText("10 200 3000 40000", 11), ["10 200 3000", "40000"]);
});
test("[happy] fills the first line first", () => {
  assert.deepStrictEqual(wrapText("aaa bb cc ddddd", 6), ["aaa bb", "cc", "ddddd"]);
});

test("[edge rule:gaps] collapses spaces", () => {
  assert.deepStrictEqual(wrapText("one   two  ", 7), ["one two"]);
});
test("[edge rule:gaps] collapses tabs", () => {
  assert.deepStrictEqual(wrapText("one\t \ttwo", 20), ["one two"]);
});

test("[edge rule:no-break-space] keeps a number with its unit", () => {
  assert.deepStrictEqual(wrapText("run 10\u00a0km", 7), ["run", "10\u00a0km"]);
});
test("[edge rule:no-break-space] keeps it inside a line", () => {
  assert.deepStrictEqual(wrapText("a\u00a0b c", 20), ["a\u00a0b c"]);
});

test("[edge rule:line-breaks] keeps LF", () => {
  assert.deepStrictEqual(wrapText("one\ntwo six ten", 7), ["one", "two six", "ten"]);
});
test("[edge rule:line-breaks] keeps CRLF", () => {
  assert.deepStrictEqual(wrapText("one\r\ntwo", 20), ["one", "two"]);
});

test("[edge rule:blank-lines] keeps two empty lines", () => {
  assert.deepStrictEqual(wrapText("one\n\n\ntwo", 20), ["one", "", "", "two"]);
});
test("[edge rule:blank-lines] empties a line of spaces", () => {
  assert.deepStrictEqual(wrapText("one\n   \ntwo", 20), ["one", "", "two"]);
});

test("[edge rule:final-break] ignores the last", () => {
  assert.deepStrictEqual(wrapText("one\n", 20), ["one"]);
});
test("[edge rule:final-break] ignores only the last", () => {
  assert.deepStrictEqual(wrapText("one\n\n", 20), ["one", ""]);
});

test("[edge rule:empty] gives no lines", () => {
  assert.deepStrictEqual(wrapText("", 10), []);
});

test("[edge rule:indent] repeats and counts it", () => {
  assert.deepStrictEqual(wrapText("  one two six", 8), ["  one", "  two", "  six"]);
});
test("[edge rule:indent] drops one that leaves no room", () => {
  assert.deepStrictEqual(wrapText("    ab cd", 4), ["ab", "cd"]);
});

test("[edge rule:long-word] cuts it into pieces", () => {
  assert.deepStrictEqual(wrapText("abcdefghij", 4), ["abcd", "efgh", "ij"]);
});
test("[edge rule:long-word] starts it on a new line", () => {
  assert.deepStrictEqual(wrapText("a bcdefgh", 5), ["a", "bcdef", "gh"]);
});
test("[edge rule:long-word] lets a word follow the last piece", () => {
  assert.deepStrictEqual(wrapText("abcdefg hi", 5), ["abcde", "fg hi"]);
});

test("[edge rule:code-points] counts an emoji once", () => {
  assert.deepStrictEqual(wrapText("😀😀 😀😀", 5), ["😀😀 😀😀"]);
});
test("[edge rule:code-points] counts a rare ideograph once", () => {
  assert.deepStrictEqual(wrapText("𠮷田 𠮷川 ok", 5), ["𠮷田 𠮷川", "ok"]);
});

test("[edge rule:bad-width] refuses a fraction", () => {
  assert.throws(() => wrapText("one", 4.5), RangeError);
});
test("[edge rule:bad-width] refuses NaN", () => {
  assert.throws(() => wrapText("one", Number.NaN), RangeError);
});
