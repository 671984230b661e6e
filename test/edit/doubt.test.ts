import { describe, expect, test } from "vitest";
import {
  ACCOUNT,
  block,
  CART,
  FIXED_STATS,
  FIXED_TOTAL,
  fenced,
  LABEL,
  lines,
  NEW_LOOP,
  OLD_LOOP,
  ROUND,
  read,
  STATS,
  SUBTOTAL,
  swap,
} from "./support.js";

describe("an insertion that drops its anchor keeps it", () => {
  const withdraw = "    def withdraw(self, amount):\n";
  const method = lines("    def owed(self):", "        return -self.balance", "");
  const helper = lines("function cost(item) {", "  return item.price;", "}", "");
  const header = "export function label(count) {\n";
  const decorated = swap(ACCOUNT, withdraw, `    @logged\n${withdraw}`);
  const documented = 'class Account:\n    """One balance."""\n';
  test.each([
    ["a method", "a.py", ACCOUNT, withdraw, method, swap(ACCOUNT, withdraw, method + withdraw)],
    [
      "a header that is quoted loosely",
      "a.py",
      ACCOUNT,
      withdraw.trimStart(),
      method.replace(/^ {4}/gm, ""),
      swap(ACCOUNT, withdraw, method + withdraw),
    ],
    [
      "a decorator above it",
      "a.py",
      decorated,
      withdraw,
      method,
      swap(decorated, "    @logged\n", `${method}    @logged\n`),
    ],
    [
      "a class and its docstring",
      "a.py",
      ACCOUNT,
      documented,
      "FLOOR = 0\n",
      swap(ACCOUNT, documented, `FLOOR = 0\n\n${documented}`),
    ],
    [
      "only its decorator",
      "a.py",
      decorated,
      "    @logged\n",
      method,
      swap(decorated, "    @logged\n", `${method}    @logged\n`),
    ],
    [
      "context below it",
      "a.py",
      ACCOUNT,
      `${withdraw}        if amount > LIMIT:\n`,
      `${method}        if amount > LIMIT:\n`,
      swap(ACCOUNT, withdraw, method + withdraw),
    ],
    ["a function in braces", "a.js", CART, header, helper, swap(CART, header, helper + header)],
    ["context above it", "a.js", CART, `}\n\n${header}`, `}\n\n${helper}`, swap(CART, header, helper + header)],
  ])("%s", async (_, path, text, search, replace, meant) => {
    expect(await read({ [path]: text }, block(path, search, replace))).toMatchObject({
      readings: [{ [path]: meant }],
      causes: expect.arrayContaining(["anchor"]),
    });
  });

  test.each([
    ["a renaming", "a.py", ACCOUNT, withdraw, "    def take(self, amount):\n"],
    ["a renaming with a docstring", "a.py", ACCOUNT, withdraw, '    def take(self, amount):\n        """Takes."""\n'],
    [
      "a renaming with a new first statement, in context",
      "a.py",
      ACCOUNT,
      `${withdraw}        if amount > LIMIT:\n`,
      "    def take(self, amount):\n        amount = abs(amount)\n\n        if amount > LIMIT:\n",
    ],
    ["a decorator that is commented out", "a.py", decorated, "    @logged\n", "    # @logged\n"],
    ["a decorator with new arguments", "a.py", decorated, "    @logged\n", '    @logged("x", [\n        1,\n    ])\n'],
    ["a renaming of a header of two lines", "a.py", "def f(a,\n      b):\n    return a\n", "def f(a,\n", "def g(a,\n"],
    [
      "a renaming of an arrow function, in context",
      "a.js",
      "const f = (xs) =>\n  xs.length;\n",
      "const f = (xs) =>\n  xs.length;\n",
      "const g = (xs) =>\n  xs.length;\n",
    ],
    [
      "a definition in the place of its import",
      "a.py",
      "from utils import slug\n\nslug(1)\n",
      "from utils import slug\n",
      "def slug(text):\n    return text\n",
    ],
    ["a function in the place of another", "a.js", CART, LABEL, helper],
  ])("%s is taken literally", async (_, path, text, search, replace) => {
    expect(await read({ [path]: text }, block(path, search, replace))).toMatchObject({
      readings: [{ [path]: swap(text, search, replace) }],
      causes: [],
    });
  });

  test("a body that could run on into the old one gives both readings, unless a later block quotes the header", async () => {
    const open = block("a.py", withdraw, lines("    def clear(self):", "        self.balance = 0"));
    expect((await read({ "a.py": ACCOUNT }, open)).readings).toHaveLength(2);
    const { readings } = await read(
      { "a.py": ACCOUNT },
      open + block("a.py", withdraw, "    def withdraw(self, amount=1):\n"),
    );
    expect(readings.map((files) => files["a.py"]?.match(/def (?:clear|withdraw).*/g))).toEqual([
      ["def clear(self):", "def withdraw(self, amount=1):"],
    ]);
  });
});

