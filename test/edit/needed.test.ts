import { describe, expect, test } from "vitest";
import { block, fenced, lines, read, swap } from "./support.js";

const MODELS = lines("class Book:", "    title: str", "", "", "class Loan:", "    book: Book", "    due_day: int");
const RETURN = "    return late * 20\n";
const FINES = `${lines("from models import Loan", "", "", "def fine(loan, today):", "    late = today - loan.due_day")}${RETURN}`;
const FILES = { "models.py": MODELS, "fines.py": FINES };

const returning = (value: string) => block("fines.py", RETURN, `    return ${value}\n`);
const aside = (...code: string[]) => `\n${fenced("And this:", lines(...code))}\n`;

describe("plain code that a block needs", () => {
  test.each([
    ["an import", "math.ceil(late)", ["import math"]],
    ["an import of a name", "ceil(late)", ["from math import ceil"]],
    ["a constant", "min(CAP, late)", ["CAP = 500"]],
    ["a variable", "min(cap, late)", ["cap = 500"]],
    ["a function", "capped(late)", ["def capped(days):", "    return min(days, 25)"]],
  ])("goes into the block's file, before the block or after it: %s", async (_, value, code) => {
    for (const reply of [returning(value) + aside(...code), aside(...code) + returning(value)]) {
      const { extracted } = await read(FILES, reply);
      expect(Object.keys(extracted ?? {})).toEqual(["fines.py"]);
      expect(extracted?.["fines.py"]).toContain(lines(...code));
      expect(extracted?.["fines.py"]).toContain(`    return ${value}\n`);
    }
  });

  test.each([
    ["a field", "late * loan.rate", ["    rate: int = 20"]],
    ["an attribute", "late * loan.rate", ["        self.rate = 20"]],
    ["a local variable", "min(cap, late)", ["    cap = max(10, len(LIMITS)) * 2"]],
    ["a method", "loan.cost(late)", ["def cost(self, days):", "    return days"]],
  ])("leaves the reply unread where it has no place: %s", async (_, value, code) => {
    expect((await read(FILES, returning(value) + aside(...code))).readings).toEqual([]);
  });

  test("is a field of each class in turn, where the prose names its file", async () => {
    const field = "    rate: int = 20\n";
    const { readings } = await read(FILES, fenced("Add this to `models.py`:", field) + returning("late * loan.rate"));
    const withoutGaps = readings.map((files) => files["models.py"].replace(`\n\n${field}`, `\n${field}`));
    expect(withoutGaps).toEqual([swap(MODELS, "str\n", `str\n${field}`), MODELS + field]);
  });
});

test.each([
  ["a use of the function", returning("min(500, late)"), ["late = fine(loan, 3)", "print(late)"]],
  ["an import that no block uses", returning("min(500, late)"), ["import math"]],
  ["a variable that the block binds itself", returning("sum(day for day in range(late))"), ["day = 3"]],
  ["a name that the file has", returning("late + today"), ["today = 3"]],
  ["a word of a comment", returning("min(500, late)  # at most the cap"), ["cap = 500"]],
  ["a word of a string", returning('min(500, late), "over the cap"'), ["cap = 500"]],
  ["a word of a docstring", block("fines.py", RETURN, `    """Up to the\n    cap."""\n${RETURN}`), ["cap = 500"]],
  ["a sample of the environment", returning('late * int(environ["RATE"])'), ["RATE=20"]],
  ["a variable with a member's name", returning("late * loan.rate"), ["rate = 20"]],
  [
    "a parameter on a line of its own",
    block("fines.py", "def fine(loan, today):\n", "def fine(\n    loan,\n    today,\n    cap,\n):\n"),
    ["cap = 500"],
  ],
  [
    "another way to write the function",
    returning("min(CAP, late)"),
    ["CAP = 500", "def fine(loan, today):", "    return CAP"],
  ],
])("plain code beside a block is only shown: %s", async (_, edit, code) => {
  expect((await read(FILES, edit + aside(...code))).readings).toEqual((await read(FILES, edit)).readings);
});

test("a new list of exports beside a block is an edit", async () => {
  const file = lines("function load() {}", "", "module.exports = { load };");
  const added = "function load() {}\n\nfunction save() {}\n";
  const reply = block("a.js", "function load() {}\n", added) + aside("module.exports = { load, save };");
  expect((await read({ "a.js": file }, reply)).extracted).toEqual({
    "a.js": `${added}\nmodule.exports = { load, save };\n`,
  });
});

test.each(["module.exports = { strict: true };", "module.exports = { ...others, save };", "export { load, save };"])(
  "exports that are no new version of the file's are only shown: %s",
  async (code) => {
    const files = { "a.js": lines("function load() {}", "", "module.exports = { load };") };
    const edit = block("a.js", "function load() {}\n", "function load() {}\n\nfunction save() {}\n");
    expect((await read(files, edit + aside(code))).readings).toEqual((await read(files, edit)).readings);
  },
);

test("an import goes to the file that needs it, and not to the one that it names", async () => {
  const { extracted } = await read(FILES, returning("Book()") + aside("from models import Book"));
  expect(Object.keys(extracted ?? {})).toEqual(["fines.py"]);
  expect(extracted?.["fines.py"]).toMatch(/^from models import .*Book/m);
});

describe.each([
  ["an import", "import math", "math.ceil(today)"],
  ["a constant", "CAP = 500", "min(CAP, today)"],
  ["a function", "def capped(days):\n    return min(days, 25)", "capped(today)"],
])("%s in a fence of its own stays beside the listing of a file's only function", (_, needed, value) => {
  const listing = lines("def fine(loan, today):", `    return ${value}`);
  test.each([
    ["before it", aside(needed) + fenced("Then:", listing)],
    ["after it", fenced("First:", listing) + aside(needed)],
    ["with the file's name on both", fenced("fines.py", lines(needed)) + fenced("fines.py", listing)],
  ])("%s", async (_, reply) => {
    const { readings } = await read(FILES, reply, { format: "raw" });
    expect(Object.keys(readings[0])).toEqual(["fines.py"]);
    expect(readings[0]["fines.py"]).toContain(lines(needed));
    expect(readings[0]["fines.py"]).toContain(listing);
  });
});

test.each([
  ["a.py", lines("LIMIT = 1", "", "", "class A:", "    size: int"), "LIMIT = 1", "LIMIT = 2"],
  ["a.py", lines("limit: int = 1", "", "", "class A:", "    size: int"), "limit: int = 1", "limit: int = 2"],
  ["A.java", lines("class A {", "    private int limit = 1;", "}"), "private int limit = 1;", "private int limit = 2;"],
])("an indented declaration replaces the one of its name in %s", async (path, file, old, fresh) => {
  const { extracted } = await read({ [path]: file }, fenced(path, `    ${fresh}\n`), { format: "raw" });
  expect(extracted).toEqual({ [path]: swap(file, old, fresh) });
});

test("a quotation of one file's imports is no edit of a file that the reply imports", async () => {
  const files = { ...FILES, "fines.py": `import csv\nimport sys\n${FINES}` };
  const fixed = swap(files["fines.py"], "import sys", "import math\nimport sys");
  const reply = aside("import csv", "import sys") + fenced("fines.py", fixed);
  expect((await read(files, reply, { format: "whole" })).readings).toEqual([{ "fines.py": fixed }]);
});
