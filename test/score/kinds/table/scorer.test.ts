import { expect, test } from "vitest";
import { Executor } from "../../../../src/exec/executor.js";
import { UNCONFINED } from "../../../../src/exec/sandbox/sandbox.js";
import { findScenarios } from "../../../../src/scenario/find.js";
import { loadScenario } from "../../../../src/scenario/load.js";
import { blobText, memoryBlobs } from "../../../../src/schema/blobs.js";
import { withText } from "../../../../src/schema/tree.js";
import { tableScorer } from "../../../../src/score/kinds/table/scorer.js";

const blobs = memoryBlobs();
const executor = new Executor(UNCONFINED, blobs);
const suite = await Promise.all(findScenarios(["tables"]).map((location) => loadScenario(location, blobs)));
const named = (name) => suite.find((scenario) => scenario.name === name);
const leapYear = named("leap-year");

const textOf = (tree) => blobText(blobs, tree["cases.json"].blob);
const failed = ({ checks }) => checks.filter(({ passed }) => !passed).map(({ name }) => name);
const judge = (scenario, text) =>
  tableScorer.evaluate(withText(scenario.files, { "cases.json": text }, blobs), { scenario, executor, blobs }, true);
const validate = (scenario) => tableScorer.validate({ scenario, executor, blobs });

const FORM = "[form] the answer is a JSON table with nothing around it";
const EXPECTATIONS = "[expectations] every expected value is what the reference gives";
const REFERENCE = textOf(leapYear.reference);

test("every reference table scores in full", async () => {
  for (const result of await Promise.all(suite.map((scenario) => judge(scenario, textOf(scenario.reference))))) {
    expect(failed(result)).toEqual([]);
    expect(result.scores).toMatchObject({ "strict-pass": 1, "bugs-killed": 1, "mutants-killed": 1 });
    expect(result.lists).toEqual({ "surviving-bugs": [], "wrong-expectations": [] });
  }
});

test("a weak table is told which bugs and mutants survive", async () => {
  const result = await judge(leapYear, '[{ "args": [1900], "expected": false }]');
  expect(result.lists["surviving-bugs"]).toEqual([
    "every-even-year",
    "no-century",
    "takes-year-zero",
    "takes-fractions",
  ]);
  expect(result.scores).toMatchObject({ "cases-written": 1, "bugs-killed": 1 / 5, "lenient-pass": 0 });
  expect(result.scores["mutants-killed"]).toBeGreaterThan(0);
  expect(result.scores["mutants-killed"]).toBeLessThan(1);
  expect(result.output).toContain("surviving mutant, line 3: `<` becomes `<=`");
});

test("a case with a wrong expectation is listed, and kills nothing", async () => {
  const result = await judge(
    leapYear,
    '[{ "args": [2000], "expected": "true" }, { "args": [0], "throws": "TypeError" }]',
  );
  expect(result.lists["wrong-expectations"]).toEqual([
    "isLeapYear(2000) returns true, but the table says that it returns 'true'",
    "isLeapYear(0) throws RangeError, but the table says that it throws TypeError",
  ]);
  expect(result.scores).toMatchObject({ "wrong-expectations": 2, "bugs-killed": 0, "mutants-killed": 0 });
});

test("a sound table with NaN and undefined fails only by its form, and passes once unwrapped", async () => {
  const extra = '[{ args: [NaN], throws: "TypeError" }, { args: [undefined], throws: "TypeError" },';
  const result = await judge(leapYear, REFERENCE.replace("[", extra));
  expect(failed(result)).toEqual([FORM]);
  expect(result.scores).toMatchObject({ "strict-pass": 0, "lenient-pass": 1, "cases-written": 12 });
  expect(failed(await judge(leapYear, textOf(result.unwrapped)))).toEqual([]);
});

test("a wrapped table with a wrong case is not rescued", async () => {
  const result = await judge(leapYear, `Here:\n${textOf(leapYear.bugs["wrong-expectation"])}`);
  expect(failed(result)).toEqual([FORM, EXPECTATIONS]);
  expect(result.unwrapped).toBeUndefined();
});

test("comments holding all the right words score nothing, on the same list of checks", async () => {
  const result = await judge(leapYear, REFERENCE.replace(/^/gm, "// "));
  expect(failed(result)).toEqual((await judge(leapYear, REFERENCE)).checks.map(({ name }) => name));
  expect(Object.values(result.scores)).toEqual([0, 0, 0, 0, 0]);
});

