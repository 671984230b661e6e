import { shorten } from "../../base/plain-text.js";
import type { TextFiles } from "../../edit/types.js";
import { type Execution, outputOf } from "../../exec/launch.js";
import { ignoredPaths } from "../repository/git.js";
import { withOwnHarness } from "./harness.js";
import { type CopySettings, openCopy } from "./run-on-copy.js";

/** Runs a user's test command on copies of their repository. */
export interface Tester {
  /** With these files changed, apart from any that hold the tests or say how they run: a reply never chooses those. */
  test(changed: TextFiles): Promise<TestRun>;
  /** With all of these files changed. */
  testAsWritten(changed: TextFiles): Promise<TestRun>;
}

export interface TestRun {
  /** `null` where the run says nothing about the code. */
  passes: boolean | null;
  /** Why that is so. It completes "cannot be told:". */
  obstacle?: string;
  output: string;
  /** The changed files that were kept, wholly or in part, as the user has them. */
  harness: string[];
}

const LONGEST_OUTPUT = 20_000;
/** What a command says when the copy lacks something that it needs. */
const SOMETHING_LACKS = new RegExp(
  [
    /No module named \S+|Cannot find (?:module|package) \S+|\S+: (?:command )?not found|Missing script: \S+/,
    /can't open file \S+|Could not find '\S+|file or directory not found: \S+|cannot open \S+|not a git repository/,
    /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|Connection refused|Network is unreachable|name resolution|dial tcp/,
    /Could not resolve|failed to download|out of memory|MemoryError|Cannot allocate memory|Read-only file system/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
/** No code at all, not executable, not found, aborted, killed. */
const DID_NOT_RUN = [null, 126, 127, 134, 137];

export async function openTester(settings: CopySettings): Promise<Tester> {
  const { root } = settings;
  const runOnCopy = await openCopy(settings);
  const runs = new Map<string, Promise<Execution>>();
  const run = (changed: TextFiles): Promise<Execution> => {
    const key = JSON.stringify(changed);
    const execution = runs.get(key) ?? runOnCopy(changed);
    runs.set(key, execution);
    return execution;
  };

  const testAsWritten = async (changed: TextFiles): Promise<TestRun> => {
    const [ignored] = ignoredPaths(root, Object.keys(changed));
    if (ignored) {
      return {
        passes: null,
        obstacle: `git ignores ${ignored}, so the copy does not get it.`,
        output: "",
        harness: [],
      };
    }
    const execution = await run(changed);
    const output = shorten(outputOf(execution), LONGEST_OUTPUT);
    if (passed(execution)) return { passes: true, output, harness: [] };
    const obstacle = limitReached(execution) ?? sharedObstacle(execution, await run({}));
    return { passes: obstacle ? null : false, obstacle, output, harness: [] };
  };

  const test = async (changed: TextFiles): Promise<TestRun> => {
    const { files, harness } = await withOwnHarness(changed, settings.basis.source, settings.command);
    if (harness.length > 0 && Object.keys(files).length === 0) {
      return { passes: null, obstacle: "the edit changes only the tests, or what runs them.", output: "", harness };
    }
    return { ...(await testAsWritten(files)), harness };
  };
  return { test, testAsWritten };
}

function passed({ exitCode, stopped }: Execution): boolean {
  return exitCode === 0 && !stopped;
}

function limitReached({ stopped }: Execution): string | undefined {
  if (stopped === "time") return "the command ran out of time. --timeout gives it more.";
  return stopped ? "the command printed more than it may." : undefined;
}

/** Where the unchanged files fail for the same lack, the failure is not the edit's doing. */
function sharedObstacle(edited: Execution, unchanged: Execution): string | undefined {
  if (passed(unchanged)) return undefined;
  const lack = outputOf(edited)
    .match(SOMETHING_LACKS)
    ?.find((text) => outputOf(unchanged).includes(text));
  const didNotRun = edited.exitCode === unchanged.exitCode && DID_NOT_RUN.includes(edited.exitCode);
  if (!lack && !didNotRun) return undefined;
  const what = lack ? `says "${lack}"` : "does not start, or is killed";
  return `with the edit and without it, the command ${what}. It runs on a copy of what git tracks, without your variables and, in the sandbox, without a network.`;
}