describe("an edit that tears the code beside SEARCH has a reading that leaves it whole", () => {
  const last = "  return Number(value.toFixed(digits));\n";
  const fresh = "  return +value.toFixed(digits);\n";
  test.each([
    ["a closing brace", "  return sum;\n", "  return sum || 0;\n}\n", swap(CART, "return sum;", "return sum || 0;")],
    [
      "the next header",
      "  return sum;\n}\n",
      "  return sum || 0;\n}\n\nexport function label(count) {\n",
      swap(CART, "return sum;", "return sum || 0;"),
    ],
    ["the header above", last, `function round(value, digits) {\n${fresh}`, swap(CART, last, fresh)],
  ])("REPLACE repeats %s", async (_, search, replace, meant) => {
    const { readings } = await read({ "a.js": CART }, block("a.js", search, replace));
    expect(readings).toEqual([{ "a.js": meant }, { "a.js": swap(CART, search, replace) }]);
  });

  test("a new block that ends as the next line does is taken literally", async () => {
    const search = "    sum += item.price;\n";
    const replace = `${search}  }\n  for (const item of items) {\n    sum += item.fee;\n`;
    const { readings } = await read({ "a.js": CART }, block("a.js", search, replace));
    expect(readings).toEqual([{ "a.js": swap(CART, search, replace) }]);
  });

  test("a constant that a later block removes has only moved", async () => {
    const reply =
      block("a.js", "foo();\n", "foo(2);\nconst B = 2;\n") + block("a.js", "const B = 2;\nbar();\n", "bar();\n");
    const { readings } = await read({ "a.js": "foo();\nconst B = 2;\nbar();\n" }, reply);
    expect(readings).toEqual([{ "a.js": "foo(2);\nconst B = 2;\nbar();\n" }]);
  });

  test("a guard in the place of a `return` may be meant above it", async () => {
    const search = "    return result\n";
    const guard = "    if result < 0:\n        return 0\n";
    const { readings } = await read({ "a.py": STATS }, block("a.py", search, guard));
    expect(readings).toEqual([{ "a.py": swap(STATS, search, guard) }, { "a.py": swap(STATS, search, guard + search) }]);
  });
});

test("a range of lines in place of SEARCH gives a definition's new version, and no second one", async () => {
  const { readings } = await read({ "a.py": `LIMIT = 1\n\n${STATS}` }, block("a.py", "lines 3-7\n", FIXED_TOTAL));
  expect(readings).toEqual([{ "a.py": `LIMIT = 1\n\n${FIXED_STATS}` }]);
});

test("`pass` with a placeholder beside it may stand for the old body", async () => {
  const listing = `${FIXED_TOTAL}\n\ndef average(xs):\n    pass  # same as before\n`;
  const { readings } = await read({ "a.py": STATS }, fenced("a.py", listing, "python"), { format: "whole" });
  expect(readings).toEqual([{ "a.py": listing }, { "a.py": FIXED_STATS }]);
});

test("an added line keeps its depth beside context that has a diff's space and another unit", async () => {
  const search = "     self.owner = owner\n";
  const { readings } = await read(
    { "a.py": ACCOUNT },
    block(
      "a.py",
      `   def __init__(self, owner):\n${search}`,
      `   def __init__(self, owner):\n${search}+    self.log = []\n`,
    ),
  );
  expect(readings).toEqual([{ "a.py": swap(ACCOUNT, "= owner\n", "= owner\n        self.log = []\n") }]);
});

test("a file that is moved by a command is unread", async () => {
  expect((await read({ "a.py": STATS }, fenced("", "git mv a.py b.py\n", "bash"))).readings).toEqual([]);
});

test("`REPLACE WITH` may label the divider", async () => {
  const reply = swap(block("a.py", OLD_LOOP, NEW_LOOP), "=======", "------- REPLACE WITH");
  expect((await read({ "a.py": STATS }, reply)).readings).toEqual([{ "a.py": FIXED_STATS }]);
});

