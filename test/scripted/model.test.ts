import { describe, expect, test } from "vitest";
import { stockArm, stockModel } from "../../src/plan/plan.js";
import { blobText } from "../../src/schema/blobs.js";
import type { RequestContext } from "../../src/schema/request-context.js";
import type { Scenario } from "../../src/schema/scenario.js";
import { type Tree, treeText, withText } from "../../src/schema/tree.js";
import { scriptedReply } from "../../src/scripted/model.js";
import { writeScenario } from "../../src/store/scenarios.js";
import { blobs, edits, scenarios } from "./bundled.js";

type Asked = Partial<RequestContext> & { model?: string; seed?: number; prompt?: string };

function ask(scenario: Scenario, { model = "careful", seed = 1, prompt, ...request }: Asked = {}): string {
  const { name, steps } = scenario.prompts.find((each) => each.name === prompt) ?? scenario.prompts[0];
  const job = {
    id: "x",
    scenario: writeScenario(scenario, blobs),
    model: stockModel(`scripted/${model}`),
    arm: stockArm("raw"),
    prompt: name,
    sample: 1,
    seed,
    testLoop: false,
    tries: 1,
  };
  const editable = steps[(request.step ?? 1) - 1].edit;
  const start: RequestContext = {
    try: 1,
    step: 1,
    round: 0,
    role: "coder",
    format: "diff",
    files: scenario.files,
    editable,
  };
  return scriptedReply(job, scenario, blobs, { ...start, ...request }).text;
}

function shown(tree: Tree): Record<string, string> {
  const plain = (text: string) =>
    text
      .replace(/^\uFEFF/, "")
      .replaceAll("\r\n", "\n")
      .replace(/(?<=[^\n])$/, "\n");
  return Object.fromEntries(Object.entries(treeText(tree, blobs)).map(([path, text]) => [path, plain(text)]));
}

/** The strictest reading of the format: every SEARCH is whole lines that stand once in the file. */
function applyStrictly(reply: string, scenario: Scenario): Record<string, string> | undefined {
  const files = shown(scenario.files);
  const blocks = /^([^\n]+)\n[`<][^\n]+\n<{7} SEARCH\n(.*?)^={7}\n(.*?)^>{7} REPLACE$/gms;
  for (const [, path, search, replace] of reply.matchAll(blocks)) {
    const parts = search ? `\n${files[path]}`.split(`\n${search}`) : ["", files[path] ?? ""];
    if (parts.length !== 2) return undefined;
    files[path] = parts.join(`\n${replace}`).slice(1);
  }
  return files;
}

const solved = (scenario: Scenario, bug: Tree = {}) => ({ ...scenario.files, ...scenario.reference, ...bug });
const ofKind = (kind: string) => scenarios.filter((scenario) => scenario.kind === kind)[0];
const seeds = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

describe("careful", () => {
  test("writes blocks that each match once and together give the reference, in every bundled edit scenario", () => {
    expect(edits.length).toBeGreaterThan(5);
    for (const scenario of edits) {
      for (const seed of seeds(4)) {
        expect(applyStrictly(ask(scenario, { seed }), scenario), scenario.name).toEqual(shown(solved(scenario)));
      }
    }
  });

  test("lists whole files when asked for them", () => {
    for (const scenario of edits) {
      const reply = ask(scenario, { format: "whole" });
      for (const text of Object.values(shown(scenario.reference))) expect(reply).toContain(`\n${text}`);
    }
  });

  test("takes a longer fence where a file in the chat has a line that starts with backticks", () => {
    const documents = withText({}, { "spec.md": "Example:\n```js\nf()\n```\n" }, blobs);
    const scenario = { ...edits[0], prompts: [{ ...edits[0].prompts[0], documents }] };
    expect(ask(scenario)).toMatch(/^`{4}\w+\n<{7} SEARCH$/m);
  });

  test("says in prose that nothing is left to change", () => {
    expect(ask(edits[0], { files: solved(edits[0]), round: 1 })).toMatch(/^[^`<]*nothing needs to change\.\n$/);
  });

  test("plans in prose as an architect", () => {
    const plan = ask(edits[0], { role: "architect" });
    expect(plan).toContain(edits[0].prompts[0].steps[0].edit[0]);
    expect(plan).not.toMatch(/```|SEARCH/);
  });

  test("answers with the bare file where the raw arm asks for one", () => {
    const table = ofKind("table");
    expect(ask(table, { format: "raw" })).toBe(blobText(blobs, table.reference[table.answerFile ?? ""].blob));
  });

  test("sends each step its own files, and none that belongs to another prompt", () => {
    const paths = (asked: Asked) =>
      [...ask(ofKind("contract"), asked).matchAll(/^(.+)\n.+\n<{7} SEARCH$/gm)].map(([, path]) => path);
    expect(paths({ prompt: "plan-first" })).toEqual(["RULES.md"]);
    expect(new Set(paths({ prompt: "plan-first", step: 2 }))).toEqual(
      new Set(["src/system.ts", "test/system.test.ts"]),
    );
  });
});

describe("sloppy", () => {
  const scenario = edits[0];
  const draws = seeds(200).map((seed) => {
    const [first, retry] = [0, 1].map((round) =>
      applyStrictly(ask(scenario, { model: "sloppy", seed, round }), scenario),
    );
    return { seed, first: solutionIn(first), retry: solutionIn(retry) };
  });

  function solutionIn(files: Record<string, string> | undefined): string | undefined {
    const solutions = Object.entries({ reference: {}, ...scenario.bugs });
    const equal = (tree: Tree) => JSON.stringify(shown(tree)) === JSON.stringify(files);
    return solutions.find(([, bug]) => equal(solved(scenario, bug)))?.[0];
  }

  test("gives the same reply to the same question", () => {
    expect(ask(scenario, { model: "sloppy", seed: 7 })).toBe(ask(scenario, { model: "sloppy", seed: 7 }));
  });

  test("spoils about half of its replies, and plants a bug in about a quarter", () => {
    const clean = draws.filter(({ first }) => first);
    expect(clean.length / draws.length).toBeGreaterThan(0.35);
    expect(clean.length / draws.length).toBeLessThan(0.65);
    const buggy = clean.filter(({ first }) => first !== "reference");
    expect(buggy.length / clean.length).toBeGreaterThan(0.12);
    expect(buggy.length / clean.length).toBeLessThan(0.38);
  });

  test("sends the raw arm the solution that it sends Aider", () => {
    for (const { seed, first } of draws.filter((draw) => draw.first).slice(0, 40)) {
      const solution = Object.values(shown({ ...scenario.reference, ...scenario.bugs[first ?? ""] })).join();
      const listed = [
        ...ask(scenario, { model: "sloppy", seed, format: "raw" }).matchAll(/^`{3,}\w+\n(.*?)^`{3,}$/gms),
      ];
      expect(listed.length).toBeGreaterThan(0);
      for (const paragraph of listed.flatMap(([, text]) => text.split("\n\n")))
        expect(solution).toContain(paragraph.trim());
    }
  });

  test("sometimes mends a fault on a retry, and sometimes repeats it", () => {
    const mended = draws.filter(({ first }) => !first).map(({ retry }) => retry !== undefined);
    expect(new Set(mended)).toEqual(new Set([true, false]));
  });
});
