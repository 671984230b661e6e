import { describe, expect, test } from "vitest";
import {
  ACCOUNT,
  CART,
  FIXED_STATS,
  FIXED_TOTAL,
  fenced,
  IMPORT,
  LABEL,
  lines,
  ROUND,
  read,
  STATS,
  SUBTOTAL,
  swap,
  TOTAL,
} from "./support.js";

const raw = (files: Record<string, string>, reply: string, editable = Object.keys(files)) =>
  read(files, reply, { format: "raw", editable });
const SUM = swap(SUBTOTAL, "item.price", "item.price * item.quantity");
const SUMMED = swap(CART, SUBTOTAL, SUM);
const HELPER = lines("function cost(item) {", "  return item.price;", "}");

describe("a JavaScript listing", () => {
  test.each([
    ["of the whole file", SUMMED, SUMMED],
    ["of one function", SUM, SUMMED],
    ["without its `export`", swap(SUM, "export ", ""), SUMMED],
    ["with the file's import repeated", `${IMPORT}\n${SUM}`, SUMMED],
    ["with an unchanged function repeated", `${SUM}\n${TOTAL}`, SUMMED],
    ["of the file's first half", `${IMPORT}\n${SUM}\n${TOTAL}`, SUMMED],
    ["between placeholders", `// ... existing imports ...\n\n${SUM}\n// ... rest unchanged\n`, SUMMED],
    [
      "with stubs for the other functions",
      `${IMPORT}\n${SUM}\nexport function label(count) { ... }\n\nexport function total(items) {\n  // unchanged\n}\n\n${ROUND}`,
      SUMMED,
    ],
    ["with line numbers", SUM.replace(/^(?=.)/gm, (_, at) => `${SUM.slice(0, at).split("\n").length} | `), SUMMED],
    ["with a usage example after it", `${SUM}\nconsole.log(subtotal([]));\n`, SUMMED],
    ["that repeats itself", `${SUBTOTAL}\n${SUM}\n${SUM}`, SUMMED],
    ["with a new helper", `${HELPER}\n${SUM}`, swap(CART, SUBTOTAL, `${HELPER}\n${SUM}`)],
    [
      "with a new import",
      `import { cost } from "./cost.js";\n\n${SUM}`,
      swap(SUMMED, IMPORT, `${IMPORT}import { cost } from "./cost.js";\n`),
    ],
    [
      "with a longer import",
      `import { rate, zone } from "./tax.js";\n\n${SUM}`,
      swap(SUMMED, "{ rate }", "{ rate, zone }"),
    ],
    ["of the whole file but one function", swap(SUMMED, `${LABEL}\n`, ""), SUMMED],

    [
      "of a whole file that does not parse",
      swap(SUMMED, "let sum = 0;", "let sum = (0;"),
      swap(SUMMED, "let sum = 0;", "let sum = (0;"),
    ],
    ["of one function that does not parse", swap(SUM, "= 0;", "= ;"), swap(SUMMED, "= 0;", "= ;")],
    [
      "of some lines between lines of the file",
      lines("  for (const item of items) {", "    sum += item.price * item.quantity;", "  }", "  return sum;"),
      SUMMED,
    ],
  ])("%s is placed", async (_, code, meant) => {
    const { extracted, causes } = await raw({ "src/cart.js": CART }, fenced("src/cart.js", code, "js"));
    expect(extracted).toEqual({ "src/cart.js": meant });
    expect(causes).not.toContain("wrong-format");
  });
});

