import { languageOf } from "../../syntax/languages.js";
import { TEST_RUNNERS } from "./runners.js";

/** Installed packages, and the settings that decide how a package manager runs a script. */
const PACKAGE_MANAGERS = /(^|\/)(node_modules\/|\.?venv\/|\.yarn\/|(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs)$)/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|__snapshots__|testdata)\//;
const TEST_HELPER = /(^|\/)test(ing)?[-_]?(util|helper|support)s?[./]/i;
/** Source code in a folder of this name may be about something else. */
const DATA_FOLDER = /(^|\/)(fixtures|__fixtures__|golden|snapshots)\//;

/** How a test begins, in the languages whose runners can be pointed at files of any name. */
const TEST_DECLARATIONS: [files: RegExp, declaration: RegExp][] = [
  [/\.py$/, /^(async )?def test_|^class (Test[A-Z_]|\w+\(.*TestCase\))/m],
  [/\.[cm]?[jt]sx?$/, /^(describe|suite|it|test|tape)(\.\w+)?\(\s*["'`]/m],
];

/** Whether a file configures a test runner, or could take its place. */
export function isRunnerConfig(path: string): boolean {
  return PACKAGE_MANAGERS.test(path) || TEST_RUNNERS.some((runner) => runner.configFiles?.test(path));
}

/** Whether a runner could take the file for a test, or it lies among the tests. */
export function isTestPath(path: string): boolean {
  if (TEST_FOLDER.test(path) || TEST_HELPER.test(path)) return true;
  if (DATA_FOLDER.test(path) && !languageOf(path)) return true;
  return TEST_RUNNERS.some((runner) => runner.testFiles.test(path));
}

/** Whether a file holds tests, whatever it is named. */
export function declaresTests(path: string, text: string): boolean {
  return TEST_DECLARATIONS.some(([files, declaration]) => files.test(path) && declaration.test(text));
}
