import { TEST_RUNNERS } from "./runners.js";

/** Installed packages, and the settings that decide how a package manager runs a script. */
const PACKAGE_MANAGERS = /(^|\/)(node_modules\/|\.?venv\/|\.yarn\/|(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs)$)/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|__snapshots__|testdata)\//;

/** Whether a file configures a test runner, or could take its place. */
export function isRunnerConfig(path: string): boolean {
  return PACKAGE_MANAGERS.test(path) || TEST_RUNNERS.some((runner) => runner.configFiles?.test(path));
}

/** Whether a runner could take the file for a test, or it lies among the tests. */
export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_RUNNERS.some((runner) => runner.testFiles.test(path));
}
