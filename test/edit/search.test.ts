import { describe, expect, test } from "vitest";
import { ACCOUNT, block, CART, LABEL, lines, read, SUBTOTAL, swap } from "./support.js";

const tabbed = (text: string) => text.replace(/^(?: {2})+/gm, (indent) => "\t".repeat(indent.length / 2));
const numbered = (text: string) =>
  text.replace(/^(?=.|\n)/gm, (_, at) => `${text.slice(0, at).split("\n").length + 10}: `);
const GUARDED = swap(LABEL, "count < 1", "count < 1 && !hidden");

describe("a SEARCH with one honest reading is extracted", () => {
  test.each<[string, string, string, string, string, string, string[]]>([
    [
      "tabs, a dropped blank line and a curly quote",
      "a.js",
      CART,
      tabbed(swap(LABEL, "\n\n", "\n", '"empty"', "“empty”")),
      tabbed(swap(GUARDED, "\n\n", "\n", '"empty"', "“empty”")),
      swap(CART, LABEL, GUARDED),
      ["indentation", "blank-lines", "unicode"],
    ],
    [
      "line numbers, HTML and a skipped comment",
      "a.js",
      CART,
      numbered(swap(LABEL, "<", "&lt;", "  // Shown beside the basket icon.\n", "")),
      numbered(swap(GUARDED, "&&", "&amp;&amp;", "<", "&lt;", "  // Shown beside the basket icon.\n", "")),
      swap(CART, LABEL, GUARDED),
      ["line-prefixes", "escaping", "skipped-lines"],
    ],
    [
      "escaped quotes and newlines",
      "a.js",
      CART,
      '  if (count < 1) {\\n    return \\"empty\\";\n',
      '  if (count < 1) {\\n    return \\"none\\";\n',
      swap(CART, "empty", "none"),
      ["escaping"],
    ],
    [
      "a look-alike in the unchanged part of a changed line",
      "a.js",
      'const text = "R$\u00a0" + n;\n',
      'const text = "R$ " + n;\n',
      'const text = "R$ " + m;\n',
      'const text = "R$\u00a0" + m;\n',
      ["unicode"],
    ],
    [
      "another unit of indentation, and a new level",
      "a.py",
      ACCOUNT,
      "    self.balance += amount\n",
      "    if amount:\n      self.balance += amount\n",
      swap(ACCOUNT, "self.balance += amount", "if amount:\n            self.balance += amount"),
      ["indentation"],
    ],
    [
      "no indentation in SEARCH, and the right one in REPLACE",
      "a.py",
      ACCOUNT,
      "self.balance += amount\n",
      "        self.balance += abs(amount)\n",
      swap(ACCOUNT, "+= amount", "+= abs(amount)"),
      ["indentation"],
    ],
    [
      "no indentation on the first line only",
      "a.py",
      ACCOUNT,
      "self.balance += amount\n",
      "self.balance += amount\n        self.log()\n",
      swap(ACCOUNT, "+= amount\n", "+= amount\n        self.log()\n"),
      ["indentation"],
    ],
    [
      "a skipped line that REPLACE has",
      "a.js",
      CART,
      swap(SUBTOTAL, "  let sum = 0;\n", ""),
      swap(SUBTOTAL, "(items)", "(items = [])"),
      swap(CART, "(items)", "(items = [])"),
      ["skipped-lines"],
    ],
    [
      "a reworded comment and other quotes",
      "a.js",
      CART,
      swap(LABEL, "Shown beside the basket icon.", "For the icon", '"empty"', "'empty'"),
      swap(GUARDED, "Shown beside the basket icon.", "For the icon", '"empty"', "'empty'"),
      swap(CART, LABEL, GUARDED),
      ["near-miss"],
    ],
    [
      "a typo that REPLACE does not repeat",
      "a.js",
      CART,
      "    sum += item.prcie;\n",
      "    sum += item.price * 2;\n",
      swap(CART, "item.price", "item.price * 2"),
      ["near-miss"],
    ],
    [
      "a line without its `export`, and a line put before it",
      "a.js",
      CART,
      "function label(count) {\n",
      "// Text.\nfunction label(count) {\n",
      swap(CART, "export function label", "// Text.\nexport function label"),
      ["partial-line"],
    ],
    [
      "a line without its comment, and a line put after it",
      "a.py",
      "size = 10  # in bytes\n",
      "size = 10\n",
      "size = 20\nstep = 2\n",
      "size = 20  # in bytes\nstep = 2\n",
      ["partial-line"],
    ],
    [
      "one line quoted on three",
      "a.js",
      CART,
      lines("  return Number(", "    value.toFixed(digits),", "  );"),
      lines("  check(value);", "  return Number(", "    value.toFixed(digits),", "  );"),
      swap(CART, "  return Number", "  check(value);\n  return Number"),
      ["reflowed"],
    ],
    [
      "a placeholder for a body that is rewritten",
      "a.js",
      CART,
      lines("export function subtotal(items) {", "  ...", "}"),
      lines("export function subtotal(items) {", "  return 0;", "}"),
      swap(CART, SUBTOTAL, lines("export function subtotal(items) {", "  return 0;", "}")),
      ["elision"],
    ],
    [
      "a placeholder after a new line",
      "a.js",
      CART,
      SUBTOTAL,
      lines("export function subtotal(items) {", "  if (!items) throw new Error();", "  /* existing code */", "}"),
      swap(CART, "  let sum", "  if (!items) throw new Error();\n  let sum"),
      ["elision"],
    ],
    [
      "an invented body for a whole method",
      "a.py",
      ACCOUNT,
      lines("    def withdraw(self, n):", "        pass"),
      lines("    def withdraw(self, n):", "        return n"),
      ACCOUNT.replace(/def withdraw[\s\S]*?return self.balance/, "def withdraw(self, n):\n        return n"),
      ["not-in-file"],
    ],
    [
      "an empty SEARCH for a function that exists",
      "a.js",
      CART,
      "",
      GUARDED,
      swap(CART, LABEL, GUARDED),
      ["empty-search"],
    ],
    [
      "one line indented wrongly, which sets no example",
      "a.py",
      ACCOUNT,
      lines(
        "       if amount > LIMIT:",
        '            raise ValueError("over the limit")',
        "        self.balance -= amount",
      ),
      lines(
        "       if amount > LIMIT:",
        '            raise ValueError("over the limit")',
        "        self.log()",
        "        self.balance -= amount",
      ),
      swap(ACCOUNT, "self.balance -=", "self.log()\n        self.balance -="),
      ["indentation"],
    ],
    [
      "an underline as its first line",
      "a.rst",
      "Grammar\n=======\nold\n",
      "=======\nold\n",
      "=======\nnew\n",
      "Grammar\n=======\nnew\n",
      ["marker-in-content"],
    ],
    [
      "an underline, and a slip just before the divider",
      "a.rst",
      "Grammar\n=======\nThe old text is here.\n\nValues\n======\n",
      "=======\nThe old txet is here.\n",
      "=======\nNew.\n",
      "Grammar\n=======\nNew.\n\nValues\n======\n",
      ["near-miss"],
    ],
    [
      "diff marks, and only context in SEARCH",
      "a.js",
      "f();\ng();\n",
      " f();\n g();\n",
      " f();\n+if (a) {\n+  h();\n+}\n g();\n",
      "f();\nif (a) {\n  h();\n}\ng();\n",
      ["line-prefixes"],
    ],
    [
      "a comment for the text of an empty file",
      "a.smt2",
      "",
      "; your answer here\n",
      "(check-sat)\n",
      "(check-sat)\n",
      ["not-in-file"],
    ],
    [
      "mixed line ends",
      "a.txt",
      "a\r\nb\nc\r\nd\r\n",
      "a\nb\nc\n",
      "a\nb\nx\nc\n",
      "a\r\nb\nx\r\nc\r\nd\r\n",
      ["line-endings"],
    ],
  ])("%s", async (_, path, text, search, replace, meant, expected) => {
    const { extracted, causes, blocks } = await read({ [path]: text }, block(path, search, replace));
    expect(extracted).toEqual({ [path]: meant });
    expect(causes).toEqual(expect.arrayContaining(expected));
    expect(blocks[0].steps).not.toEqual([]);
  });
});