describe("the file of a listing is found", () => {
  const files = { "src/cart.js": CART, "src/tax.js": "export function rate() {\n  return 0.2;\n}\n" };
  test.each([
    ["with no name", fenced("Here it is:", SUM, "javascript")],
    ["with a stand-in", fenced("path/to/file.js", SUM, "js")],
    ["with a made-up name", fenced("solution.js", SUM, "js")],
    ["with its name in a comment", fenced("", `// src/cart.js\n${SUM}`, "js")],
    ["with its name after the fence", fenced("", SUM, 'js title="src/cart.js"')],
    ["with its name on the first line", fenced("", `src/cart.js\n${SUMMED}`)],
    ["with no closing fence", `src/cart.js\n\`\`\`js\n${SUM}\nThis counts every unit of an item.\n`],
    ["with no fence", `src/cart.js\n${SUM}`],
    ["after the old code", fenced("The original:", SUBTOTAL, "js") + fenced("The fix:", SUM, "js")],
    ["before the old code", fenced("src/cart.js", SUM, "js") + fenced("It was:", SUBTOTAL, "js")],
    ["after a first attempt", fenced("src/cart.js", `${CART}\n${HELPER}`, "js") + fenced("src/cart.js", SUMMED, "js")],
    [
      "among things that are not edits",
      fenced("Install:", "npm install\n") +
        fenced("src/cart.js", SUM, "js") +
        fenced("The key line:", "sum += item.price * item.quantity;\n", "js") +
        fenced("Like so:", 'import { subtotal } from "./src/cart.js";\nconst items = [];\nfunction main() {}\n', "js") +
        fenced("Output:", "6\n") +
        fenced("It returns", '{ "sum": 6 }\n', "json"),
    ],
  ])("%s", async (_, reply) => {
    expect((await raw(files, reply)).extracted).toEqual({ "src/cart.js": SUMMED });
  });

  test("when a fence is left open before the next file", async () => {
    const tax = swap(files["src/tax.js"], "0.2", "0.3");
    const { extracted } = await raw(files, `src/cart.js\n\`\`\`js\n${SUM}\n${fenced("src/tax.js", tax, "js")}`);
    expect(extracted).toEqual({ "src/cart.js": SUMMED, "src/tax.js": tax });
  });

  test("when a sentence introduces a new file", async () => {
    expect((await raw(files, fenced("Create `src/cost.js`:", HELPER, "js"))).extracted).toEqual({
      "src/cost.js": HELPER,
    });
  });
});

test("a line with no place is a block that is not extracted, and a command is no block", async () => {
  const line = await raw({ "a.js": CART }, fenced("Use this:", "basket.weight += parcel.grams;\n", "js"));
  expect(line).toMatchObject({ extracted: null, blocks: [{ extracted: false }] });
  expect((await raw({ "a.js": CART }, fenced("Please run:", "npm test\n", "sh"))).blocks).toEqual([]);
});

describe("a Python listing", () => {
  const method = lines("def deposit(self, amount):", "    self.balance += amount");
  const indented = (text: string) => text.replace(/^(?=.)/gm, "    ");
  const meant = swap(ACCOUNT, '        if amount <= 0:\n            raise ValueError("not positive")\n', "");
  const close = lines("def close(self):", "    self.balance = None");
  test.each([
    ["of a bare method", method, meant],
    ["of an indented method", indented(method), meant],
    ["of a method in its class", `class Account:\n${indented(method)}`, meant],
    [
      "of a method between placeholders",
      `class Account:\n    # ... existing methods ...\n\n${indented(method)}\n    ...\n`,
      meant,
    ],
    [
      "of a method and the unchanged constructor",
      `class Account:\n${ACCOUNT.match(/ {4}def __init__[\s\S]*?\n\n/)?.[0]}${indented(method)}`,
      meant,
    ],
    ["of a new method", close, swap(ACCOUNT, "return self.balance\n", `return self.balance\n\n${indented(close)}`)],
    [
      "of a constant and an import",
      "import math\n\nLIMIT = math.inf\n",
      swap(ACCOUNT, "Decimal\n", "Decimal\nimport math\n", "100", "math.inf"),
    ],
    [
      "of a new function",
      "def audit():\n    return 1\n",
      swap(ACCOUNT, "if __name__", "def audit():\n    return 1\n\n\nif __name__"),
    ],
    [
      "with a placeholder in a body",
      lines("def withdraw(self, amount):", "    self.check()", "    # ... rest of the method"),
      swap(ACCOUNT, "        if amount > LIMIT", "        self.check()\n        if amount > LIMIT"),
    ],
    [
      "with a long string in a method",
      lines("def deposit(self, amount):", '    self.note = """', "two", '"""'),
      swap(meant, "self.balance += amount", 'self.note = """\ntwo\n"""'),
    ],
  ])("%s is placed", async (_, code, text) => {
    expect((await raw({ "a.py": ACCOUNT }, fenced("a.py", code, "python"))).extracted).toEqual({ "a.py": text });
  });

  test("of a method that two classes have is not extracted", async () => {
    const text = ["A", "B"].map((name) => `class ${name}:\n    def deposit(self, amount):\n        pass\n`).join("\n");
    expect((await raw({ "a.py": text }, fenced("a.py", method))).extracted).toBeNull();
  });
});

