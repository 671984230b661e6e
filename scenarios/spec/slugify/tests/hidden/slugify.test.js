import assert from "node:assert";
import { test } from "node:test";
import { slugify } from "../src/slugify.js";

test("[happy] joins two words", () => {
  assert.strictEqual(slugify("Hello World"), "hello-world");
});
test("[happy] keeps one word", () => {
  assert.strictEqual(slugify("news"), "news");
});
test("[happy] lowers a capital", () => {
  assert.strictEqual(slugify("Welcome"), "welcome");
});
test("[happy] lowers a title in capitals", () => {
  assert.strictEqual(slugify("BREAKING NEWS"), "breaking-news");
});
test("[happy] joins five words", () => {
  assert.strictEqual(slugify("How to bake good bread"), "how-to-bake-good-bread");
});
test("[happy] keeps a number", () => {
  assert.strictEqual(slugify("Top 10 Tips"), "top-10-tips");
});
test("[happy] starts with a number", () => {
  assert.strictEqual(slugify("2024 in Review"), "2024-in-review");
});
test("[happy] ends with a number", () => {
  assert.strictEqual(slugify("Chapter 7"), "chapter-7");
});
test("[happy] keeps short words", () => {
  assert.strictEqual(slugify("A Day at the Zoo"), "a-day-at-the-zoo");
});
test("[happy] lowers capitals inside a word", () => {
  assert.strictEqual(slugify("Learning JavaScript"), "learning-javascript");
});
test("[happy] keeps digits inside a word", () => {
  assert.strictEqual(slugify("The mp3 Story"), "the-mp3-story");
});
test("[happy] keeps a repeated word", () => {
  assert.strictEqual(slugify("Bye Bye Love"), "bye-bye-love");
});

test("[edge rule:accents] strips French accents", () => {
  assert.strictEqual(slugify("Crème Brûlée"), "creme-brulee");
});
test("[edge rule:accents] strips the accents of capitals", () => {
  assert.strictEqual(slugify("ÁGUA SÃO JOÃO"), "agua-sao-joao");
});
test("[edge rule:accents] strips a combining accent", () => {
  assert.strictEqual(slugify("re\u0301sume\u0301 tips"), "resume-tips");
});

test("[edge rule:special-letters] spells out a sharp s", () => {
  assert.strictEqual(slugify("Straße"), "strasse");
});
test("[edge rule:special-letters] spells out Danish letters", () => {
  assert.strictEqual(slugify("Ærø"), "aero");
});

test("[edge rule:ampersand] spells it between spaces", () => {
  assert.strictEqual(slugify("Salt & Pepper"), "salt-and-pepper");
});
test("[edge rule:ampersand] spells it between letters", () => {
  assert.strictEqual(slugify("R&D"), "r-and-d");
});

test("[edge rule:apostrophes] drops a straight one", () => {
  assert.strictEqual(slugify("Don't Panic"), "dont-panic");
});
test("[edge rule:apostrophes] drops a curly one", () => {
  assert.strictEqual(slugify("It’s Here"), "its-here");
});

test("[edge rule:separators] joins across punctuation", () => {
  assert.strictEqual(slugify("Yes, no... maybe"), "yes-no-maybe");
});
test("[edge rule:separators] treats an underscore and a slash alike", () => {
  assert.strictEqual(slugify("snake_case/path"), "snake-case-path");
});
test("[edge rule:separators] collapses spaces and hyphens", () => {
  assert.strictEqual(slugify("one  -  two\tthree"), "one-two-three");
});

test("[edge rule:ends] ignores spaces around the title", () => {
  assert.strictEqual(slugify("  padded title "), "padded-title");
});
test("[edge rule:ends] ignores punctuation around the title", () => {
  assert.strictEqual(slugify("¿Really?"), "really");
});

test("[edge rule:length] drops the word that does not fit", () => {
  assert.strictEqual(slugify("the quick brown fox jumps over the sleeping dog"), "the-quick-brown-fox-jumps-over-the");
});
test("[edge rule:length] keeps a word that ends at 40", () => {
  assert.strictEqual(slugify("the quick brown fox jumps over the tired dog"), "the-quick-brown-fox-jumps-over-the-tired");
});

test("[edge rule:long-word] cuts one long word", () => {
  assert.strictEqual(slugify(`${"x".repeat(45)} tail`), "x".repeat(40));
});

test("[edge rule:empty] names an empty title", () => {
  assert.strictEqual(slugify(""), "untitled");
});
test("[edge rule:empty] names a title of symbols", () => {
  assert.strictEqual(slugify("?!*"), "untitled");
});

test("[edge rule:type] refuses a number", () => {
  assert.throws(() => slugify(42), TypeError);
});
