import { describe, expect, test } from "vitest";
import type { ReadBlock } from "../../../../src/edit/types.js";
import { reordersAppended, writesMisquotation } from "../../../../src/tools/aider/repair/faithful.js";
import { losesHeader } from "../../../../src/tools/aider/repair/headers.js";
import { breaksSyntax } from "../../../../src/tools/aider/repair/syntax.js";

describe("a body without its header", () => {
  const python = "def rate():\n    return 0.2\n\n\ndef total(items):\n    price = sum(items)\n    return price\n";
  const inPython = (header: string): string => python.replace("def total(items):\n", header);

  test.each([
    ["a header that is gone", ""],
    ["a header that gave way to another function", "def tax(items):\n    return 0.2\n"],
    ["a header that gave way to a statement", "LIMIT = 3\n"],
  ])("%s is found", (_, header) => {
    expect(losesHeader(python, inPython(header))).toBe(true);
  });

  test.each([
    ["a rename", "def amount(items):\n"],
    ["a new parameter and a new first line", "def total(items, limit):\n    check(limit)\n"],
    ["parameters spread over lines", "def total(\n    items,\n    limit,\n):\n"],
    ["a new function in front", "def tax(items):\n    return 0.2\n\n\ndef total(items):\n"],
  ])("%s is not", (_, header) => {
    expect(losesHeader(python, inPython(header))).toBe(false);
  });

  test("nor is a function that is removed whole, or a changed condition", () => {
    expect(losesHeader(python, "def rate():\n    return 0.2\n")).toBe(false);
    expect(losesHeader("if (ready(a)) {\n  go();\n}\n", "if (set(a)) {\n  wait();\n  go();\n}\n")).toBe(false);
  });

  test.each([
    "function NAME(items) {",
    "export const NAME = async (items) => {",
    "async NAME(items: Item[]): Promise<number> {",
    "func (c *Cart) NAME(items []Item) int {",
    "pub fn NAME<T>(items: &[T]) -> u32 {",
    "static int NAME(struct item *items)\n{",
    "def NAME",
  ])("it is found under %j", (header) => {
    const body = "\n  price = sum(items)\n  return price\n}\n";
    const before = header.replace("NAME", "total") + body;
    const renamed = header.replace("NAME", "tax");
    expect(losesHeader(before, `${renamed}\n  return 2${body}`)).toBe(true);
    expect(losesHeader(before, renamed + body)).toBe(false);
  });
});

describe("a file that no longer parses", () => {
  test.each([
    ["a.js", "const é = f(1);\nlet b = 2;\n", "f(1)", "f(1, 2)", "f(1 2)"],
    ["a.ts", "\ufefflet a: number = 1;\r\n", "number", "number | null", "number |"],
    ["a.py", "def f(a):\n    return a\n", "(a):", "(a, b):", "(a)"],
    ["deeper.py", "import a\nimport b\n", "import b", "x = [\n    1,  # one:\n]", "    import b"],
    ["between.py", "if a:\n    b()\n    c()\n", "    c()", '    """\n  c:\n"""', "  c()"],
    ["empty.py", "if a:\r\n    b()\r\nc()\r\n", "    b()", "    b(); x = \\\r\n  1", "b()"],
    ["a.rb", "def f\n  1\nend\n", "  1\n", "  if a\n    1\n  end\n", "  if a\n    1\n"],
    ["a.sh", "if true; then\n  ls\nfi\n", "ls\nfi", "ls -l\nfi", "ls\n"],
    ["a.json", '\ufeff{ "a": 1 }\n', "1", '1, "b": 2', "1,"],
    ["tsconfig.json", '{\n  // Why.\n  "a": 1\n}\n', "1", "1,", "1 2"],
    ["a.yml", "a: 1\nb: 2\n", "b: 2", "b: [2]", "  b: 2"],
    ["a.toml", "a = 1\n", "1", '"one"', "one"],
    ["a.kt", "fun f() {\n  g()\n}\n", "g()", "if (a) { g() }", "if (a) { g()"],
  ])("%s", async (path, text, old, sound, broken) => {
    expect(await breaksSyntax(path, text, text.replace(old, sound))).toBe(false);
    expect(await breaksSyntax(path, text, text.replace(old, broken))).toBe(true);
  });

  test("a file that had an error may keep it, and may not gain another", async () => {
    const text = "function a() { f(1 2); }\n\nfunction b() { return g(3); }\n";
    expect(await breaksSyntax("a.js", text, text.replace("g(3)", "g(4)"))).toBe(false);
    expect(await breaksSyntax("a.js", text, text.replace("g(3)", "g(3 4)"))).toBe(true);
  });

  test("a new file must parse, and prose always does", async () => {
    expect(await breaksSyntax("new.json", "", "{")).toBe(true);
    expect(await breaksSyntax("notes.md", "Steps\n", "Steps\n1) Pay\n")).toBe(false);
  });
});

describe("a reading that departs from the blocks", () => {
  const blockOf = (search: string, replace: string): ReadBlock => {
    const match = search === "" ? "empty" : "none";
    const judged = { causes: [], evidence: [], steps: [], extracted: true, placed: true };
    return { kind: "search-replace", path: "a.py", match, search, replace, ...judged };
  };

  test("a misquoted line may not be written, unless another block adds it", () => {
    const before = "def parse(text: str):\n    return 1\n";
    const edit = blockOf("def parse(text):\n    return 1\n", "def parse(text):\n    return 2\n");
    expect(writesMisquotation([edit], before, edit.replace)).toBe(true);
    expect(writesMisquotation([edit], before, before.replace("1", "2"))).toBe(false);
    const dropsType = blockOf("def parse(text: str):\n", "def parse(text):\n");
    expect(writesMisquotation([dropsType, edit], before, edit.replace)).toBe(false);
  });

  test("appended blocks keep their order", () => {
    const imports = "from base import Base\n";
    const subclass = "class Cart(Base):\n    pass\n";
    const blocks = [blockOf("", imports), blockOf("", subclass)];
    expect(reordersAppended(blocks, subclass + imports)).toBe(true);
    expect(reordersAppended(blocks, imports + subclass)).toBe(false);
  });
});
