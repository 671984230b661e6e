import { expect, test } from "vitest";
import { judge } from "../../src/score/judge.js";
import { type JudgedRound, judgeRound } from "../../src/score/round.js";
import { block, contextOf, lines, swap } from "../edit/support.js";

const START = lines("function area(side) {", "  return 0;", "}", "", "function around(side) {", "  return -1;", "}");

/** Each round is a reply, and the file as it then was on disk. `passed` counts the checks that a text passes, of two. */
async function verdictOf(passed: (text: string) => number, ...played: [string, string][]) {
  const rounds: JudgedRound[] = [];
  let files = { "a.js": START };
  for (const [reply, text] of played) {
    const earlier = rounds.map(({ context }) => context.files);
    rounds.push(await judgeRound(contextOf(files, reply, { earlier }), { "a.js": text }));
    files = { "a.js": text };
  }
  const test = async (changed) => {
    const count = passed(changed["a.js"] ?? START);
    return { passes: count === 2, checks: { passed: count, total: 2 } };
  };
  return (await judge({ rounds, final: files, test })).verdict;
}

const AREA = ["  return 0;\n", "  return side * side;\n"] as const;
const AROUND = ["  return -1;\n", "  return 4 * side;\n"] as const;

test("wrong code that was written with other indentation has landed, unless the tests notice", async () => {
  const played: [string, string] = [block("a.js", ...AREA), swap(START, AREA[0], `  ${AREA[1]}`)];
  expect(await verdictOf(() => 1, played)).toBe("logic");
  expect(await verdictOf((text) => (text.includes("    return") ? 0 : 1), played)).toBe("both");
});

test("an edit that changes only indentation can be lost", async () => {
  expect(await verdictOf(() => 1, [block("a.js", AREA[0], `  ${AREA[0]}`), START])).toBe("both");
});

test("a draft that Aider applied does not make a repeated answer right", async () => {
  const header = ["function area(side) {\n", "function area(side = 1) {\n"] as const;
  const reply = `<think>\n${block("a.js", ...AROUND)}</think>\n${block("a.js", ...AREA)}${block("a.js", ...header)}`;
  const onDisk = swap(START, ...AROUND, ...AREA);
  const passed = (text: string) => (text === swap(onDisk, ...header) ? 2 : 0);
  expect(await verdictOf(passed, [reply, onDisk], [reply, onDisk])).toBe("both");
});

test("right code that was on disk, beside a junk file, was not lost", async () => {
  const right = swap(START, ...AREA);
  const broken = swap(right, "side * side", "side + side");
  const first = contextOf({ "a.js": START }, block("a.js", ...AREA));
  const second = contextOf({ "a.js": right }, block("a.js", AREA[1], "  return side + side;\n"));
  const junk = { "a.js (updated)": right };
  const rounds = [await judgeRound(first, { "a.js": right, ...junk }), await judgeRound(second, { "a.js": broken })];
  const test = async (files) => ({ passes: files["a.js"] === right, checks: { passed: 0, total: 1 } });
  expect((await judge({ rounds, final: { "a.js": broken, ...junk }, test })).verdict).toBe("logic");
});

test("a syntax error is held against the model only where its lost block could be taken literally", async () => {
  const broken = "  return side * (side;\n";
  expect(await verdictOf(() => 0, [block("a.js", AREA[0], broken), START])).toBe("both");
  expect(await verdictOf(() => 0, [block("a.js", "  return 0; \n", broken), START])).toBe("undetermined");
});

test("a first line that only names the file is no lost edit", async () => {
  const wrong = swap(START, ...AREA);
  const round = await judgeRound(
    contextOf({ "a.js": START }, `\`\`\`js\n// a.js\n${wrong}\`\`\`\n`, { format: "whole" }),
    {
      "a.js": wrong,
    },
  );
  const test = async () => ({ passes: false, checks: { passed: 0, total: 1 } });
  expect((await judge({ rounds: [round], final: { "a.js": wrong }, test })).verdict).toBe("logic");
});

test("a retry that quotes Aider's damage may mean all that it leaves there", async () => {
  const damaged = swap(START, AREA[0], "  return side;\n", AROUND[0], "  return side + 4;\n");
  const retry = block("a.js", "  return side + 4;\n", "  return side + 5;\n");
  const played: [string, string][] = [
    [block("a.js", ...AREA), damaged],
    [retry, swap(damaged, "+ 4", "+ 5")],
  ];
  expect(await verdictOf(() => 1, ...played)).toBe("undetermined");
});

test("a right insertion that is repeated, and so written twice, was lost", async () => {
  const header = "function area(side) {\n";
  const reply = block("a.js", header, `let calls = 0;\n${header}`);
  const once = `let calls = 0;\n${START}`;
  const passed = (text: string) => (text === once ? 2 : 0);
  expect(await verdictOf(passed, [reply, once], [reply, `let calls = 0;\n${once}`])).toBe("format");
});

test("a second definition of a name is held against the model only where its lost block could be taken literally", async () => {
  const again = "  return 1;\n}\n\nfunction around() {\n  return 2;\n";
  expect(await verdictOf(() => 0, [block("a.js", AREA[0], again), START])).toBe("both");
  expect(await verdictOf(() => 0, [block("a.js", "  return 0; \n", again), START])).toBe("undetermined");
});