describe("nothing is guessed", () => {
  test.each<[string, string, string, string, string]>([
    ["between two places that differ from SEARCH alike", "a.js", "  f(1);\n  g();\n  f(1);\n", "f(1);\n", "f(2);\n"],
    [
      "between two near misses",
      "a.js",
      "const limitA = compute(1);\nconst limitB = compute(1);\n",
      "const limitC = compute(1);\n",
      "const limit = 2;\n",
    ],
    ["between two parts of lines", "a.js", "a(item.price);\nb(item.price);\n", "item.price\n", "item.cost\n"],
    ["inside a word", "a.js", "let account = 1;\n", "count\n", "total\n"],
    ["when REPLACE repeats a misquotation", "a.js", CART, "    sum += item.prize;\n", "    sum += item.prize * 2;\n"],
    [
      "when SEARCH has a line that the file lacks",
      "a.js",
      CART,
      swap(SUBTOTAL, "  return", "  audit(sum);\n  return", "export function subtotal(items) {\n", ""),
      "  return 0;\n}\n",
    ],
    [
      "when new code could go before or after a skipped line",
      "a.py",
      "start()\nflush()\nstop()\n",
      "start()\nstop()\n",
      "start()\nwrite()\nstop()\n",
    ],
    [
      "when Python has lost its nesting",
      "a.py",
      ACCOUNT,
      'raise ValueError("not positive")\nself.balance += amount\n',
      'raise ValueError("not positive")\nlog()\nself.balance += amount\n',
    ],
    [
      "when REPLACE may be only the start of a Python function",
      "a.py",
      ACCOUNT,
      "    def withdraw(self, n):\n        check(n)\n",
      "    def withdraw(self, n):\n        check(n, 1)\n",
    ],
    [
      "when new lines stand between two placeholders",
      "a.js",
      CART,
      SUBTOTAL,
      lines("export function subtotal(items) {", "  // ...", "  audit();", "  // ...", "}"),
    ],
    [
      "when Python is nested wrongly, and REPLACE moves it",
      "a.py",
      "with a:\n    b()\n    c()\nd()\n",
      "with a:\n    b()\n    c()\n    d()\n",
      "  b()\n  c()\n  d()\n",
    ],
    [
      "when the lines to delete are not there",
      "a.js",
      CART,
      "  let sum = 0;\n  audit(everything);\n",
      "  let sum = 0;\n",
    ],
    ["when both halves are the new code", "a.js", CART, swap(SUBTOTAL, "= 0", "= 1"), swap(SUBTOTAL, "= 0", "= 1")],
  ])("%s", async (_, path, text, search, replace) => {
    const { extracted, causes } = await read({ [path]: text }, block(path, search, replace));
    expect(extracted).toBeNull();
    expect(causes).not.toEqual([]);
  });
});

