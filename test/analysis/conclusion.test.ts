import { expect, test } from "vitest";
import { buildReport } from "../../src/analysis/report.js";
import { textReport } from "../../src/render/terminal/text.js";
import { type Plan, syntheticRun } from "./synthetic.js";

const reportOn = (plan: Plan) => buildReport(syntheticRun(plan), {}, "night");
const conclusionOn = (plan: Plan) => reportOn(plan).conclusions[0];

/** diff loses the first scenarios, and whole passes all. */
const diffLoses = (lost: number, scenarios: number): Plan => ({
  scenarios,
  arms: ["aider:diff", "aider:whole"],
  result: ({ arm, scenario }) => (arm === "aider:diff" && scenario < lost ? "format" : "pass"),
});

test("a format is named once the data supports it", () => {
  expect(conclusionOn(diffLoses(6, 6))).toMatchObject({
    sentence: "Use the whole format: it passed 100 points more than diff (p = 0.031).",
    command: "aider --model openai/m --edit-format whole",
    editFormat: "whole",
    settings: "- name: openai/m\n  edit_format: whole",
  });
});

test("an open lead comes with the scenarios that would settle it, and the command that runs as many", () => {
  expect(conclusionOn({ ...diffLoses(4, 10), suite: "edits" })).toMatchObject({
    sentence: "whole leads diff by 40 points, which may be chance. About 20 scenarios would settle it.",
    command: expect.stringMatching(/^patchbench run edits --limit 20 -m openai\/m --arm aider:whole,aider:diff --/),
    leader: "whole",
    scenariosNeeded: 20,
    editFormat: null,
  });
});

test("the command asks the model as the run did, and the sentence names what no flag can bring back", () => {
  const models = [
    { name: "openai/m", id: "openai/m", temperature: null, context: 8192, sendsSeed: true, params: { top_p: 0.9 } },
  ];
  const run = syntheticRun({
    ...diffLoses(4, 10),
    samples: 2,
    manifest: { models, seed: 7, tries: 2, testLoop: true },
  });
  const [plain] = buildReport(run).conclusions;
  expect(plain.command).toContain(
    "--samples 2 --temperature none --context 8192 --seed 7 --tries 2 --model-param top_p=0.9 --test-loop",
  );
  expect(plain.sentence).not.toContain("--read");
  for (const arm of run.manifest.arms) arm.args = ["--map-tokens=0"];
  expect(buildReport(run).conclusions[0].sentence).toContain("Add the --read files and Aider settings");
});

test("a command that takes a run's scenarios takes as many samples", () => {
  const result = () => ({ verdict: "format", cause: "elision" });
  const { conclusions, remedies } = reportOn({ scenarios: 3, samples: 3, result });
  for (const { command } of [conclusions[0], remedies[0]]) expect(command).toContain("--from night --samples 3");
});

test("it says so where the suite has too few scenarios, or cannot be found", () => {
  expect(conclusionOn({ ...diffLoses(1, 10), suite: "edits" }).sentence).toMatch(
    /; the suite edits has \d+ to start with\.$/,
  );
  expect(conclusionOn(diffLoses(1, 10)).command).toContain("run ./scenarios -m");
});

test("five scenarios name no format, however many samples and prompts they have", () => {
  expect(conclusionOn({ ...diffLoses(5, 5), samples: 4, prompts: ["a", "b"] })).toMatchObject({
    leader: "whole",
    settings: null,
  });
});

test("formats that are level have no leader", () => {
  expect(conclusionOn(diffLoses(0, 8))).toMatchObject({ leader: null, sentence: expect.stringContaining("equally") });
});

test("a lead that rests on errors is none", () => {
  const result = ({ arm, scenario }) => (arm === "aider:diff" && scenario > 2 ? "error" : "pass");
  expect(conclusionOn({ ...diffLoses(0, 12), result })).toMatchObject({
    sentence: expect.stringContaining("9 trials in error could tip the result"),
    command: "patchbench run --resume --out night",
    editFormat: null,
  });
});

test("selected scenarios name no format, and nor does an arm that changes more than the format", () => {
  expect(conclusionOn({ ...diffLoses(8, 8), manifest: { selection: "format in old" } }).leader).toBeNull();
  const arms = ["aider:diff", "aider:architect", "aider:whole+repair", "mine"];
  expect(conclusionOn({ ...diffLoses(8, 8), arms }).leader).toBeNull();
  const run = syntheticRun(diffLoses(8, 8));
  run.manifest.arms[1].args = ["--map-tokens=0"];
  expect(buildReport(run).conclusions[0].leader).toBeNull();
});

test("with one format, it says what that lost before retries and after, and how to try another", () => {
  const results = ["format", { verdict: "pass", first: "format" }, "pass"];
  expect(conclusionOn({ scenarios: 3, result: ({ scenario }) => results[scenario] })).toMatchObject({
    sentence: expect.stringContaining("passed 2 of 3 trials, and lost right code in 2 before retries and 1 after"),
    command: "patchbench run --from night -m openai/m --arm aider:diff,aider:whole",
  });
});

test.each([
  ["no-edit", "it gave no edit", /no edit/],
  [
    { verdict: "undetermined", cause: "not-in-file" },
    "it edited code that is not in the file",
    /edited code not in the file/,
  ],
  ["truncated", "was cut off", /cut off/],
])("where most trials end in %j, the sentence and a column say so", (result, said, column) => {
  for (const passes of [0, 2]) {
    const report = reportOn({ scenarios: 10, result: ({ scenario }) => (scenario < passes ? "pass" : result) });
    expect(report.conclusions[0].sentence).toMatch(new RegExp(`^In ${10 - passes} of 10 trials .*${said}\\.`));
    const [table] = textReport(report, { width: 200 }).match(/trials +passed.*?\n\n/s) ?? [];
    expect(table).toMatch(new RegExp(`aider:diff +10 +${passes} +0 +0 +${10 - passes} `));
    expect(table).toMatch(column);
  }
});

test("an arm that gave no edit is not hidden by one that did", () => {
  const result = ({ arm }) => (arm === "aider:diff" ? "no-edit" : "pass");
  expect(conclusionOn({ ...diffLoses(0, 10), result }).sentence).toMatch(
    /^In 10 of 10 trials in aider:diff it gave no edit\. Use the whole format/,
  );
});
