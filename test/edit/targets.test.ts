import { describe, expect, test } from "vitest";
import { block, FIXED_STATS, FIXED_TOTAL, fenced, lines, NEW_LOOP, OLD_LOOP, read, STATS, swap } from "./support.js";

const WORDS = lines("def count_words(text):", "    return len(text.split())");
const USAGE = lines("from words import count_words", "", 'print(count_words("a b"))');
const repository = { "version.py": 'VERSION = "1.0"\n', "spec.md": "count_words(text) gives the number of words.\n" };
const chat = { format: "whole" as const, editable: [], readOnly: ["spec.md"], task: "Count the words." };
const python = (lead: string, code: string) => fenced(lead, code, "python");

describe("a new file gets its name", () => {
  test.each([
    ["from a sentence", python("Create `words.py`, next to version.py:", WORDS), {}],
    ["from a sentence further up", python("I will write words.py.\n\nIt uses str.split.\n", WORDS), {}],
    ["from the sentence after it", `${python("", WORDS)}\nSave this as \`words.py\`.`, {}],
    ["from a fence of its own", fenced("", "words.py\n", "plaintext") + python("", WORDS), {}],
    ["from a comment", python("", `# words.py\n${WORDS}`), { format: "raw" as const }],
    ["from the task", python("Here you are.", WORDS) + python("Use it so:", USAGE), { task: "Write words.py." }],
    [
      "from the task, with another file in the chat",
      python("", WORDS),
      { task: "Write words.py.", editable: ["version.py"] },
    ],
    [
      "from the task, which names a test too",
      python("", WORDS),
      { task: "Put count_words in words.py. Later, test_words.py tests it." },
    ],
    ["from the spec", python("", WORDS), { files: { ...repository, "spec.md": "words.py has count_words.\n" } }],
    ["from the chat", python("", WORDS), { editable: ["version.py", "words.py"] }],
    [
      "from the task, for a block with no name",
      block("", "", WORDS),
      { task: "Write words.py.", format: "diff" as const },
    ],
    ["from the task, for code with no fence", WORDS, { task: "Write words.py." }],
  ])("%s", async (_, reply, options) => {
    expect((await read(repository, reply, { ...chat, ...options })).readings).toEqual([{ "words.py": WORDS }]);
  });

  test("or else is unread, and is never written into a file that happens to be there", async () => {
    expect(await read(repository, python("", WORDS), chat)).toMatchObject({
      readings: [],
      blocks: [{ kind: "unread", path: null }],
    });
  });

  test("from the code that imports it", async () => {
    const main = lines("from words import count_words", "", 'VERSION = "1.0"');
    const reply = python("", WORDS) + python("version.py", main);
    const { extracted } = await read(repository, reply, {
      ...chat,
      editable: ["version.py"],
      task: "Add words.py and use it.",
    });
    expect(extracted).toEqual({ "words.py": WORDS, "version.py": main });
  });

  test("one fence may hold several files", async () => {
    const reply = python("", `# words.py\n${WORDS}\n# stats.py\n${FIXED_STATS}`);
    expect((await read({ "stats.py": STATS }, reply, { format: "raw" })).extracted).toEqual({
      "words.py": WORDS,
      "stats.py": FIXED_STATS,
    });
  });
});