test("a comment that only sounds like a placeholder is written", async () => {
  const replace = lines(
    "export function subtotal(items) {",
    "  // The input stays untouched by the rest of the sum.",
    "  return add(...items);",
    "}",
  );
  expect(await read({ "a.js": CART }, block("a.js", SUBTOTAL, replace))).toMatchObject({
    extracted: { "a.js": swap(CART, SUBTOTAL, replace) },
    causes: [],
  });
});

test("the evidence gives the line, the column and the characters by name", async () => {
  const { blocks } = await read(
    { "a.js": 'f();\n\tconst a = "R$\u00a0";\n' },
    block("a.js", '  const a = "R$ ";\n', "g();\n"),
  );
  expect(blocks[0]).toMatchObject({ match: "none", span: { start: 1, end: 2 }, nearest: { line: 2 } });
  expect(blocks[0].evidence).toMatchObject([
    {
      cause: "indentation",
      line: 2,
      column: 1,
      file: { characters: "U+0009 CHARACTER TABULATION" },
      search: { characters: "2 × U+0020 SPACE" },
    },
    {
      cause: "unicode",
      line: 2,
      column: 15,
      file: { characters: "U+00A0 NO-BREAK SPACE" },
      search: { characters: "U+0020 SPACE" },
    },
  ]);
});

