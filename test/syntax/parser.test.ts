import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import JavaScript from "tree-sitter-javascript";
import Python from "tree-sitter-python";
import { expect, test } from "vitest";
import { definitionsIn, outlineOf } from "../../src/syntax/outline.js";
import { loadSyntax } from "../../src/syntax/parser.js";
import { nativeParser } from "../support/native-parser.js";

test.each([
  [
    "a.js",
    "export const f = () => 1;\nclass A { m() {} static #n = 1; }\nmodule.exports = {};",
    "f A A.m A.#n module.exports",
  ],
  [
    "a.ts",
    "interface I { x: number }\ntype T = 1;\nenum E {}\nexport abstract class A { abstract m(): void; }",
    "I I.x T E A A.m",
  ],
  ["a.tsx", "export default function App() { return <a />; }", "App"],
  [
    "a.py",
    "N = 1\n@dec\nclass A:\n    class B:\n        async def m(self):\n            def inner(): pass\n",
    "N A A.B A.B.m",
  ],
  ["a.go", "package a\ntype T struct{}\nconst N = 1\nfunc (t *T) M() {}\nfunc F() {}", "T N T.M F"],
  ["a.rs", "struct S;\nimpl<T> Show for S<T> { fn show(&self) {} }\nmod m { pub fn f() {} }", "S S S.show m m.f"],
  ["A.java", "class A { int n; A() {} void m() {} }", "A A.n A.A A.m"],
  ["a.cpp", "namespace n { class A { int m(); }; }\nint& A::m() {}\ntemplate <class T> T f() {}", "n n.A n.A.m A.m f"],
])("the definitions of %s have qualified names", async (path, text, names) => {
  const syntax = await loadSyntax([path]);
  expect(syntax.definitions(path, text)?.map(({ name }) => name)).toEqual(names.split(" "));
});

test("offsets count UTF-16 units, and take in decorators", async () => {
  const text = '"😀"\n@dec\ndef f():\n    pass\n';
  const [{ start, end }] = (await loadSyntax(["a.py"])).definitions("a.py", text) ?? [];
  expect(text.slice(start, end)).toBe("@dec\ndef f():\n    pass");
});

test("a language that is unknown, or was not asked for, gives null", async () => {
  const syntax = await loadSyntax(["a.js", "a.md"]);
  expect([syntax.definitions("a.md", "# a"), syntax.definitions("a.py", "x = 1")]).toEqual([null, null]);
  expect(syntax.withTree("a.js", "1", (root) => root.type)).toBe("program");
});

test.each([
  [".js", JavaScript],
  [".py", Python],
])("native tree-sitter finds the same definitions in the shipped %s files", async (ending, grammar) => {
  const native = await nativeParser();
  native.setLanguage(grammar);
  const syntax = await loadSyntax([ending]);
  const paths = ["repos", "scenarios"].flatMap((name) => {
    const folder = fileURLToPath(new URL(`../../${name}/`, import.meta.url));
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(ending))
      .map((path) => folder + path);
  });
  let found = 0;
  for (const path of paths) {
    const text = readFileSync(path, "utf8");
    const expected = definitionsIn(outlineOf(native.parse(text).rootNode).items);
    expect(syntax.definitions(path, text), path).toEqual(expected);
    found += expected.length;
  }
  expect(found).toBeGreaterThan(200);
});
