import { expect, test } from "vitest";
import { mutants } from "../../src/syntax/mutants.js";
import { loadSyntax } from "../../src/syntax/parser.js";

const syntax = await loadSyntax(["a.js", "a.ts", "a.py", "a.go", "a.rs", "a.java", "a.cpp"]);
const described = (path, text) => mutants(path, text, syntax).map(({ description }) => description);

const BRACES = [
  "`a < 1 && !b` becomes `!(a < 1 && !b)`",
  "`<` becomes `<=`",
  "`1` becomes `2`",
  "`&&` becomes `||`",
  "`!b` becomes `b`",
  expect.stringMatching(/^`g\(a\);?` is removed$/),
  "`true` becomes `false`",
];

test.each([
  ["a.js", "function f(a, b) { if (a < 1 && !b) { g(a); } return true; }"],
  ["a.ts", "function f(a: 1 | 2, b: Array<true>): boolean { if (a < 1 && !b) { g(a); } return true; }"],
  ["a.go", "package p\nfunc f(a int, b bool) bool {\n\tif a < 1 && !b {\n\t\tg(a)\n\t}\n\treturn true\n}\n"],
  ["a.rs", "fn f(a: [u8; 4], b: (bool,)) -> bool { let b = b.0; if a < 1 && !b { g(a); } true }"],
  ["a.java", "class A { boolean f(int a, List<B> b) { if (a < 1 && !b) { g(a); } return true; } }"],
  ["a.cpp", "#include <vector>\nbool f(int a, bool b) { if (a < 1 && !b) { g(a); } return true; }"],
])("%s gets one mutant for each slip, and each still parses", (path, text) => {
  expect(described(path, text)).toEqual(BRACES);
  for (const mutant of mutants(path, text, syntax)) {
    expect(syntax.withTree(path, mutant.text, (root) => root.hasError)).toBe(false);
  }
});

test("Python is mutated in its own words", () => {
  const text = "def f(a, b):\n    if a is not None and not b:\n        a += min(b)\n    return a not in b or True\n";
  expect(described("a.py", text)).toEqual([
    "`a is not None and not b` becomes `not (a is not None and not b)`",
    "`is not` becomes `is`",
    "`and` becomes `or`",
    "`not b` becomes `b`",
    "`a += min(b)` becomes `pass`",
    "`+=` becomes `-=`",
    "`min` becomes `max`",
    "`not in` becomes `in`",
    "`or` becomes `and`",
    "`True` becomes `False`",
  ]);
});

test("a mutant keeps every other byte, and gives its line", () => {
  const text = '\ufeffconst face = "😀";\r\nconst low = Math.floor(x);\r\n';
  expect(mutants("a.js", text, syntax)).toEqual([
    { text: text.replace("floor", "ceil"), line: 2, description: "`floor` becomes `ceil`" },
  ]);
});

test("comments, strings, joined text and types are left alone", () => {
  const text = '// 1 < 2\nconst s = "a < 1" + t;\ntype T = 1 | true;\nconst has = k in o;';
  expect(described("a.ts", text)).toEqual([]);
});

test("a condition is not negated twice over", () => {
  expect(described("a.js", "if (a === b) {} if (!c) {}")).toEqual(["`===` becomes `!==`", "`!c` becomes `c`"]);
});

test("a new operator does not join the sign after it", () => {
  expect(mutants("a.js", "a+-b", syntax).map(({ text }) => text)).toEqual(["a- -b"]);
});

test("the only statement of a branch with no braces stays", () => {
  expect(described("a.js", "function f() { while (a) g(); h; }")).toEqual([]);
});

test("a regular expression loses its anchors, repeats and flags, but not the same marks in a class", () => {
  expect(mutants("a.js", String.raw`/^a+[^+]\$b*$/gu`, syntax).map(({ text }) => text)).toEqual([
    String.raw`/a+[^+]\$b*$/gu`,
    String.raw`/^a[^+]\$b*$/gu`,
    String.raw`/^a+[^+]\$b+$/gu`,
    String.raw`/^a+[^+]\$b*/gu`,
    String.raw`/^a+[^+]\$b*$/u`,
  ]);
});

test("an unknown language has no mutants", () => {
  expect(mutants("notes.txt", "1 < 2", syntax)).toEqual([]);
});