describe("blocks in sequence", () => {
  const insert = block("a.js", "  let sum = 0;\n", "  let sum = 0;\n  let count = 0;\n");
  const inserted = swap(CART, "= 0;\n", "= 0;\n  let count = 0;\n");

  test("a block that is sent in a loop is taken once", async () => {
    expect((await read({ "a.js": CART }, insert.repeat(700))).extracted).toEqual({ "a.js": inserted });
  });

  test("so is one that is sent again with a fault", async () => {
    const again = block("a.js", "let sum = 0;\n", "let sum = 0;\nlet count = 0;\n");
    expect((await read({ "a.js": CART }, insert + again)).extracted).toEqual({ "a.js": inserted });
  });

  test("a block that an earlier round applied is not applied again", async () => {
    expect(await read({ "a.js": inserted }, insert, { earlier: [{ "a.js": CART }] })).toMatchObject({
      extracted: {},
      causes: ["already-applied"],
    });
  });

  test("the same block twice changes two matches", async () => {
    expect((await read({ "a.txt": "x\ny\nx\n" }, block("a.txt", "x\n", "z\n").repeat(2))).extracted).toEqual({
      "a.txt": "z\ny\nz\n",
    });
  });

  test("a stale SEARCH is merged with what has changed since", async () => {
    const reply = block("a.js", SUBTOTAL, swap(SUBTOTAL, "return sum", "return -sum"));
    const result = await read({ "a.js": inserted }, reply, { earlier: [{ "a.js": CART }] });
    expect(result).toMatchObject({
      extracted: { "a.js": swap(inserted, "return sum", "return -sum") },
      causes: ["stale"],
    });
  });

  test("two blocks that change one line differently are not extracted", async () => {
    const reply = ["1", "2"].map((value) => block("a.js", "  let sum = 0;\n", `  let sum = ${value};\n`)).join("");
    expect(await read({ "a.js": CART }, reply)).toMatchObject({ extracted: null, causes: ["overlap"] });
  });

  test("a span counts the lines as they were before the reply", async () => {
    const { blocks, extractOnly } = await read(
      { "a.js": CART },
      insert + block("a.js", "  return sum;\n", "  return 0;\n"),
    );
    expect(blocks[1].span).toEqual({ start: 7, end: 8 });
    expect(extractOnly([1])).toEqual({ "a.js": swap(CART, "return sum", "return 0") });
  });

  test("the other matches of an ambiguous block are alternatives, eight at most", async () => {
    const { extracted, alternatives } = await read({ "a.txt": "x\n".repeat(20) }, block("a.txt", "x\n", "y\n"));
    expect([extracted, ...alternatives].map((files) => files?.["a.txt"].indexOf("y"))).toEqual([
      0, 2, 4, 6, 8, 10, 12, 14, 16,
    ]);
  });
});

test("a change to the spaces at the end of a line is made, where SEARCH has them right", async () => {
  const file = lines("a = 1  ", "b = 2  ", "c = 3");
  const reply = block("a.py", lines("a = 1  ", "b = 2", "c = 3"), lines("a = 1", "b = 2 ", "c = 4"));
  expect((await read({ "a.py": file }, reply)).extracted).toEqual({ "a.py": lines("a = 1", "b = 2  ", "c = 4") });
});

test("a placeholder stands for the lines between its neighbours, though new code repeats some of them", async () => {
  const body = lines("    check(on)", "    if trial(on):", "        end(on)");
  const pause = lines("def pause(on):", "    check(on)", "    if active(on):", "        stop(on)", "");
  const head = lines("def cancel(on):");
  const tail = lines("        return []");
  const more = lines("    if paused(on):", "        end(now)") + tail;
  const reply = block("a.py", head + body + tail, pause + head + lines("    # (unchanged)") + tail + more);
  expect((await read({ "a.py": head + body + tail }, reply)).extracted).toEqual({
    "a.py": pause + head + body + tail + more,
  });
});

test("a bracket that is already there is not added again where SEARCH fits but for its indentation", async () => {
  const inner = lines("\t\t\t}", "\t\t}");
  const file =
    lines("function f() {", "\tif (a) {", "\t\tif (b) {", "\t\t\tif (c) {") + inner + lines("\t}", "\treturn 1;", "}");
  const reply = block("a.js", lines("\t\t\t}", "\t}", "\treturn 1;"), inner + lines("\t}", "\treturn 1;"));
  expect(await read({ "a.js": file }, reply)).toMatchObject({ causes: ["already-applied"], extracted: {} });
});

test("new lines after part of a line keep their own indentation", async () => {
  const file = lines("def f(a):", "    if a:", "        return render(a)");
  const added = lines("    if b:", "        go()");
  expect((await read({ "a.py": file }, block("a.py", "render(a)\n", `render(a)\n${added}`))).extracted).toEqual({
    "a.py": file + added,
  });
});

describe("text that only looks encoded is left as it is", () => {
  test("a part of a line that starts with a minus is no diff", async () => {
    const file = lines("rows[rows.length - 1] = last;");
    const { extracted } = await read({ "a.js": file }, block("a.js", "- 1] = last;\n", "- 1] = first;\n"));
    expect(extracted).toEqual({ "a.js": swap(file, "last", "first") });
  });

  test("an escape that the file has stays, beside one that the model made", async () => {
    const file = lines('const SPACE = "\\u00a0";', 'const SIGN = "€";');
    const reply = block("a.js", swap(file, "€", "\\u20ac"), swap(file, "€", "$"));
    expect((await read({ "a.js": file }, reply)).extracted).toEqual({ "a.js": swap(file, "€", "$") });
  });

  test("an underline that starts REPLACE is no divider, where a numbered SEARCH has it too", async () => {
    const file = lines("Grammar", "=======", "", "Sums only.");
    const reply = block("a.md", lines("2: =======", "3: ", "4: Sums only."), lines("=======", "", "Products too."));
    expect((await read({ "a.md": file }, reply)).extracted).toEqual({
      "a.md": swap(file, "Sums only", "Products too"),
    });
  });
});

