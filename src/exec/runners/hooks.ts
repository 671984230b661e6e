import type { Hook } from "./test-runner.js";

/** Where the hooks and the bundled runners write, in the working folder. */
export const RESULTS_FILE = ".patchbench.tap";

const FOLDER = "$PATCHBENCH_RUNTIME/hooks";

/** Python imports `sitecustomize` from this folder as it starts. */
export const PYTHON_HOOK: Hook = {
  variables: ["PYTHONPATH"],
  value: `${FOLDER}/python`,
  separator: ":",
  programs: ["python", "python3", "pytest"],
};

/** Has every Node process load this file first. */
export function nodeHook(file: string): Hook {
  const value = `--require \\"${FOLDER}/${file}\\"`;
  return { variables: ["NODE_OPTIONS"], value, separator: " ", programs: ["node"] };
}

/** A command that runs this file. Its words hold no space, wherever patchbench is installed. */
export function hookCommand(file: string): string {
  return `node -e require(process.env.PATCHBENCH_RUNTIME+\\\`/hooks/${file}\\\`) --`;
}