describe("a comment is a placeholder only where code is missing", () => {
  test.each([
    ["# keep the existing entries", "    for x in xs[2:]:\n"],
    ["# keep the existing entries", "    while (x := next(xs, None)) is not None:\n"],
    ["# ... existing code ...", "    for x in xs[2:]:\n"],
    ["# the rest is unchanged", OLD_LOOP],
  ])("%s above %j is written", async (comment, line) => {
    const replace = `    ${comment}\n${line}`;
    expect(await read({ "a.py": STATS }, block("a.py", OLD_LOOP, replace))).toMatchObject({
      readings: [{ "a.py": swap(STATS, OLD_LOOP, replace) }],
      causes: [],
    });
  });

  test.each(["// same sums as in the old version", "// 其余代码不变"])(
    "%s in the place of code has both readings",
    async (comment) => {
      const replace = lines("export function subtotal(items = []) {", `  ${comment}`, "}");
      const { readings } = await read({ "a.js": CART }, block("a.js", SUBTOTAL, replace));
      expect(readings).toEqual([
        { "a.js": swap(CART, SUBTOTAL, replace) },
        { "a.js": swap(CART, "(items)", "(items = [])") },
      ]);
    },
  );

  test.each(["# No changes needed in this file", "(unchanged)", "No changes."])(
    "a listing of only %s leaves its file alone",
    async (remark) => {
      expect((await read({ "a.py": STATS }, fenced("a.py", `${remark}\n`), { format: "whole" })).readings).toEqual([
        {},
      ]);
    },
  );
});

describe("a listing that lacks a definition", () => {
  const without = swap(CART, `${LABEL}\n`, "", "= 0", "= 1");
  const kept = swap(CART, "= 0", "= 1");
  const texts = async (code: string, format: "raw" | "whole") => {
    const { readings, others } = await read({ "a.js": CART }, fenced("I removed label.\n\na.js", code), { format });
    return [readings.map((files) => files["a.js"]), others.map(({ settledByTests }) => settledByTests)];
  };

  test("keeps it in raw, unless only the whole file passes", async () => {
    expect(await texts(without, "raw")).toEqual([[kept, without], [true]]);
  });

  test("may be the whole file or a part where whole files were asked for", async () => {
    expect(await texts(without, "whole")).toEqual([[without, kept], [false]]);
  });

  test("deletes a private helper together with its last call", async () => {
    const inlined = swap(CART, `\n${ROUND}`, "", "round(", "Math.max(");
    expect(await texts(inlined, "whole")).toEqual([[inlined], []]);
  });

  test("is a part if it repeats nothing", async () => {
    expect((await read({ "a.py": STATS }, fenced("a.py", FIXED_TOTAL), { format: "whole" })).readings).toEqual([
      { "a.py": FIXED_STATS },
    ]);
  });
});

test("two places that fit alike are two readings, and neither is the extracted one", async () => {
  const found = await read({ "a.js": "  f(1);\n  g();\n  f(1);\n" }, block("a.js", "f(1);\n", "f(2);\n"));
  expect(found).toMatchObject({
    extracted: null,
    readings: [{ "a.js": "  f(2);\n  g();\n  f(1);\n" }, { "a.js": "  f(1);\n  g();\n  f(2);\n" }],
    labels: ["block 1: took the match at line 1", "block 1: took the match at line 3"],
    blocks: [{ matchLines: [1, 3] }],
  });
});

test("the nearest text reaches the line that differs, also at the end of SEARCH", async () => {
  const search = lines("  let sum = 0;", "  for (const item of items) {", "    audit(everything, twice);");
  const { blocks } = await read({ "a.js": CART }, block("a.js", search, "x();\n"));
  expect(blocks[0]?.nearest).toEqual({
    line: 4,
    text: lines("  let sum = 0;", "  for (const item of items) {", "    sum += item.price;"),
  });
});

test("a file's line ends are never the cause of a failed match", async () => {
  const { causes } = await read(
    { "a.py": STATS.replaceAll("\n", "\r\n") },
    block("a.py", OLD_LOOP.trimStart(), "for x in xs:\n"),
  );
  expect(causes).toEqual(["indentation"]);
});

test("a first reply whose REPLACE is the file's text may have its halves the wrong way round", async () => {
  const { readings } = await read({ "a.py": STATS }, block("a.py", "    for x in xs:\n", OLD_LOOP), { earlier: [] });
  expect(readings).toEqual([{}, { "a.py": FIXED_STATS }]);
});

