import { shorten } from "../../base/plain-text.js";
import type { Check } from "../../schema/scoring.js";
import type { Tree } from "../../schema/tree.js";
import { type Command, type Execution, type Executor, outputOf, type Workspace } from "../executor.js";
import { readTap } from "./tap.js";
import type { Reported } from "./types.js";

export interface TestRun {
  /** Those that reported. Skipped tests are left out. */
  checks: Check[];
  output: string;
  stopped: Execution["stopped"];
}

/** Runs the workspace's test command on exactly these files, and reads its checks. */
export async function runTests(
  executor: Executor,
  workspace: Workspace,
  files: Tree,
  options: Pick<Command, "fresh" | "needs"> = {},
): Promise<TestRun> {
  const { command, report } = workspace.test;
  const collect = report === "tap" || report === "exit-code" ? undefined : report;
  const copy = { ...files };
  // A report among the files would be read as this run's if the tests never wrote their own.
  if (collect) delete copy[[workspace.test.cwd ?? [], collect].flat().join("/")];
  const execution = await executor.run(workspace, { files: copy, command, collect, ...options });
  const reported = (await readReport(report, execution)).filter((test) => !test.skipped);
  return { checks: asChecks(reported), output: shorten(outputOf(execution), 16_000), stopped: execution.stopped };
}

async function readReport(report: string, execution: Execution): Promise<Reported[]> {
  if (report === "tap") return readTap(execution.stdout);
  if (report.endsWith(".tap")) return readTap(execution.collected ?? "");
  if (report !== "exit-code") return (await import("./junit.js")).readJunit(execution.collected ?? "");
  const passed = execution.exitCode === 0 && !execution.stopped;
  return [
    {
      name: "the test command exits with 0",
      passed,
      skipped: false,
      message: passed ? undefined : shorten(outputOf(execution), 600),
    },
  ];
}

function asChecks(reported: Reported[]): Check[] {
  const seen = new Map<string, number>();
  return reported.map(({ name, passed, message }) => {
    const occurrence = (seen.get(name) ?? 0) + 1;
    seen.set(name, occurrence);
    const tags = [...name.matchAll(/(?:^| > )\[([^\]]+)\]/g)].flatMap(([, words = ""]) =>
      words.split(/[\s,]+/).filter(Boolean),
    );
    return { name: occurrence === 1 ? name : `${name} (${occurrence})`, tags: [...new Set(tags)], passed, message };
  });
}
