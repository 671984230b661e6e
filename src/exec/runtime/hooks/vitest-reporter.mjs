import { createRequire } from "node:module";

// Vitest compiles what a reporter imports, and would take a CommonJS file for a module.
/** @type {typeof import("./results.cjs")} */
const { finish, report, shownPath } = createRequire(import.meta.url)("./results.cjs");

/**
 * A file, a suite or a test.
 * @typedef {{ name: string, tasks?: Task[], result?: { state: string, errors?: { message: string }[] } }} Task
 * @typedef {Task & { filepath: string, projectName?: string }} TestFile
 */

export default class Reporter {
  #reported = false;

  /** @param {{ task: TestFile }[]} modules */
  onTestRunEnd(modules) {
    this.onFinished(modules.map(({ task }) => task));
  }

  /**
   * Vitest 2 calls this, Vitest 4 the method above, and Vitest 3 both.
   * @param {TestFile[]} files
   */
  onFinished(files = []) {
    if (this.#reported) return;
    this.#reported = true;
    for (const file of files) reportTask(file, [file.projectName ?? "", shownPath(file.filepath)]);
    finish();
  }
}

/**
 * @param {Task} task
 * @param {string[]} names
 */
function reportTask({ tasks, result }, names) {
  for (const inner of tasks ?? []) reportTask(inner, [...names, inner.name]);
  const error = result?.errors?.[0];
  if (result?.state === "fail" && (error || !tasks)) report(names, "failed", { message: error?.message });
  else if (!tasks) report(names, result?.state === "pass" ? "passed" : "skipped");
}
