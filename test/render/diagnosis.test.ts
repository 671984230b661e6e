import { expect, test } from "vitest";
import { describeBlock } from "../../src/render/trial/diagnosis.js";

const block = {
  kind: "search-replace",
  path: "src/money.js",
  match: "none",
  causes: ["unicode"],
  evidence: [],
  extracted: true,
  steps: [],
};
const differing = (file: string, search: string) => ({
  ...block,
  evidence: [
    {
      cause: "unicode",
      note: "",
      line: 2,
      file: { text: file, characters: "U+00A0 NO-BREAK SPACE" },
      search: { text: search, characters: "U+0020 SPACE" },
    },
  ],
});

test("a diagnosis shows both lines, points at the difference and names the characters", () => {
  expect(describeBlock(differing('const prefix = "R$\u00a0";', 'const prefix = "R$ ";'), 0, 2).split("\n")).toEqual([
    "src/money.js, block 1 of 2: no match (unicode). Nearest text, line 2:",
    '  file    const prefix = "R$·";     U+00A0 NO-BREAK SPACE',
    '  SEARCH  const prefix = "R$ ";     U+0020 SPACE',
    "                            ^",
  ]);
});

test("the caret stays under the difference after tabs, after wide characters and in a long line", () => {
  const caretAt = (start: string) =>
    describeBlock(differing(`${start}\u00a0x`, `${start} x`), 0, 1)
      .split("\n")
      .slice(1);
  expect(caretAt("\t\ta")).toEqual([
    expect.stringMatching(/^ {2}file {4}→→a·x/),
    expect.any(String),
    `${" ".repeat(13)}^`,
  ]);
  expect(caretAt("模型")[2]).toBe(`${" ".repeat(14)}^`);
  const [file, , caret] = caretAt("y".repeat(5000));
  expect(file.indexOf("·")).toBe(caret.indexOf("^"));
  expect(file.length).toBeLessThan(120);
});

test("without two lines to compare it gives the notes and the nearest text, and obeys no escape sequence", () => {
  const evidence = [{ cause: "not-in-file", note: "No line is \u001b[2Jlike it." }];
  const read = {
    ...block,
    causes: ["not-in-file"],
    evidence,
    extracted: false,
    search: "b() \n",
    replace: "",
    nearest: { line: 7, text: "a()\n" },
  };
  expect(describeBlock(read, 1, 2).split("\n")).toEqual([
    "src/money.js, block 2 of 2: no match (not-in-file).",
    "  No line is ␛[2Jlike it.",
    "  Nearest text, line 7:",
    "  file    a()",
    "  SEARCH  b()·",
    "  What it meant cannot be told.",
  ]);
});

test("of a long block it shows the lines around the first difference", () => {
  const lines = Array.from({ length: 40 }, (_, at) => `line ${at + 1}`);
  const read = { ...block, search: lines.toSpliced(20, 1).join("\n"), nearest: { line: 1, text: lines.join("\n") } };
  expect(describeBlock(read, 0, 1)).toMatch(
    /Nearest text, line 19:\n {2}file {4}line 19\n.*line 21\n.*SEARCH {2}line 19\n +line 20\n +line 22/s,
  );
});

test("it reaches every line that differs, however far apart they are", () => {
  const lines = Array.from({ length: 40 }, (_, at) => `line ${at + 1}`);
  const search = lines.with(0, " line 1").with(29, "line thirty").join("\n");
  const text = describeBlock({ ...block, search, nearest: { line: 1, text: lines.join("\n") } }, 0, 1);
  expect(text).toMatch(/line 3\n +…\n +line 28\n +line 29\n +line 30\n.*SEARCH.*line thirty/s);
  expect(text).not.toContain("line 15");
});

test("an ambiguous block is given with the line of each match", () => {
  const ambiguous = { ...block, match: "ambiguous", causes: ["ambiguous"], matchLines: [4, 19, 52] };
  expect(describeBlock(ambiguous, 0, 1)).toBe("src/money.js, block 1 of 1: matches at lines 4, 19, 52 (ambiguous).");
});