describe("plain code is an edit or not by what it is", () => {
  const files = { "stats.py": STATS };
  const oldTotal = swap(FIXED_TOTAL, NEW_LOOP, OLD_LOOP);
  const tests = lines("def test_total():", "    assert total([1]) == 1");
  test.each([
    ["a definition after a misleading lead", python("For example, the old output was this result:", FIXED_TOTAL)],
    [
      "the old code, with a remark, and the new",
      python("", swap(oldTotal, "]:", "]:  # skips one")) + python("", FIXED_TOTAL),
    ],
    ["the new code, then the old", python("", FIXED_TOTAL) + python("It was:", oldTotal)],
    ["the new code, then its key line", python("", FIXED_TOTAL) + python("", NEW_LOOP)],
    ["a call after it", python("", FIXED_TOTAL) + python("", "numbers = [1, 2]\ntotal(numbers)  # 3\n")],
    ["a test after it", python("", FIXED_TOTAL) + python("Put this in test_stats.py if you like:", tests)],
    [
      "an example under the file's name",
      python("stats.py", FIXED_TOTAL) + python("**stats.py**", "print(total([1]))\n"),
    ],
    [
      "a sketch before a block",
      python("The idea:", "def total(xs):\n    return sum(xs)\n") + block("stats.py", OLD_LOOP, NEW_LOOP),
    ],
    ["output after it", python("", FIXED_TOTAL) + fenced("", "total([1, 2]) = 3\n")],
    ["a made-up name", python("solution.py", FIXED_TOTAL)],
    ["lines that start and end as the file's do", python("", `result = 0\n${NEW_LOOP.trim()}\n    result += x\n`)],
  ])("%s", async (_, reply) => {
    for (const format of ["raw", "diff"] as const) {
      expect((await read(files, reply, { format })).readings).toEqual([{ "stats.py": FIXED_STATS }]);
    }
  });

  test("a line after its old version may replace it or go beside it, and the tests say which", async () => {
    const { readings, others } = await read(files, python("Change", OLD_LOOP) + python("to", NEW_LOOP));
    expect([readings[0], readings.length]).toEqual([{ "stats.py": FIXED_STATS }, 3]);
    expect(others.every(({ settledByTests }) => settledByTests)).toBe(true);
  });

  test("a second version with no name may be a correction or an aside", async () => {
    const other = "def total(xs):\n    return sum(xs)\n";
    const { readings, others } = await read(files, python("stats.py", FIXED_STATS) + python("", other), {
      format: "whole",
    });
    expect(readings.map((reading) => reading["stats.py"])).toEqual([
      swap(FIXED_STATS, FIXED_TOTAL, other),
      FIXED_STATS,
    ]);
    expect(others[0]?.settledByTests).toBe(false);
  });

  test("a log that is quoted beside a block is not written for certain", async () => {
    const reply = fenced("`error.log` says:", "disk full\n") + block("stats.py", OLD_LOOP, NEW_LOOP);
    const { extracted } = await read(files, reply, { editable: ["stats.py", "error.log"] });
    expect(extracted).toEqual({ "stats.py": FIXED_STATS });
  });
});

test("code below the name of the spec is for the file that it fits", async () => {
  const options = { editable: ["stats.py"], readOnly: ["spec.md"] };
  for (const reply of [python("spec.md", FIXED_TOTAL), block("spec.md", OLD_LOOP, NEW_LOOP)]) {
    expect((await read({ "stats.py": STATS, "spec.md": "Add.\n" }, reply, options)).readings).toEqual([
      { "stats.py": FIXED_STATS },
    ]);
  }
});

test("a file that the prose only speaks of does not get the new file's code", async () => {
  const reply = python("This goes well with version.py:", WORDS);
  expect((await read(repository, reply, { ...chat, task: "Write text/words.py." })).readings).toEqual([
    { "text/words.py": WORDS },
  ]);
});

test("a second listing of only new definitions adds them to the first", async () => {
  const stub = lines("def count_words(text):", "    raise NotImplementedError");
  const reply = python("words.py", WORDS) + python("words.py", FIXED_TOTAL);
  const { readings } = await read({ "words.py": stub }, reply, { format: "whole" });
  expect(readings).toEqual([{ "words.py": `${WORDS}\n\n${FIXED_TOTAL}` }]);
});

test("a listing under a misspelt name is the stub that it fills, however many helpers it adds", async () => {
  const stub = lines("def count_words(text):", "    raise NotImplementedError");
  const code = `${FIXED_STATS}\n\n${WORDS}`;
  const { readings } = await read({ "words.py": stub }, python("word.py", code), { format: "whole" });
  expect(readings).toEqual([{ "words.py": code }]);
});

