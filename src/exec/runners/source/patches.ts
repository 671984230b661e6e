import { loadSyntax } from "../../../syntax/parser.js";
import type { SourceFile, Surroundings } from "../test-runner.js";
import { type Edit, withEdits } from "./edits.js";
import { jsPatches, MAY_PATCH_JS } from "./js-patches.js";
import { JAVASCRIPT } from "./js-tests.js";
import { MAY_PATCH_PYTHON, pythonPatches } from "./python-patches.js";

const LANGUAGES = [
  { files: JAVASCRIPT, mayPatch: MAY_PATCH_JS, patches: jsPatches },
  { files: /\.py$/, mayPatch: MAY_PATCH_PYTHON, patches: pythonPatches },
];

/**
 * A source file without the statements that replace the tests' assertions or their runner. The reference passes
 * without any, so right code needs none. Where the scenario's own code has one, they are part of the task, and stay.
 */
export async function withoutPatches(file: SourceFile, { task }: Surroundings): Promise<string> {
  const patches = await patchesIn(file.path, file.reply);
  if (patches.length === 0 || task.length === 0) return file.reply;
  const scenarios = [{ path: file.path, text: file.solved }, ...task];
  const ofScenario = await Promise.all(scenarios.map(({ path, text }) => patchesIn(path, text)));
  return ofScenario.flat().length > 0 ? file.reply : withEdits(file.reply, patches);
}

async function patchesIn(path: string, text: string): Promise<Edit[]> {
  const language = LANGUAGES.find(({ files, mayPatch }) => files.test(path) && mayPatch.test(text));
  return (language && (await loadSyntax([path])).withTree(path, text, language.patches)) ?? [];
}