test("a block that loosely quotes what an earlier block changed does not take that change back", async () => {
  const stub = lines(
    "/**",
    " * @param {string} name",
    " * @returns {string}",
    " */",
    "function greet(name) {",
    "  todo();",
    "}",
  );
  const quoted = swap(stub, " * @param {string} name\n", "");
  const reply =
    block("a.js", quoted, swap(quoted, "todo();", "return HI + name;")) +
    block("a.js", quoted, `const HI = "Hi ";\n\n${quoted}`);
  expect((await read({ "a.js": stub }, reply)).extracted).toEqual({
    "a.js": `const HI = "Hi ";\n\n${swap(stub, "todo();", "return HI + name;")}`,
  });
});

test("a patch envelope may hold a hunk and a block", async () => {
  const hunk = lines("*** Update File: b.txt", "@@", "-old", "+new");
  const reply = `*** Begin Patch\n${hunk}${block("a.js", LABEL, GUARDED)}*** End Patch\n`;
  expect((await read({ "a.js": CART, "b.txt": "old\n" }, reply, { format: "patch" })).extracted).toEqual({
    "a.js": swap(CART, LABEL, GUARDED),
    "b.txt": "new\n",
  });
});

describe("a placeholder in REPLACE stands for all that it can", () => {
  test("the end of its function, with the closing bracket", async () => {
    const file = `${SUBTOTAL}\n// Labels.\n${LABEL}`;
    const search = `${SUBTOTAL}\n// Labels.\n`;
    const replace = lines(
      "export function subtotal(items = []) {",
      "  // existing code remains the same",
      "// Labels.",
    );
    const { readings } = await read({ "a.js": file }, block("a.js", search, replace));
    expect(readings).toEqual([{ "a.js": swap(file, "(items)", "(items = [])") }]);
  });

  test("the code up to the second of two equal lines", async () => {
    const head = lines("def rate(kind, buyer):", '    """In basis points."""');
    const guards = lines('    if kind == "exempt":', "        return 0", "    if buyer.abroad:", "        return 0");
    const added = lines('    if kind == "reduced":', "        return 700");
    const end = "    return 1900\n";
    const replace = `${head}    # ... rest of the code unchanged ...\n        return 0\n${added}${end}`;
    const { extracted } = await read({ "a.py": head + guards + end }, block("a.py", head + guards + end, replace));
    expect(extracted).toEqual({ "a.py": head + guards + added + end });
  });
});

test("context that was broken into lines keeps the file's text, though only SEARCH lacks the margin", async () => {
  const file = lines("function f(a) {", '  const b = get("b");', "  return a;", "}");
  const search = lines("const b = get(", '    "b"', ");", "return a;");
  const replace = swap(search, "return a", "return a + b").replace(/^(?=.)/gm, "  ");
  const { extracted } = await read({ "a.js": file }, block("a.js", search, replace));
  expect(extracted).toEqual({ "a.js": swap(file, "return a", "return a + b") });
});

test("a misquoted part of a line does not delete the rest of that line", async () => {
  const file = lines("def kind(node):", "    if isinstance(node, (Compare, Within, IsNull)):", "        return 1");
  const reply = block(
    "a.py",
    "isistance(node, (Compare, Within, IsNull)):\n",
    "isinstance(node, (Compare, Within, Between, IsNull)):\n",
  );
  expect((await read({ "a.py": file }, reply)).readings).toEqual([]);
});

test("a block that misquotes its file and quotes another has two readings", async () => {
  const files = { "a.js": swap(LABEL, "count < 1", "count < 2"), "b.js": LABEL };
  const { readings, extracted } = await read(files, block("a.js", LABEL, swap(LABEL, "empty", "none")));
  expect([extracted, readings.map(Object.keys)]).toEqual([null, [["a.js"], ["b.js"]]]);
});