test("the old and the new listing of a file are not a module that both import, which is not in the chat", async () => {
  const top = "from money import cents\n\n\n";
  const reply = python("", top + STATS) + python("", top + FIXED_STATS);
  const options = { format: "whole" as const, task: "Mend the sum. The amounts are those of money.py." };
  expect((await read({ "stats.py": top + STATS }, reply, options)).readings[0]).toEqual({
    "stats.py": top + FIXED_STATS,
  });
});

test("a listing under a misspelt name is its file, though its docstring shows how to import that", async () => {
  const top = '"""Use it so:\n\nfrom stats import total\n"""\n\n\n';
  const { readings } = await read({ "stats.py": top + STATS }, python("stat.py", top + FIXED_STATS), {
    format: "whole",
  });
  expect(readings).toEqual([{ "stats.py": top + FIXED_STATS }]);
});

describe("a new file stays where the reply puts it", () => {
  const shape = (name: string, area: string) =>
    lines(
      `class ${name}:`,
      "    def __init__(self, size):",
      "        self.size = size",
      "",
      "    def area(self):",
      `        return ${area}`,
    );
  const circle = shape("Circle", "3.14 * self.size ** 2");

  test.each([
    ["diff", block("circle.py", "", circle)],
    ["whole", python("circle.py", circle)],
    ["raw", python("I would put this in circle.py:", circle)],
  ] as const)("in %s, though its class has the methods of one in the chat", async (format, reply) => {
    const { readings } = await read({ "square.py": shape("Square", "self.size ** 2") }, reply, { format });
    expect(readings).toEqual([{ "circle.py": circle }]);
  });

  test("though it shares one helper with a file in the chat", async () => {
    const report = [FIXED_TOTAL, WORDS, lines("def main():", "    print(total([count_words('a')]))")].join("\n\n");
    expect((await read({ "stats.py": STATS }, block("report.py", "", report))).readings).toEqual([
      { "report.py": report },
    ]);
  });

  test("though its SEARCH is a remark", async () => {
    const { readings } = await read({ "stats.py": STATS }, block("words.py", "# (new file)\n", WORDS));
    expect(readings).toEqual([{ "words.py": WORDS }]);
  });
});

describe("a misspelt name on a whole file", () => {
  const guide = lines(
    "Syntax",
    "======",
    "",
    "Pages are written in Markdown.",
    "",
    "const page = load();",
    "let title = page.title;",
  );
  const numbered = (text: string) =>
    lines(
      ...text
        .trimEnd()
        .split("\n")
        .map((line, at) => `${at + 1}: ${line}`),
    );

  test.each([
    ["a document", "docs/syntax.md", guide, `${guide}\nfunction render() {}\n`, (text: string) => text],
    ["code with line numbers", "src/stats.py", STATS, FIXED_STATS, numbered],
  ])("is mended for %s", async (_, path, before, after, written) => {
    const reply = fenced(path.replace(/.\./, "."), written(after));
    expect((await read({ [path]: before }, reply, { format: "whole" })).extracted).toEqual({ [path]: after });
  });
});

test("tests are no example where the chat has an empty file for them, and an ending alone is no file", async () => {
  const tests = lines('import { add } from "./add.ts";', "", 'test("adds", () => expect(add(1, 2)).toBe(3));');
  const code = lines("export const add = (a: number, b: number) => a + b;");
  const reply = fenced("Now write `add.ts` so:", code, "ts") + fenced("Now write `add.test.ts` so:", tests, "ts");
  const options = { format: "raw" as const, editable: ["add.ts", "add.test.ts"], task: "Imports end in `.ts`." };
  expect((await read({}, reply, options)).readings).toEqual([{ "add.ts": code, "add.test.ts": tests }]);
});

test("an unnamed document is no reply for having an example with a title", async () => {
  const guide = lines(
    "# Code",
    "",
    "A fence may have a title.",
    "",
    '```js title="server.js"',
    "listen(8080);",
    "```",
    "",
    "That is all there is to it.",
  );
  const longer = `${guide}\nTitles are shown above the code.\n`;
  const { extracted } = await read({ "guide.md": guide }, `\`\`\`\`markdown\n${longer}\`\`\`\`\n`, { format: "whole" });
  expect(extracted).toEqual({ "guide.md": longer });
});
