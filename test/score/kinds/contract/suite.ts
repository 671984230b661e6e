import { Executor } from "../../../../src/exec/executor.js";
import { UNCONFINED } from "../../../../src/exec/sandbox/sandbox.js";
import { findScenarios } from "../../../../src/scenario/find.js";
import { loadScenario } from "../../../../src/scenario/load.js";
import { memoryBlobs } from "../../../../src/schema/blobs.js";
import { applyChanges, treeText, withText } from "../../../../src/schema/tree.js";

const blobs = memoryBlobs();
const executor = new Executor(UNCONFINED, blobs);

/** A bundled scenario of the suite, with its reference as text and a way to make an answer of any files. */
export async function contractScenario(name: string) {
  const [location] = findScenarios([`contracts/${name}`]);
  const scenario = await loadScenario(location, blobs);
  return {
    tools: { scenario, executor, blobs },
    solved: applyChanges(scenario.files, scenario.reference),
    reference: treeText(scenario.reference, blobs),
    answer: (files: Record<string, string>) => withText(scenario.files, files, blobs),
  };
}
