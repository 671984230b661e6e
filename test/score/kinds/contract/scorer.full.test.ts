import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { contractScorer } from "../../../../src/score/kinds/contract/scorer.js";
import { contractScenario } from "./suite.js";

const EXPLICIT = "rules made explicit (described)";
const CAUGHT = "bugs caught by own tests";
const NOTHING = { "traps handled": 0, "stated rules enforced": 0, [CAUGHT]: 0, [EXPLICIT]: 0 };

describe.each([
  ["bank", 10, "createBank"],
  ["library", 12, "createLibrary"],
  ["auction", 14, "createAuctionHouse"],
])("%s", async (name, traps, factory) => {
  const { tools, solved, answer } = await contractScenario(name);

  test("the reference scores in full", async () => {
    const { checks, scores, lists } = await contractScorer.evaluate(solved, tools, true);
    expect(checks.filter((check) => !check.passed)).toEqual([]);
    expect(checks.filter((check) => check.tags.includes("trap"))).toHaveLength(traps);
    expect(scores).toMatchObject({ "traps handled": 1, "stated rules enforced": 1, [CAUGHT]: 1 });
    expect(lists).toEqual({ "traps missed": [], "surviving bugs": [] });
  });

  test("code can keep every stated rule and still fall into every trap", async () => {
    const code = readFileSync(new URL(`fixtures/${name}.ts`, import.meta.url), "utf8");
    const { checks } = await contractScorer.evaluate(answer({ "src/system.ts": code }), tools, false);
    expect(checks.filter((check) => check.passed !== check.tags.includes("stated"))).toEqual([]);
  });

  test("a system that does nothing passes no trap by leaving its state alone", async () => {
    const code = `export const ${factory} = () => new Proxy({}, { get: () => () => ({ state: "", length: 0 }) });`;
    const { scores } = await contractScorer.evaluate(answer({ "src/system.ts": code }), tools, false);
    expect(scores).toEqual({ "traps handled": 0, "stated rules enforced": 0 });
  });

  test("the prompts read the same documents", () => {
    const [first, ...others] = tools.scenario.prompts;
    expect(tools.scenario.prompts.map((prompt) => prompt.name)).toEqual(["direct", "plan-first", "contract-first"]);
    for (const other of others) expect(other.documents).toEqual(first.documents);
  });
});

const { tools, reference, answer } = await contractScenario("bank");
const grade = (files: Record<string, string>) => contractScorer.evaluate(answer(files), tools, true);
const CODE = { "src/system.ts": reference["src/system.ts"] };

test("files of comments that hold all the right words score nothing", async () => {
  const commented = (path: string, mark: string) => ({ [path]: reference[path].replace(/^/gm, `${mark} `) });
  const { scores, checks } = await grade({
    ...commented("src/system.ts", "//"),
    ...commented("test/system.test.ts", "//"),
    ...commented("contract.vdmsl", "--"),
    ...commented("obligations.smt2", ";"),
    "RULES.md": reference["RULES.md"],
  });
  expect(scores).toEqual(NOTHING);
  expect(checks).toHaveLength(18);
});

test("no answer at all scores nothing", async () => {
  expect((await grade({})).scores).toEqual(NOTHING);
});

test("another class of error costs the stated rules that ask for a Refusal, and no trap", async () => {
  const code = CODE["src/system.ts"].replace("new Refusal", "new RangeError");
  const { scores } = await contractScorer.evaluate(answer({ "src/system.ts": code }), tools, false);
  expect(scores).toEqual({ "traps handled": 1, "stated rules enforced": 4 / 8 });
});

describe("the answer's own tests", () => {
  const PRELUDE = `
    import assert from "node:assert/strict";
    import { describe, test } from "node:test";
    import { createBank } from "../src/system.ts";
    const opened = () => { const bank = createBank({ now: () => 0 }); bank.open("a", 99); return bank; };
  `;
  const OVERDRAFT = 'test("overdraft", () => assert.throws(() => opened().withdraw("a", 1)));';
  async function caught(tests: string, files: Record<string, string> = CODE) {
    const { lists } = await grade({ ...files, "test/system.test.ts": PRELUDE + tests });
    return Object.keys(tools.scenario.bugs).filter((bug) => !lists["surviving bugs"].includes(bug));
  }

  test("a test that fails on the reference catches nothing, and does not spoil the others", async () => {
    expect(await caught(`describe("bank", () => { test("wrong", () => assert.fail()); ${OVERDRAFT} });`)).toEqual([
      "overdraft",
    ]);
  });

  test("they are graded apart from the answer's code, and may use a file of their own", async () => {
    const files = { "src/system.ts": "not even TypeScript", "test/shared.ts": "export {};" };
    expect(await caught(`import "./shared.ts"; ${OVERDRAFT}`, files)).toEqual(["overdraft"]);
  });

  test("a test that passes whatever happens catches nothing", async () => {
    expect(await caught('test("runs", () => { try { opened().withdraw("a", 1); } catch {} });')).toEqual([]);
  });

  test("a test whose name changes from run to run catches nothing", async () => {
    expect(await caught("test(String(Math.random()), () => {});")).toEqual([]);
  });
});

describe("rules made explicit", () => {
  const explicit = async (files: Record<string, string>) => (await grade(files)).scores[EXPLICIT];

  test("each clause counts that VDMJ accepts, and none of a file that it rejects", async () => {
    const contract = reference["contract.vdmsl"];
    expect(await explicit({ "contract.vdmsl": contract })).toBe(7);
    expect(await explicit({ "contract.vdmsl": contract.replace("a.spent <= a.limit", "a.spent <= true") })).toBe(0);
  });

  test("a runtime check counts only if it fires", async () => {
    const withCheck = (condition: string) => ({
      "src/system.ts": CODE["src/system.ts"].replace("deposit(id, amount) {", `$& requires(${condition}, "extra");`),
    });
    const plain = await explicit(CODE);
    expect(plain).toBeGreaterThan(0);
    expect(await explicit(withCheck("amount !== 123456"))).toBe(plain);
    expect(await explicit(withCheck("amount !== -50"))).toBe(plain + 1);
  });
});

describe("validation", () => {
  const problems = (changes: object) =>
    contractScorer.validate?.({ ...tools, scenario: { ...tools.scenario, ...changes } });

  test("the bundled scenario has no problem", async () => {
    expect(await problems({})).toEqual([]);
  });

  test("a planted bug that the reference's own tests miss is named", async () => {
    expect(await problems({ bugs: { harmless: {} } })).toEqual([
      "the reference's own tests (test/system.test.ts) miss the planted bug harmless.",
    ]);
  });

  test("missing options come with an example", async () => {
    await expect(problems({ options: {} })).rejects.toThrow(/^options\.tests: .*Write, for example/);
  });
});