describe("a method is put in its place", () => {
  test.each([
    [
      "a.js",
      "class A {\n  get x() {\n    return 0;\n  }\n\n  set x(v) {\n    return 1;\n  }\n}\n",
      "set x(v) {\n  return 2;\n}\n",
    ],
    [
      "a.ts",
      "export class A {\n  a(): void {}\n\n  private async b(n: number): Promise<number> {\n    return 1;\n  }\n}\n",
      "private async b(n: number): Promise<number> {\n  return 2;\n}\n",
    ],
    [
      "a.tsx",
      "const A = () => <a />;\n\nexport const B = () => {\n  return 1;\n};\n",
      "export const B = () => {\n  return 2;\n};\n",
    ],
    [
      "a.go",
      "package a\n\nfunc (a A) N() int {\n\treturn 0\n}\n\nfunc (b *B) N() int {\n\treturn 1\n}\n",
      "func (b *B) N() int {\n    return 2\n}\n",
    ],
    [
      "a.rs",
      "struct A;\n\nimpl A {\n    fn m(&self) {}\n\n    #[inline]\n    fn n(&self) -> u8 {\n        return 1;\n    }\n}\n",
      "#[inline]\nfn n(&self) -> u8 {\n    return 2;\n}\n",
    ],
    [
      "A.java",
      "class A {\n  int n() {\n    return 0;\n  }\n\n  int n(int x) {\n    return 1;\n  }\n}\n",
      "int n(int x) {\n  return 2;\n}\n",
    ],
    [
      "a.cpp",
      "namespace z {\nint A::m() {\n  return 0;\n}\n\nint A::n() const {\n  return 1;\n}\n}\n",
      "int A::n() const {\n  return 2;\n}\n",
    ],
  ])("in %s", async (path, text, code) => {
    expect((await raw({ [path]: text }, fenced(path, code))).extracted).toEqual({
      [path]: swap(text, "return 1", "return 2"),
    });
  });
});

describe("a file with no grammar", () => {
  const guide = lines(
    "# Guide",
    "",
    "Install it:",
    "",
    "```sh",
    "make",
    "```",
    "",
    "Then run:",
    "",
    "```",
    "go",
    "```",
    "",
    "Done.",
  );
  const steps = lines(...Array.from({ length: 30 }, (_, at) => `(assert (> x${at} 0))`));

  test("is taken whole, with the fences inside it", async () => {
    const meant = swap(guide, "make", "make all");
    const reply = fenced("a.md", meant, "markdown") + fenced("\nTo check it:", "make lint\n", "sh");
    expect((await raw({ "a.md": guide }, reply)).extracted).toEqual({ "a.md": meant });
  });

  test.each([
    ["a.vdmsl", "vdm", "module A\nend A\n"],
    ["a.smt2", "lisp", "(check-sat)\n"],
    ["a.json", "", "[1]\n"],
  ])("%s is made from a fence with no name", async (path, language, text) => {
    const reply = fenced("Here:", text, language) + fenced("The output is:", "sat\n");
    expect((await raw({}, reply, [path])).extracted).toEqual({ [path]: text });
  });

  test("is not overwritten by a few of its lines", async () => {
    const part = (...middle: string[]) => fenced("a.smt2", lines("(assert (> x3 0))", ...middle));
    const placed = await raw({ "a.smt2": steps }, part("(assert false)", "(assert (> x5 0))"));
    expect(placed.extracted).toEqual({ "a.smt2": swap(steps, "(> x4 0)", "false") });
    expect((await raw({ "a.smt2": steps }, part("(assert false)"))).extracted).toBeNull();
  });
});

