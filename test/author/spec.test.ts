import { expect, it } from "vitest";
import { changedSignatures } from "../../src/author/spec/signatures.js";
import { addedLines, withoutSolutionLines } from "../../src/author/spec/solution-lines.js";
import { loadSyntax } from "../../src/syntax/parser.js";

const syntax = await loadSyntax(["a.ts", "a.py", "a.go", "a.rs"]);

it.each([
  [
    "a.ts",
    "export function same(a) { return 1; }",
    `export function same(a) { return 2; }
export const fee = (cents: number): number => cents + 5;
export const RATES = new Set([1, 2]);
function hidden() {}
export class Cart { total(round = true) { return 1; } private sum() {} }`,
    ["export const fee = (cents: number): number", "export const RATES", "export class Cart", "total(round = true)"],
  ],
  [
    "a.py",
    "def fee(cents): pass",
    "@cache(size=2)\r\ndef fee(cents, vat=0):\r\n    # Add the tax.\r\n    return cents + vat\r\ndef _hidden(): pass\r\nRATE = 5\r\n",
    ["@cache(size=2)\ndef fee(cents, vat=0):", "RATE"],
  ],
  [
    "a.go",
    "package a",
    "package a\ntype Cart struct{ Cents int }\nfunc (c Cart) Total() int { return 1 }\nfunc hidden() {}\nconst (\n\tRate = 5\n\tCap = 9\n)\n",
    ["type Cart struct{ Cents int }", "func (c Cart) Total() int", "const Rate", "const Cap"],
  ],
  [
    "a.rs",
    "",
    "#[inline]\npub fn fee() -> u32 { 5 }\nfn hidden() {}\nimpl Display for Cart { fn fmt(&self) { todo!() } }",
    ["#[inline]\npub fn fee() -> u32", "impl Display for Cart"],
  ],
])("gives the new and changed public signatures of %s, and no body or value", (path, before, after, expected) => {
  const found = changedSignatures(path, before, after, syntax).filter(({ isPublic }) => isPublic);
  expect(found.map(({ text }) => text)).toEqual(expected);
});

it("takes the solution's lines out of a description, and leaves old lines and names", () => {
  const solution = addedLines(
    "const old = find(1);\n",
    "const old = find(1);\n  return a * (b + 1);\n  calculateTotal,\n",
  );
  expect(withoutSolutionLines("After `const old = find(1)`, calculateTotal does `return a*(b+1)`.", solution)).toBe(
    "After `const old = find(1)`, calculateTotal does `[a line of the solution is left out]`.",
  );
});
