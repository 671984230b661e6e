import type { Executor, Workspace } from "../exec/executor.js";
import { SETUP_TIMEOUT } from "../scenario/load.js";
import type { Tree } from "../schema/tree.js";

/** The flags of `scenarios new` that say how a scenario is tested. */
export interface TestOptions {
  test?: string;
  visible?: string;
  setup?: string;
  cwd?: string;
  report?: string;
  timeout?: number;
  memory?: number;
}

/** Seconds. The first that leaves the passing run five times its length is taken. */
const TIMEOUTS = [30, 60, 120, 300];
const LONGEST_TIMEOUT = 900;
/** MiB. Real projects' test runners need more than the default for a scenario. */
const MEMORY = 4096;

/** Runs the user's tests on the solved files, to choose the report and the timeout where no flag gives them. */
export async function settleTests(
  options: TestOptions & { test: string },
  trees: { files: Tree; tests: Tree; reference: Tree },
  executor: Executor,
): Promise<Workspace> {
  const { test: command, cwd, visible, memory = MEMORY } = options;
  const setup = options.setup ? { command: options.setup, timeout: SETUP_TIMEOUT } : undefined;
  const named = /(?:junit-?xml|junitfile|output-?file(?:\.junit)?|destination)[= ]["']?([\w./-]+\.xml)/i.exec(command);
  const report = options.report ?? named?.[1]?.replace(/^\.\//, "");
  const test = { command, report: report ?? "tap", cwd, timeout: options.timeout ?? LONGEST_TIMEOUT, memory, visible };
  const workspace = { ...trees, test, setup };
  if (report && options.timeout) return workspace;
  const files = { ...trees.files, ...trees.reference, ...trees.tests };
  // Setup runs here, off the clock.
  await executor.run(workspace, { files, command: ":" });
  const started = performance.now();
  const { stdout } = await executor.run(workspace, { files, command });
  const seconds = (performance.now() - started) / 1000;
  // `go test` prints lines that start with "ok" too, but no plan.
  const isTap = /^1\.\.[1-9]\d*\s*$/m.test(stdout) && /^(not )?ok\b/m.test(stdout);
  const timeout = options.timeout ?? TIMEOUTS.find((limit) => limit >= seconds * 5) ?? LONGEST_TIMEOUT;
  return { ...workspace, test: { ...test, report: report ?? (isTap ? "tap" : "exit-code"), timeout } };
}
