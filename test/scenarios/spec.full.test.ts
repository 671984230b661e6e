import { expect, test } from "vitest";
import { Executor } from "../../src/exec/executor.js";
import { runTests } from "../../src/exec/runners/run-tests.js";
import { UNCONFINED } from "../../src/exec/sandbox/sandbox.js";
import { findScenarios } from "../../src/scenario/find.js";
import { loadScenario } from "../../src/scenario/load.js";
import { blobText, memoryBlobs } from "../../src/schema/blobs.js";
import { applyChanges } from "../../src/schema/tree.js";

const blobs = memoryBlobs();
const executor = new Executor(UNCONFINED, blobs);
const suite = await Promise.all(findScenarios(["spec"]).map((location) => loadScenario(location, blobs)));

function documentOf(scenario, prompt) {
  return blobText(blobs, scenario.prompts.find(({ name }) => name === prompt).documents["spec.md"].blob);
}

const words = (text) => text.replace(/\s+/g, " ").trim();

test.each(suite)("$name says the same in long-prose as in spec, word for word", (scenario) => {
  const asProse = documentOf(scenario, "spec")
    .replace(/^(# .*|## Contract|## Edge cases|\| Name .*|\|---.*)$/gm, "")
    .replace("## Out of scope", "Some things are out of scope.")
    .replace("## Acceptance criteria", "These are the acceptance criteria.")
    .replace(/^\| (.*) \| (.*) \| (.*) \|$/gm, "$1, of type $2, is $3.")
    .replace(/^- /gm, "");
  expect(words(asProse)).toBe(words(documentOf(scenario, "long-prose")));
  expect(words(asProse).startsWith(words(documentOf(scenario, "short-prose")))).toBe(true);
});

test.each(suite)(
  "code written from the one sentence of $name passes every happy check, and fails edge checks",
  async (scenario) => {
    const files = applyChanges(scenario.files, scenario.bugs["happy-path-only"]);
    const { checks } = await runTests(executor, scenario, applyChanges(files, scenario.tests));
    const results = (tag) => checks.filter(({ tags }) => tags.includes(tag)).map(({ passed }) => passed);
    expect(results("happy")).toEqual(Array(12).fill(true));
    expect(results("edge").filter((passed) => !passed).length).toBeGreaterThanOrEqual(10);
  },
);
