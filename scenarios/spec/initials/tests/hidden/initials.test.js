import assert from "node:assert";
import { test } from "node:test";
import { initials } from "../src/initials.js";

test("[happy] takes two names", () => {
  assert.strictEqual(initials("Ada Lovelace"), "AL");
});
test("[happy] raises small letters", () => {
  assert.strictEqual(initials("alan turing"), "AT");
});
test("[happy] takes a name in capitals", () => {
  assert.strictEqual(initials("GRACE HOPPER"), "GH");
});
test("[happy] skips a middle name", () => {
  assert.strictEqual(initials("Johann Sebastian Bach"), "JB");
});
test("[happy] skips two middle names", () => {
  assert.strictEqual(initials("John Ronald Reuel Tolkien"), "JT");
});
test("[happy] skips a middle initial", () => {
  assert.strictEqual(initials("Susan B. Anthony"), "SA");
});
test("[happy] repeats a letter", () => {
  assert.strictEqual(initials("Marilyn Monroe"), "MM");
});
test("[happy] takes short names", () => {
  assert.strictEqual(initials("Bo Li"), "BL");
});
test("[happy] takes mixed case", () => {
  assert.strictEqual(initials("emmy Noether"), "EN");
});
test("[happy] ignores a capital inside a name", () => {
  assert.strictEqual(initials("Paul McCartney"), "PM");
});
test("[happy] takes a double first name", () => {
  assert.strictEqual(initials("Jean-Paul Sartre"), "JS");
});
test("[happy] takes a first name that is an initial", () => {
  assert.strictEqual(initials("F. Fitzgerald"), "FF");
});

test("[edge rule:whitespace] ignores spaces around the name", () => {
  assert.strictEqual(initials("  Ada Lovelace "), "AL");
});
test("[edge rule:whitespace] splits at a tab and a no-break space", () => {
  assert.strictEqual(initials("Ada\tKing\u00a0Lovelace"), "AL");
});

test("[edge rule:brackets] ignores a note at the end", () => {
  assert.strictEqual(initials("Ada Lovelace (on leave)"), "AL");
});
test("[edge rule:brackets] ignores a note at the start", () => {
  assert.strictEqual(initials("(Guest) Alan Turing"), "AT");
});

test("[edge rule:titles] ignores one with a full stop", () => {
  assert.strictEqual(initials("Dr. Grace Hopper"), "GH");
});
test("[edge rule:titles] ignores two in any case", () => {
  assert.strictEqual(initials("PROF dr Emmy Noether"), "EN");
});
test("[edge rule:titles] keeps a name that starts like one", () => {
  assert.strictEqual(initials("Mrs Drew Barry"), "DB");
});

test("[edge rule:suffixes] ignores Jr.", () => {
  assert.strictEqual(initials("Martin Luther King Jr."), "MK");
});
test("[edge rule:suffixes] ignores a numeral", () => {
  assert.strictEqual(initials("Henry Ford II"), "HF");
});

test("[edge rule:comma] puts the family name last", () => {
  assert.strictEqual(initials("Lovelace, Ada"), "AL");
});
test("[edge rule:comma] skips a middle name after the comma", () => {
  assert.strictEqual(initials("Bach, Johann Sebastian"), "JB");
});

test("[edge rule:one-word] takes two letters", () => {
  assert.strictEqual(initials("Plato"), "PL");
});
test("[edge rule:one-word] takes the only letter", () => {
  assert.strictEqual(initials("x"), "X");
});

test("[edge rule:non-letters] skips quotes", () => {
  assert.strictEqual(initials('"Ada" *Lovelace*'), "AL");
});
test("[edge rule:non-letters] ignores an emoji and a number", () => {
  assert.strictEqual(initials("🎉 Alan Turing 1912"), "AT");
});
test("[edge rule:non-letters] takes Cyrillic letters", () => {
  assert.strictEqual(initials("- лев толстой"), "ЛТ");
});

test("[edge rule:accents] keeps composed accents", () => {
  assert.strictEqual(initials("émile Ångström"), "ÉÅ");
});
test("[edge rule:accents] composes a combining accent", () => {
  assert.strictEqual(initials("E\u0301mile Zola"), "\u00c9Z");
});

test("[edge rule:no-name] marks an empty name", () => {
  assert.strictEqual(initials(""), "?");
});
test("[edge rule:no-name] marks a blank name", () => {
  assert.strictEqual(initials("   "), "?");
});
