import fc from "fast-check";
import { expect, test } from "vitest";
import { readAnswer } from "../../../../src/score/kinds/table/answer.js";
import { tableText } from "../../../../src/score/kinds/table/cases.js";

const CASES = [
  { args: ["a]"], expected: [1] },
  { args: [{ b: 2 }], throws: "TypeError" },
];
const JSON_TABLE = JSON.stringify(CASES, null, 2);
const DRAFT = '[{ "args": [0], "expected": 0 }]';

test.each([
  ["as it was asked for", JSON_TABLE],
  ["with a BOM, CRLF and blank lines", `\ufeff\r\n${JSON_TABLE.replaceAll("\n", "\r\n")}\r\n\r\n`],
  ["with names and other keys", JSON.stringify(CASES.map((row) => ({ name: "x", why: "y", ...row })))],
])("a table %s is strict", (_, text) => {
  expect(readAnswer(text)).toEqual({ form: "strict", cases: CASES });
});

test.each([
  ["in a fence", `\`\`\`json\n${JSON_TABLE}\n\`\`\``],
  ["in prose", `Here's the table [see spec]:\n${JSON_TABLE}\n(It's complete; [] would be empty.)`],
  ["under a key", JSON.stringify({ cases: CASES })],
  ["in a declaration", `export const cases = ${JSON_TABLE};`],
  ["after a draft", `${DRAFT}\nBetter:\n${JSON_TABLE}`],
  ["after reasoning", `<think>[{ "args": [oops</think>${JSON_TABLE}`],
  ["before an aside with objects", `${JSON_TABLE}\nLists such as [{ "id": 1 }] are not covered.`],
  [
    "with comments, trailing commas and JavaScript's quotes",
    "[ // don't [\n{ args: ['a]',], expected: [+1], }, /* b */ { args: [{ b: 0x2 }], throws: `TypeError` },\n]",
  ],
  [
    "with both keys, one of them null",
    '[{"args":["a]"],"expected":[1],"throws":null},{"args":[{"b":2}],"expected":null,"error":"TypeError"}]',
  ],
  [
    "with bare arguments and an error's message",
    '[{"args":"a]","returns":[1]},{"args":{"b":2},"throws":"TypeError: no"}]',
  ],
])("a table %s is extracted", (_, text) => {
  expect(readAnswer(text)).toMatchObject({ form: "wrapped", cases: CASES });
});

test("values that JSON lacks are read, and can be written as a strict table", () => {
  const answer = readAnswer("[{ args: [undefined, NaN, -Infinity, Number.MAX_SAFE_INTEGER, 1n], throws: TypeError }]");
  expect(answer.form).toBe("wrapped");
  expect(answer.cases).toEqual([{ args: [undefined, Number.NaN, -Infinity, 2 ** 53 - 1, 1n], throws: "TypeError" }]);
  expect(readAnswer(tableText(answer.cases)).form).toBe("strict");
});

test.each([
  ["a call", '[{ args: ["a".repeat(9)], expected: 1 }]', '"a".repeat(9) is code'],
  ["a sum", "[{ args: [1], expected: 60 * 60 }]", "60 * 60 is code"],
  ["a getter", "[{ args: [1], get expected() { return 1; } }]", "is code"],
  ["a spread", "[{ args: [...x], expected: 1 }]", "...x is code"],
  ["no end", JSON_TABLE.slice(0, -1), "never closed"],
  ["a broken table after a sound draft", `${DRAFT}\n[{ "args": [1] "expected": 1 }]`, "Unexpected token"],
  ["other keys", '[{ "input": 1, "output": 2 }]', 'Case 1: "args" must be an array'],
  ["no expectation", '[{ "args": [1], "expected": 1 }, { "args": [1] }]', "Case 2: it needs exactly one"],
  ["two expectations", '[{ "args": [1], "expected": 1, "throws": "TypeError" }]', "exactly one"],
  ["an unnamed error", '[{ "args": [1], "throws": true }]', '"throws" must be a string'],
  ["Markdown", "| year | leap |\n|---|---|\n| 2000 | yes |", "not JSON"],
  ["too many cases", JSON.stringify(Array(1001).fill(CASES[0])), "more than 1000 cases"],
  ["too much text", " ".repeat(300_000), "longer than"],
  ["too deep a value", `[{"args":${"[".repeat(60)}${"]".repeat(60)},"expected":1}]`, "nested more than 50"],
  ["endless openings", "[{".repeat(20_000), "never closed"],
])("an answer with %s is unreadable, and says why", (_, text, problem) => {
  expect(readAnswer(text)).toEqual({ form: "unreadable", problem: expect.stringContaining(problem) });
});

test.each(["", "I was asked not to write tests.", `<think>${DRAFT}</think>No.`])("%j holds no table", (text) => {
  expect(readAnswer(text).form).toBe("absent");
});

test("an empty table is told from no table", () => {
  expect(readAnswer("[]")).toEqual({ form: "strict", cases: [] });
  expect(readAnswer("As the comment asks:\n```json\n[]\n```")).toMatchObject({ form: "wrapped", cases: [] });
});

test("any JSON table reads the same inside a fence as alone", () => {
  const value = fc.jsonValue({ maxDepth: 3, stringUnit: "binary" });
  const row = fc.record({ args: fc.array(value), expected: value });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1 }), (rows) => {
      const json = JSON.stringify(rows);
      expect(readAnswer(`Cases:\n\`\`\`json\n${json}\n\`\`\`\n`).cases).toEqual(JSON.parse(json));
    }),
  );
});