test("a header that both halves misquote may or may not be meant to change", async () => {
  const header = "def total(items):\n";
  const { readings } = await read({ "a.py": STATS }, block("a.py", `${header}    pass\n`, `${header}    return 0\n`));
  expect(readings.map((files) => files["a.py"]?.split("\n")[0])).toEqual(["def total(items):", "def total(xs):"]);
});

test("a new version that is appended after its import may be meant to stay below it", async () => {
  const added = "def average(xs):\n    return mean(xs)\n";
  const { readings } = await read(
    { "a.py": STATS },
    block("a.py", "", "from statistics import mean\n") + block("a.py", "", added),
  );
  expect([readings[0], readings.length]).toEqual([{ "a.py": `${STATS}from statistics import mean\n${added}` }, 2]);
});

describe("new methods go in a class", () => {
  const close = lines("    def close(self):", "        self.balance = Decimal(0)");
  const closed = swap(ACCOUNT, "        return self.balance\n", `        return self.balance\n\n${close}`);

  test("also where an empty SEARCH would append them below it", async () => {
    expect((await read({ "bank.py": ACCOUNT }, block("bank.py", "", close))).readings).toEqual([{ "bank.py": closed }]);
  });

  test("and are appended as written to a file that ends in one", async () => {
    const file = ACCOUNT.slice(0, ACCOUNT.indexOf("\n\ndef describe"));
    expect((await read({ "bank.py": file }, block("bank.py", "", close))).readings).toEqual([
      { "bank.py": file + close },
    ]);
  });

  test("with a reading for each class that they fit, which the tests settle", async () => {
    const method = (value: number) => lines("    def fee(self):", `        return ${value}`);
    const bank = (savings: number, checking: number) =>
      `class Savings:\n${method(savings)}\n\nclass Checking:\n${method(checking)}`;
    const analysis = await read({ "bank.py": bank(0, 0) }, fenced("", method(5), "python"), { format: "raw" });
    expect(analysis).toMatchObject({
      readings: [{ "bank.py": bank(5, 0) }, { "bank.py": bank(0, 5) }],
      extracted: null,
      others: [{ settledByTests: true }],
    });
  });

  test("and take the place of no neighbour that a placeholder stands for", async () => {
    const getter = (name: string) => lines(`    def ${name}(self):`, `        return sorted(self.${name}_seen)`);
    const head = lines("class Log:", "    def clear(self):", "        self.ids_seen = []", "");
    const file = `${head}${getter("ids")}\n${getter("tags")}`;
    const reply = fenced("log.py", `${head}    # ... other methods unchanged ...\n\n${getter("days")}`);
    const { readings } = await read({ "log.py": file }, reply, { format: "whole" });
    expect(readings).toEqual([{ "log.py": `${file}\n${getter("days")}` }]);
  });
});

test("a definition that is new in both halves may be the new code, or a misquotation", async () => {
  const analysis = await read({ "stats.py": STATS }, block("stats.py", FIXED_TOTAL, FIXED_TOTAL));
  expect(analysis).toMatchObject({ readings: [{ "stats.py": FIXED_STATS }, {}], extracted: null });
});

test("a SEARCH that starts at a `+=` has no diff mark", async () => {
  const reply = block("stats.py", "+= x\n    return result\n", "+= x\n    return int(result)\n");
  const { readings } = await read({ "stats.py": STATS }, reply);
  expect(readings).toEqual([{ "stats.py": swap(STATS, "return result", "return int(result)") }]);
});

test("a placeholder may run on past the end of its block", async () => {
  const file = lines("class A:", "    a = 1", "", "", "class B:", "    b = 2", "    c = 3");
  const reply = block("x.py", file, lines("class A:", "    # ... (no changes)", "    b = 2", "    c = 4"));
  expect((await read({ "x.py": file }, reply)).readings[0]).toEqual({ "x.py": swap(file, "c = 3", "c = 4") });
});

test("a hunk whose context lacks its space keeps its indentation, though a line is misquoted", async () => {
  const hunk = lines(
    "@@ ... @@",
    "    result = 0",
    `-${OLD_LOOP.trimEnd()}`,
    `+${NEW_LOOP.trimEnd()}`,
    "        reslut += x",
    "    return result",
  );
  const reply = fenced("", `--- stats.py\n+++ stats.py\n${hunk}`, "diff");
  expect((await read({ "stats.py": STATS }, reply, { format: "udiff" })).readings).toEqual([
    { "stats.py": FIXED_STATS },
  ]);
});