describe("where whole files were asked for", () => {
  const whole = (code: string) => read({ "a.js": CART }, fenced("a.js", code, "js"), { format: "whole" });

  test("one function is in the wrong format, and is placed", async () => {
    expect(await whole(SUM)).toMatchObject({ extracted: { "a.js": SUMMED }, causes: ["wrong-format"] });
  });

  test.each([
    ["an import", IMPORT],
    ["a helper", ROUND],
  ])("a whole file that forgets %s is not repaired", async (_, forgotten) => {
    expect(await whole(swap(SUMMED, forgotten, ""))).toMatchObject({
      extracted: { "a.js": swap(SUMMED, forgotten, "") },
      causes: [],
    });
  });

  test("a fence inside a comment does not end the listing", async () => {
    const text = `/*\n\`\`\`\nsubtotal([])\n\`\`\`\n*/\n${SUMMED}`;
    expect(await whole(text)).toMatchObject({ extracted: { "a.js": text }, causes: ["marker-in-content"] });
  });

  test("a listing keeps the file's byte-order mark and line ends", async () => {
    const saved = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n").trimEnd()}`;
    const { extracted } = await read({ "a.js": saved(CART) }, fenced("a.js", SUMMED), { format: "whole" });
    expect(extracted).toEqual({ "a.js": saved(SUMMED) });
  });
});

test("a complete listing replaces a file that an earlier round filled with line numbers", async () => {
  const wrecked = ACCOUNT.replace(/^(?=[\s\S])/gm, (_, at) => `${ACCOUNT.slice(0, at).split("\n").length}: `);
  const mended = swap(ACCOUNT, "LIMIT = 100", "LIMIT = 200");
  const options = { format: "whole" as const, earlier: [{ "a.py": ACCOUNT }] };
  expect((await read({ "a.py": wrecked }, fenced("a.py", mended), options)).extracted).toEqual({ "a.py": mended });
});

test("a quotation that stops inside a docstring does not swallow the listing after it", async () => {
  const mended = swap(ACCOUNT, "LIMIT = 100", "LIMIT = 200").replace('"""Accounts."""', '"""Accounts.\n"""');
  const file = swap(mended, "LIMIT = 200", "LIMIT = 100");
  const quoted = fenced("It starts here:\n", lines('"""', "", "from decimal import Decimal"), "python");
  const reply = `${quoted}\nThis mends it.\n\n${fenced("", `a.py\n${mended}`, "python")}`;
  expect((await read({ "a.py": file }, reply, { format: "raw" })).extracted).toEqual({ "a.py": mended });
});

test("an annotated constant does not end a listing whose fence is left open", async () => {
  const code = `LIMIT: int = 3\nNAMES: dict[str, int] = {"a": 1}\n\n\n${FIXED_STATS}`;
  const { readings } = await read({ "stats.py": STATS }, `stats.py\n\`\`\`python\n${code}`, { format: "raw" });
  expect(readings).toEqual([{ "stats.py": code }]);
});

test("a new import goes below the one that it is listed below, and a later string is no docstring", async () => {
  const top = lines('"""Sums."""', "import math", "", "from shop import tax", "", "");
  const added = lines('"""', "Notes", '"""', "", "");
  const reply = fenced("a.py", swap(top, "math\n", "math\nimport time\n") + added + FIXED_TOTAL, "python");
  const { readings } = await read({ "a.py": top + STATS }, reply, { format: "raw" });
  expect(readings[0]["a.py"]).toMatch(/^"""Sums."""\nimport math\nimport time\n\nfrom shop import tax\n/);
});

test("line numbers are taken off below a comment that names the file", async () => {
  const numbered = FIXED_STATS.trimEnd()
    .split("\n")
    .map((line, at) => `${at + 1}\t${line}\n`);
  const { extracted } = await raw({ "a.py": STATS }, fenced("", `# a.py\n${numbered.join("")}`, "python"));
  expect(extracted).toEqual({ "a.py": FIXED_STATS });
});