test("an underline in both halves is content, also where the change is made already", async () => {
  const file = lines("/*", "Install", "=======", "*/", "function read(lines) {", "  const parts = [];", "}");
  const replace = file.slice("/*\n".length, -"}\n".length);
  const { readings } = await read({ "a.js": file }, block("a.js", swap(replace, "*/\n", ""), replace));
  expect(readings).toEqual([{}]);
});

describe("a diff", () => {
  const header = lines("```diff", "--- a.js", "+++ a.js");

  test("that adds the whole file again restates it, whatever line its header names", async () => {
    const added = swap(CART, LABEL, GUARDED).replace(/^(?=.|\n)/gm, "+");
    const { extracted } = await read({ "a.js": CART }, `${header}@@ -3,0 +3,25 @@\n${added}\`\`\`\n`, {
      format: "udiff",
    });
    expect(extracted).toEqual({ "a.js": swap(CART, LABEL, GUARDED) });
  });

  test("that is left open does not end at a fence in its context", async () => {
    const file = lines("/*", "```", "*/", "const a = 1;");
    const reply = header + lines("@@ ... @@", " ```", " */", "-const a = 1;", "+const a = 2;");
    expect((await read({ "a.js": file }, reply, { format: "udiff" })).extracted).toEqual({
      "a.js": swap(file, "1", "2"),
    });
  });
});

test("a SEARCH that starts inside a deep line leaves the new lines at their own indentation", async () => {
  const search = lines("+= item.price;", "  }", "  return sum;");
  const added = lines("}", "", "function none() {", "  return 0;");
  const { extracted } = await read({ "a.js": SUBTOTAL }, block("a.js", search, search + added));
  expect(extracted).toEqual({ "a.js": swap(SUBTOTAL, "  return sum;\n", `  return sum;\n${added}`) });
});

test("a step outwards shows the unit of a block with one line of SEARCH", async () => {
  const file = lines(
    "class A:",
    "    def issue(self, on):",
    "        if not self.lines:",
    "            raise Error()",
    "        return on",
  );
  const reply = block("a.py", "      raise Error()\n", lines("      raise Error()", "    self.issued = on"));
  expect((await read({ "a.py": file }, reply)).extracted).toEqual({
    "a.py": swap(file, "        return", "        self.issued = on\n        return"),
  });
});

test("the lines that a placeholder in a misquoted SEARCH stands for are not kept as skipped ones", async () => {
  const file = lines(
    "function a(items) {",
    "  let sum = 0;",
    "  sum += first(items);",
    "  sum += last(items);",
    "  sum += rest(items);",
    "  return sum;",
    "}",
  );
  const search = lines(
    "function a(itmes) {",
    "  let sum = 0;",
    "  sum += first(items);",
    "  // ... existing code ...",
    "  return sum;",
  );
  const replace = lines("function a(itmes) {", "  let sum = 0;", "  sum += first(items);", "  return sum;");
  const { readings } = await read({ "a.js": file }, block("a.js", search, replace));
  expect(readings.filter((files) => (files["a.js"] ?? file).includes("last(items)"))).toEqual([]);
});

test("underscores that are escaped as in Markdown are mended, though SEARCH has none", async () => {
  const reply = block("a.js", "  let sum = 0;\n", "  let sum = START\\_VALUE;\n");
  expect((await read({ "a.js": SUBTOTAL }, reply)).extracted).toEqual({
    "a.js": swap(SUBTOTAL, "= 0", "= START_VALUE"),
  });
});

test("a new line that copies a quoted one gets the file's characters too", async () => {
  const file = lines("class In:", "    negated: bool", "", "", "class Or:", "    left: int");
  const search = lines("    negated:\u00a0bool", "", "", "class Or:");
  const replace = lines(
    "    negated:\u00a0bool",
    "",
    "",
    "class Between:",
    "    negated:\u00a0bool",
    "",
    "",
    "class Or:",
  );
  expect((await read({ "a.py": file }, block("a.py", search, replace))).extracted).toEqual({
    "a.py": swap(file, "class Or", "class Between:\n    negated: bool\n\n\nclass Or"),
  });
});

test("a part of a line that is indented too far takes the new lines back with it", async () => {
  const file = lines("from fractions import Fraction", "", "HALF = Fraction(1, 2)");
  const reply = block(
    "a.py",
    "    fractions import Fraction\n",
    lines("    fractions import Fraction", "    from itertools import count"),
  );
  expect((await read({ "a.py": file }, reply)).extracted).toEqual({
    "a.py": swap(file, "Fraction\n", "Fraction\nfrom itertools import count\n"),
  });
});