test("a placeholder for a body is filled, though a new function repeats that body", async () => {
  const guarded = (name: string) =>
    lines(`function ${name}(order) {`, "  if (!order) return null;", "  return order.id;", "}");
  const top = lines("/*", " * Orders.", " */");
  const elided = lines("function addNote(order) {", "  // ... rest of the code unchanged ...", "}");
  const reply = fenced("a.js", `${top}${guarded("hold")}\n${elided}`);
  expect((await read({ "a.js": top + guarded("addNote") }, reply, { format: "whole" })).readings).toEqual([
    { "a.js": `${top}${guarded("hold")}\n${guarded("addNote")}` },
  ]);
});

test("a line of SEARCH that is one space off moves no new line", async () => {
  const reply = block("stats.py", "   return result\n", "    if not xs:\n        return None\n   return result\n");
  expect((await read({ "stats.py": STATS }, reply)).readings).toEqual([
    { "stats.py": swap(STATS, "    return result\n", "    if not xs:\n        return None\n    return result\n") },
  ]);
});

test("a document that is named inside its fence keeps the names in its examples", async () => {
  const guide = (port: number) => lines("# Guide", "", "Start it so:", "", "server.js", `listen(${port});`);
  const { readings } = await read({ "guide.md": guide(1) }, fenced("", `guide.md\n${guide(2)}`), { format: "whole" });
  expect(readings).toEqual([{ "guide.md": guide(2) }]);
});

test("a listing inside the envelope of a patch is read", async () => {
  const reply = `*** Begin Patch\n${fenced("stats.py", FIXED_STATS)}*** End Patch\n`;
  expect((await read({ "stats.py": STATS }, reply, { format: "patch" })).readings).toEqual([
    { "stats.py": FIXED_STATS },
  ]);
});

test("a decorator above a placeholder is not written twice", async () => {
  const getter = (name: string, value: number) =>
    lines("    @property", `    def ${name}(self):`, `        return ${value}`);
  const file = (last: number) => `class A:\n${getter("a", 1)}\n${getter("b", 2)}\n${getter("c", last)}`;
  const replace = `class A:\n${getter("a", 1)}\n    @property\n    # ... existing code ...\n    def c(self):\n        return 4\n`;
  expect((await read({ "a.py": file(3) }, block("a.py", file(3), replace))).readings).toEqual([{ "a.py": file(4) }]);
});

test("a hunk that is a level too deep, and whose context lacks its space, moves out as a whole", async () => {
  const hunk = lines("--- a.py", "+++ a.py", "@@ ... @@", "    from decimal import Decimal", "+    import os");
  const { readings } = await read({ "a.py": ACCOUNT }, fenced("", hunk, "diff"), { format: "udiff" });
  expect(readings).toEqual([{ "a.py": swap(ACCOUNT, "Decimal\n", "Decimal\nimport os\n") }]);
});

test("a line that both halves of a misquoted definition skip may stay", async () => {
  const search = lines(
    "export function label(count) {",
    '  if (count < 1) { return "empty"; }',
    '  return count + " items";',
    "}",
  );
  const { readings } = await read({ "a.js": CART }, block("a.js", search, swap(search, '" items"', '" things"')));
  expect(readings.map((files) => files["a.js"].includes("// Shown beside"))).toEqual([false, true]);
});

test("what tests print is no text for a file that the task names", async () => {
  const reply = fenced("a.py", FIXED_STATS, "python") + fenced("It prints:", "12 passed, 0 failed\n");
  const { readings } = await read({ "a.py": STATS }, reply, { format: "whole", task: "Links end in page.html." });
  expect(readings).toEqual([{ "a.py": FIXED_STATS }]);
});

test("plain code in a Markdown quotation is no edit", async () => {
  const reply = fenced("You wrote:", FIXED_TOTAL, "python").replace(/\n(?=.)/g, "\n> ");
  expect((await read({ "a.py": STATS }, reply)).blocks).toEqual([]);
});

test("a line of a hunk that is one space off moves no added line", async () => {
  const hunk = lines("--- a.py", "+++ a.py", "@@ ... @@", " def total(xs):", "+    check(xs)", "    result = 0");
  const { readings } = await read({ "a.py": STATS }, fenced("", hunk, "diff"), { format: "udiff" });
  expect(readings).toEqual([{ "a.py": swap(STATS, "    result = 0", "    check(xs)\n    result = 0") }]);
});
