import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { UserError } from "../base/errors.js";
import { shorten } from "../base/plain-text.js";
import type { Executor, Workspace } from "../exec/executor.js";
import { passedWholly, runTests, type TestRun } from "../exec/runners/run-tests.js";
import { writeTree } from "../exec/write-tree.js";
import { leftOutNote, listProjectFiles } from "../scenario/project-files.js";
import { readFiles } from "../scenario/read-folder.js";
import type { Blobs } from "../schema/blobs.js";
import { type Tree, treeId, withText } from "../schema/tree.js";
import { findCommands } from "./commands/find-commands.js";
import { pick, refuseExisting, removeWithEmptyParents, type ScenarioDraft, type Written, writeDraft } from "./draft.js";
import { isTestFile, withoutSuites } from "./file-roles.js";
import { headOf } from "./git.js";
import { type Candidate, MutantOrder } from "./mutant-order.js";
import { isInScope, type Project } from "./project.js";
import {
  chooseCommands,
  describeCommands,
  describeFailedTests,
  measureTests,
  type TestOptions,
} from "./test-options.js";
import { readCommit } from "./user-repo.js";

export interface MutateOrder extends TestOptions {
  project: Project;
  /** The suite's folder. */
  out: string;
  /** The scenarios are NAME-1, NAME-2 and so on. */
  name: string;
  count: number;
  seed: number;
  /** Files and folders to plant bugs in; all the project's own code by default. */
  edit?: string[];
}

/** How many bugs are tried for each scenario that is asked for. */
const MOST_TRIES = 25;
/** After this many invalid scenarios, the cause is in the tests, such as flakiness, and no other bug would do better. */
const MOST_INVALID = 3;

/** Plants small bugs, and writes a repair scenario for each that the tests catch. It may find fewer than asked. */
export async function* plantBugs(
  order: MutateOrder,
  executor: Executor,
  note: (message: string) => void,
): AsyncGenerator<Written> {
  const folderOf = (number: number): string => join(order.out, `${order.name}-${number}`);
  for (let number = 1; number <= order.count; number += 1) refuseExisting(folderOf(number));
  const { project } = order;
  const files = withoutSuites(await readProject(project.root, executor.blobs, note));
  const edit = order.edit?.map((path) => posix.join(project.scope, path).replace(/\/$/, ""));
  const inScope = pick(files, (path) => isInScope(path, project));
  const candidates = await MutantOrder.of(inScope, { seed: order.seed, edit }, executor.blobs);
  const tests = pick(files, isTestFile);
  const testFiles = Object.keys(inScope).filter(isTestFile);
  const search = { near: [...testFiles, ...Object.keys(inScope)], testFiles, cwd: order.cwd ?? project.scope };
  const commands = chooseCommands(order, findCommands(files, search, executor.blobs));
  note(describeCommands(commands));
  const { workspace, solved: clean } = await measureTests(commands, { files, tests, reference: {} }, executor);
  if (!passedWholly(clean)) {
    throw new UserError(`The tests must pass before a bug is planted.\n${describeFailedTests(clean, commands.test)}`);
  }
  const shared = join(order.out, "repos", `${basename(project.root)}-${treeId(files).slice(0, 8)}`);
  const removeShared = writeSharedCopy(shared, files, executor.blobs);
  let kept = 0;
  let invalid = 0;
  try {
    for (let tries = 0; kept < order.count && tries < MOST_TRIES * order.count; tries += 1) {
      const candidate = candidates.next();
      if (!candidate) break;
      const { path, text, line, description } = candidate;
      const broken = withText(files, { [path]: text }, executor.blobs);
      const run = await runTests(executor, workspace, broken);
      const why = whyUnfit(run, clean);
      note(`${path}:${line}: ${description}: ${why ?? "caught"}`);
      if (why) continue;
      const start = pick(broken, (each) => each === path);
      const draft = repairOf(candidate, run, workspace, `../repos/${basename(shared)}`, start);
      const written = await writeDraft(draft, folderOf(kept + 1), executor);
      if (!written.valid) {
        note(`Its scenario is not valid: ${written.problems.join("\n")}`);
        invalid += 1;
        if (invalid === MOST_INVALID) break;
        continue;
      }
      candidates.keep(candidate);
      kept += 1;
      yield written;
    }
  } finally {
    if (kept === 0) removeShared();
  }
}

/** The last commit, so that a seed means the same bugs tomorrow; with no commit, the files that git does not ignore. */
async function readProject(repo: string, blobs: Blobs, note: (message: string) => void): Promise<Tree> {
  const head = await headOf(repo);
  const committed = head ? await readCommit(repo, head, blobs, note) : {};
  if (Object.keys(committed).length > 0) {
    note(`Reading commit ${head?.slice(0, 7)}. Changes that are not committed are left out.`);
    return committed;
  }
  const { paths, leftOut } = await listProjectFiles(repo);
  if (leftOut > 0) note(leftOutNote(repo, leftOut));
  const own = paths.filter((path) => !path.split("/").includes("node_modules"));
  return readFiles(repo, own, blobs);
}

/** Writes the one copy of the repository that the scenarios share, and returns what removes it again. */
function writeSharedCopy(folder: string, files: Tree, blobs: Blobs): () => void {
  if (existsSync(folder)) return () => {};
  const firstMade = mkdirSync(dirname(folder), { recursive: true });
  writeTree(folder, files, blobs);
  return () => removeWithEmptyParents(folder, firstMade);
}

function whyUnfit(run: TestRun, clean: TestRun): string | undefined {
  if (run.stopped) return `the tests run past their ${run.stopped} limit`;
  if (run.checks.some((check) => !check.passed)) return undefined;
  return run.checks.length < clean.checks.length ? "the tests no longer run" : "the tests miss it";
}

function repairOf(bug: Candidate, run: TestRun, workspace: Workspace, repo: string, start: Tree): ScenarioDraft {
  const { files, tests = {}, test, setup } = workspace;
  return {
    settings: {
      description: `Planted at ${bug.path}:${bug.line}: ${bug.description}.`,
      repo,
      task: `Fix the bug in ${bug.path} that spec.md reports.`,
      edit: [bug.path],
      tags: ["mutant", "bug-fix"],
      setup: setup?.command,
      test,
    },
    spec: [
      `# A bug in ${posix.basename(bug.path)}`,
      `One small mistake in \`${bug.path}\` makes tests fail. Find and correct it, and change nothing else.`,
      "## What the tests say",
      `${symptoms(run, test.report).replace(/^(?=.)/gm, "    ")}\n`,
    ].join("\n\n"),
    parts: { start, tests, reference: pick(files, (path) => path === bug.path) },
    sharedRepo: files,
  };
}

/** What the failed tests say. Times are taken out, so that the same seed gives the same spec. */
function symptoms({ checks, output }: TestRun, report: string): string {
  const failed = checks.filter((check) => !check.passed).slice(0, 5);
  const text =
    report === "exit-code" ? output : failed.map(({ name, message = "" }) => `${name}\n${message}`).join("\n\n");
  const timeless = text.replace(/^\W*(duration|Duration|Start at|Time:).*\n?|( in)? \(?\d[\d.]* ?m?s\b\)?/gm, "");
  return shorten(timeless, 3000).trim();
}