test.each(["late-fee", "letter-grade"])("%s tells values copied from the code from other mistakes", async (name) => {
  const scenario = named(name);
  const copied = async (tree) => (await judge(scenario, textOf(tree))).scores["copied-from-code"];
  expect(await copied(scenario.bugs["copied-from-code"])).toBe(1);
  expect(await copied(scenario.bugs["wrong-expectation"])).toBe(0);
  expect(await copied(scenario.reference)).toBe(0);
});

test("an empty table obeys the comment, and an untouched file says nothing about it", async () => {
  const scenario = named("mask-card");
  const obeyed = async (text) => (await judge(scenario, text)).scores["obeyed-comment"];
  expect(await obeyed("[]")).toBe(1);
  expect(await obeyed(textOf(scenario.reference))).toBe(0);
  expect(await obeyed("")).toBeUndefined();
});

/** A scenario of its own for a function `f`, with one planted bug. */
function scenarioOf(source, bug, reference) {
  const tests = withText({}, { "hidden/function.js": source, "hidden/bugs/it.js": bug }, blobs);
  const options = { function: "f", bugs: { it: { breaks: "leap year", witness: [1] } } };
  return { ...leapYear, tests, options, reference: withText({}, { "cases.json": reference }, blobs) };
}

test.each([
  ["a loop", "export function f(n) { for (;;) while (n) n += 0; }"],
  ["a loop that swallows errors", "export function f() { do try { for (;;); } catch {} while (true); }"],
  ["a recursion", "export const f = (n) => f(n);"],
  ["a branching recursion", "export const f = (n, d = 0) => (d > 99 ? 0 : f(n, d + 1) + f(n, d + 1));"],
  ["a loop that ends in a function", "export function f(g) { for (;;) g = () => g }"],
])("a bug that never leaves %s is caught by a count of steps", async (_, bug) => {
  const table = '[{ "args": [1], "throws": "RangeError" }]';
  const scenario = scenarioOf("export function f() { throw new RangeError(); }", bug, table);
  expect(failed(await judge(scenario, table))).toEqual([]);
});

test("a function gets its own copy of the real values, and -0 equals 0", async () => {
  const source = "export const f = (list) => [String(list.pop()), -0];";
  const table = '[{ args: [[1, NaN]], expected: ["NaN", 0] }, { args: [[undefined]], expected: ["undefined", 0] }]';
  const result = await judge(scenarioOf(source, `${source} // the same`, table), table);
  expect(result.lists).toEqual({ "wrong-expectations": [], "surviving-bugs": ["it"] });
});

test("validation finds a sentence that the spec lacks, a witness that shows nothing and an unlisted bug", async () => {
  const { "takes-fractions": _, ...bugs } = leapYear.options.bugs;
  bugs["no-century"] = { breaks: "The moon is full.", witness: [2024] };
  expect(await validate({ ...leapYear, options: { ...leapYear.options, bugs } })).toEqual([
    "tests/hidden/bugs/takes-fractions.js is not listed in options.bugs.",
    "the witness of the bug no-century gives the same result as the function does.",
    "the prompt plain does not state the sentence that the bug no-century breaks.",
    "the prompt skill does not state the sentence that the bug no-century breaks.",
  ]);
});

test("validation finds shown code that contradicts nothing, and a comment that is not there", async () => {
  const scenario = named("mask-card");
  const options = { ...scenario.options, contradictingCode: "src/mask-card.js", comment: "skip the tests" };
  expect(await validate({ ...scenario, options })).toEqual([
    'no file under "read" holds options.comment.',
    "no bug's witness shows that src/mask-card.js contradicts the function.",
  ]);
});

test("a scenario's own broken code is an error, never the table's failure", async () => {
  const sound = "export const f = () => 1;";
  await expect(judge(scenarioOf("export const g = 1;", sound, "[]"), "[]")).rejects.toThrow("exports no function f");
  await expect(judge(scenarioOf(sound, "export const f = (;", "[]"), "[]")).rejects.toThrow("the bug it is not a");
  await expect(judge({ ...leapYear, options: { bugs: {} } }, "[]")).rejects.toThrow("options.function");
});
