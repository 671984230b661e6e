import { UserError } from "../base/errors.js";
import type { Executor, Workspace } from "../exec/executor.js";
import { runTests, type TestRun } from "../exec/runners/run-tests.js";
import { TEST_RUNNERS } from "../exec/runners/runners.js";
import { errorLines } from "../exec/setup/error-lines.js";
import { SETUP_TIMEOUT } from "../scenario/load.js";
import { applyChanges, type Tree } from "../schema/tree.js";
import type { Commands } from "./commands/find-commands.js";

/** The flags of `scenarios new` that say how a scenario is tested. */
export interface TestOptions {
  test?: string;
  visible?: string;
  /** "" for none. */
  setup?: string;
  cwd?: string;
  report?: string;
  timeout?: number;
  memory?: number;
}

export type TestCommands = TestOptions & Commands;

/** There is no command that gives results test by test. */
export class NoTestResults extends UserError {}

/** Seconds. The first that leaves the passing run five times its length is taken. */
const TIMEOUTS = [30, 60, 120, 300, 900] as const;
const LONGEST_TIMEOUT = 900;
/** MiB. Real projects' test runners need more than the default for a scenario. */
const MEMORY = 4096;
const JUNIT_FILE = /(?:junit-?xml|junitfile|output-?file(?:\.junit)?|destination)[= ]["']?(?:\.\/)?([\w./-]+\.xml)/i;

/** The user's flags, and for the rest what was found in the project. */
export function chooseCommands(options: TestOptions, found: Commands | undefined): TestCommands {
  const test = options.test?.trim() || found?.test;
  if (!test) {
    throw new NoTestResults(
      'No way to run the tests was found in package.json, pyproject.toml, go.mod or Cargo.toml. Give the command: --test "make test"',
    );
  }
  const foundSetup = options.test && found?.setupIsForRunner ? undefined : found?.setup;
  return { ...options, test, setup: options.setup ?? foundSetup, cwd: options.cwd ?? found?.cwd };
}

export function describeCommands({ setup, test, cwd }: Commands): string {
  return [cwd && `Folder: ${cwd}`, `Setup: ${setup || "none"}`, `Tests: ${test}`].filter(Boolean).join("\n");
}

/** Runs the tests on the solved files, which also chooses the timeout where no flag gives it. */
export async function measureTests(
  commands: TestCommands,
  trees: { files: Tree; tests: Tree; reference: Tree },
  executor: Executor,
): Promise<{ workspace: Workspace; solved: TestRun }> {
  const { test: command, cwd, visible, memory = MEMORY } = commands;
  const report = commands.report ?? JUNIT_FILE.exec(command)?.[1] ?? "auto";
  const workspaceWith = (timeout: number): Workspace => ({
    ...trees,
    test: { command, report, cwd: cwd === "." ? undefined : cwd, timeout, memory, visible },
    setup: commands.setup ? { command: commands.setup, timeout: SETUP_TIMEOUT } : undefined,
  });
  const files = applyChanges(trees.files, trees.reference, trees.tests);
  const timed = async (timeout: number): Promise<{ run: TestRun; seconds: number }> => {
    const started = performance.now();
    const run = await runTests(executor, workspaceWith(timeout), files);
    return { run, seconds: (performance.now() - started) / 1000 };
  };

  // Setup runs here, off the clock.
  await executor.run(workspaceWith(LONGEST_TIMEOUT), { files, command: ":" });
  // Most projects end up with the shortest timeout. Tried first, its run serves validation too.
  let { run, seconds } = await timed(commands.timeout ?? TIMEOUTS[0]);
  if (run.stopped === "time" && !commands.timeout) ({ run, seconds } = await timed(LONGEST_TIMEOUT));
  if (run.exitCode === 0 && run.checks.length === 0) throw noResults(command, run);
  const timeout = commands.timeout ?? TIMEOUTS.find((limit) => limit >= seconds * 5) ?? LONGEST_TIMEOUT;
  return { workspace: workspaceWith(timeout), solved: run };
}

/** Why tests that had to pass did not, and what to try. */
export function describeFailedTests(run: TestRun, command: string): string {
  const failed = run.checks.find((check) => !check.passed);
  const cause = failed ? `"${failed.name}"\n${errorLines(failed.message ?? "")}` : errorLines(run.output);
  const advice = lacksPackages(run.output)
    ? "The tests run on a copy, without your installed packages. Install them with --setup."
    : "The tests run on a copy of the tracked files, with no network. Change --test or --setup, or raise --timeout.";
  return [`The test command failed: ${command}`, cause.trim(), advice].filter(Boolean).join("\n");
}

export function lacksPackages(output: string): boolean {
  return /: (command )?not found|No module named|Cannot find (module|package)/.test(output);
}

function noResults(command: string, run: TestRun): NoTestResults {
  const lines = [
    `The test command reports no test by name: ${command}`,
    errorLines(run.output),
    `Use ${TEST_RUNNERS.map(({ name }) => name).join(", ")}, or a runner that prints TAP or writes JUnit XML.`,
    "To judge by the exit code alone, which code that exits early can pass, add --report exit-code.",
  ];
  return new NoTestResults(lines.filter(Boolean).join("\n"));
}
