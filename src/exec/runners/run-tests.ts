import { posix } from "node:path";
import { shorten } from "../../base/plain-text.js";
import type { Check } from "../../schema/outcome.js";
import { applyChanges, changesBetween, type Tree } from "../../schema/tree.js";
import { type Command, type Execution, type Executor, outputOf, type Workspace } from "../executor.js";
import { RESULTS_FILE } from "./hooks.js";
import { hookPreamble } from "./preamble.js";
import type { ReportedTest, TestReport } from "./reports/report.js";
import { sealedRecords } from "./reports/sealed.js";

export interface TestRun extends Pick<Execution, "exitCode" | "stopped"> {
  /** Those that reported. Skipped tests are left out. */
  checks: Check[];
  /**
   * The tests that passed and the runs that were complete, in the runner's own results and in printed TAP.
   * Where either is lower than the reference's, the tests were cut short, whatever the checks say.
   */
  progress: { written: number; printed: number };
  output: string;
}

/** The check that stands for the command as a whole. */
export const EXIT_CHECK = "the test command exits with 0";

const NO_REPORT: TestReport = { tests: [], completeRuns: 0 };
/** A variable of the environment has a limit of size. */
const MOST_FILES_UNDER_TEST = 200;

/** Runs the workspace's test command on exactly these files, and reads its checks. */
export async function runTests(
  executor: Executor,
  workspace: Workspace,
  files: Tree,
  options: Pick<Command, "fresh" | "needs"> = {},
): Promise<TestRun> {
  const { command, report, cwd = "" } = workspace.test;
  const namesFile = !["auto", "tap", "exit-code"].includes(report);
  const collect = namesFile ? report : RESULTS_FILE;
  const execution = await executor.run(workspace, {
    // A report among the files would be read as this run's if the tests never wrote their own.
    files: applyChanges(files, { [posix.join(cwd, collect)]: null }),
    preamble: namesFile ? undefined : hookPreamble(codeUnderTest(workspace, files)),
    command,
    collect,
    ...options,
  });
  const { exitCode, stopped, stdout, collected = "" } = execution;
  const output = shorten(outputOf(execution), 16_000);
  const isFromHooks = !namesFile || (report === RESULTS_FILE && command.includes("PATCHBENCH_RUNTIME"));
  const written = await readReport(collect, isFromHooks ? sealedRecords(collected) : collected);
  const printed = report === "auto" || report === "tap" ? await readPrinted(stdout, report) : NO_REPORT;
  const preferred = report === "tap" ? [printed, written] : [written, printed];
  const { tests } = preferred.find((each) => each.tests.length > 0) ?? NO_REPORT;
  return {
    checks: report === "exit-code" ? [exitCheck({ exitCode, stopped, output })] : asChecks(tests),
    progress: { written: progressOf(written), printed: progressOf(printed) },
    exitCode,
    stopped,
    output,
  };
}

/** Whether some check ran, none failed, and the command itself succeeded. */
export function passedWholly(run: TestRun): boolean {
  return run.checks.length > 0 && [...run.checks, exitCheck(run)].every((check) => check.passed);
}

export function exitCheck({ exitCode, stopped, output }: Pick<TestRun, "exitCode" | "stopped" | "output">): Check {
  const passed = exitCode === 0 && !stopped;
  return { name: EXIT_CHECK, tags: [], passed, message: passed ? undefined : shorten(output, 600) };
}

/** The files that an answer or the reference changes, from the working folder. */
function codeUnderTest({ files: start, reference = {}, tests = {}, test }: Workspace, files: Tree): string[] {
  return Object.keys({ ...changesBetween(start, applyChanges(start, reference)), ...changesBetween(start, files) })
    .filter((path) => !tests[path])
    .slice(0, MOST_FILES_UNDER_TEST)
    .map((path) => posix.relative(`/${test.cwd ?? ""}`, `/${path}`))
    .sort();
}

/** The readers are loaded on first use, since their libraries are slow to load. */
async function readReport(path: string, text: string): Promise<TestReport> {
  if (text === "") return NO_REPORT;
  if (/\.tap$/i.test(path)) return (await import("./reports/tap.js")).readTap(text);
  return { tests: (await import("./reports/junit.js")).readJunit(text), completeRuns: 0 };
}

/** Other output has lines that start with "ok" too, as Go's does. Unless TAP is promised, it needs a plan or numbers. */
async function readPrinted(stdout: string, report: "auto" | "tap"): Promise<TestReport> {
  const isTap = report === "tap" || /^(1\.\.\d|(not )?ok (\d|- ))/m.test(stdout);
  return isTap ? readReport("output.tap", stdout) : NO_REPORT;
}

function progressOf({ tests, completeRuns }: TestReport): number {
  return tests.filter((test) => test.passed).length + completeRuns;
}

function asChecks(tests: ReportedTest[]): Check[] {
  const seen = new Map<string, number>();
  return tests
    .filter((test) => !test.skipped)
    .map(({ name, passed, message }) => {
      const occurrence = (seen.get(name) ?? 0) + 1;
      seen.set(name, occurrence);
      return { name: occurrence === 1 ? name : `${name} (${occurrence})`, tags: tagsOf(name), passed, message };
    });
}

/** The words in square brackets at the start of a test's name, or of a suite's around it. */
function tagsOf(name: string): string[] {
  const brackets = [...name.matchAll(/(?:^| > )\[([^\]]+)\]/g)];
  return [...new Set(brackets.flatMap(([, words = ""]) => words.split(/[\s,]+/).filter(Boolean)))];
}
