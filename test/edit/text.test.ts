import { expect, test } from "vitest";
import { isInvisible, nameCharacter } from "../../src/edit/characters.js";
import { fenceFor } from "../../src/edit/fence.js";
import { mergeText } from "../../src/edit/merge.js";
import { lines } from "./support.js";

const of = (letters: string) => lines(...letters);

test.each([
  ["changes to different lines are both taken", "abc", "Abc", "abC", "AbC"],
  ["so are changes to neighbouring lines", "abc", "Abc", "aBc", "ABc"],
  ["the same change is taken once", "abc", "aXbc", "aXbC", "aXbC"],
  ["theirs wins a conflict", "abcd", "aXcD", "aYcd", "aYcD"],
  ["theirs wins where both insert", "ab", "aXb", "aYb", "aYb"],
  ["a deletion is carried over", "abcd", "Abcd", "abd", "Abd"],
])("in a merge, %s", (_, base, ours, theirs, merged) => {
  expect(mergeText(of(base), of(ours), of(theirs))).toBe(of(merged));
});

const functions = (names: string) => [...names].map((name) => `def ${name}():\n    return "${name}"\n`).join("\n\n");

test.each([
  ["a function that both sides add is taken once", "ab", "xamb", "amb", "xamb"],
  ["different functions that are added at one place are both taken", "ab", "amb", "anb", "amnb"],
])("in a merge, %s", (_, base, ours, theirs, merged) => {
  expect(mergeText(functions(base), functions(ours), functions(theirs))).toBe(functions(merged));
});

test("a merge keeps our line ends, and sees no change in theirs", () => {
  expect(mergeText("a\r\nb\r\nc", "a\r\nb\r\nC", "A\nb\nc\n")).toBe("A\r\nb\r\nC");
});

test("a merge keeps apart the changes to a long file that is mostly rewritten", () => {
  const base = Array.from({ length: 3000 }, (_, at) => `line ${at}`);
  const change = (all: string[], rest: number) => all.map((line, at) => (at % 3 === rest ? `${line}!` : line));
  expect(mergeText(lines(...base), lines(...change(base, 0)), lines(...change(base, 1)))).toBe(
    lines(...change(change(base, 0), 1)),
  );
});

test("characters are named by their code point and, where known, their name", () => {
  expect(["\u00a0", " ", "~", "é", "\u0001", "😀"].map(nameCharacter)).toEqual([
    "U+00A0 NO-BREAK SPACE",
    "U+0020 SPACE",
    "U+007E TILDE",
    'U+00E9 "é"',
    "U+0001",
    'U+1F600 "😀"',
  ]);
});

test("only characters that hide or deceive are invisible", () => {
  expect([..."a é\t\n字\u00a0\u200b’\r\u0303"].filter(isInvisible).join("")).toBe("\u00a0\u200b’\r\u0303");
});

test("a fence is longer than any in the texts", () => {
  expect([fenceFor([]), fenceFor(["`a`", "x\n  ````js\n"])]).toEqual(["```", "`````"]);
});
