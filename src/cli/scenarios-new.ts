import { basename, dirname, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { z } from "zod";
import { refuseExisting, type ScenarioDraft, type Written, writeDraft } from "../author/draft.js";
import { changesTests, draftFromChange, readChange, testChange } from "../author/from-commit.js";
import { plantBugs } from "../author/mutate.js";
import { findProject, type Project } from "../author/project.js";
import { readSpan } from "../author/span.js";
import type { SpecModel } from "../author/spec/model-spec.js";
import { draftTemplate } from "../author/template.js";
import { describeCommands, describeFailedTests, type TestOptions } from "../author/test-options.js";
import { UserError } from "../base/errors.js";
import { count } from "../base/plain-text.js";
import type { Executor } from "../exec/executor.js";
import { passedWholly } from "../exec/runners/run-tests.js";
import type { SandboxMode } from "../exec/sandbox/sandbox.js";
import { testFileSchema } from "../scenario/schema.js";
import { shownPath } from "../scenario/user-text.js";
import { duration, formatOption, list, sandboxOption, wholeNumber } from "./options.js";
import { EXIT, note, warn } from "./print.js";
import { noteHowToRun, openExecutor, printValidations } from "./scenario-output.js";
import { showHistoryWalk } from "./scenarios-history.js";

interface Options extends TestOptions {
  fromHistory?: number;
  fromCommit?: string;
  specModel?: string;
  mutate?: number;
  seed?: number;
  edit?: string[];
  repo?: string;
  out?: string;
  keepInvalid?: boolean;
  sandbox: SandboxMode;
  format: string;
}

export function defineNew(command: Command): void {
  const { cwd, report } = testFileSchema.shape;
  command
    .description("write scenarios from your history, from one commit or with planted bugs, or a small one to edit")
    .argument("[name]", "NAME, SUITE/NAME or a path; optional with --from-history, --from-commit and --mutate")
    .addOption(
      new Option(
        "--from-history <n>",
        "walk back from HEAD until the suite has this many scenarios; run it again to resume",
      )
        .argParser(wholeNumber(1, 1000))
        .conflicts(["fromCommit", "mutate", "keepInvalid"]),
    )
    .option("--from-commit <rev>", "a commit, or a range such as main..feature")
    .addOption(
      new Option("--mutate <n>", "plant bugs, and keep this many that the tests catch")
        .argParser(wholeNumber(1, 1000))
        .conflicts(["fromCommit", "keepInvalid"]),
    )
    .option("--spec-model <model>", "this model is sent each commit's diff and writes its spec (default: no model)")
    .option("--seed <n>", "with --mutate: chooses the bugs (default: 1)", wholeNumber(0))
    .option("--edit <paths>", "with --mutate: the files and folders to plant bugs in", list)
    .option("--repo <path>", "your repository or a package in it, which is only read (default: the current folder)")
    .option("--test <command>", "runs the tests (default: found in the project's files)")
    .option("--visible <command>", "runs the tests that --test-loop may show the model")
    .option("--setup <command>", 'installs packages, with the network; "" for none (default: found likewise)')
    .option("--cwd <folder>", "where the commands run, from the repository's root", checked(cwd))
    .option(
      "--report <report>",
      "auto, tap, a JUnit .xml file, or exit-code (default: the JUnit file that --test names, else auto)",
      checked(report),
    )
    .option("--timeout <time>", "for one run of the tests (default: from a measured run)", duration)
    .option("--memory <MiB>", "for each process of the tests", wholeNumber(16))
    .option("--out <folder>", "the suite's folder (default: scenarios/mine, or scenarios/ and the repository's name)")
    .option("--keep-invalid", "leave a scenario that is not valid, to mend it by hand")
    .addOption(sandboxOption())
    .addOption(formatOption())
    .action(create);
}

async function create(name: string | undefined, options: Options): Promise<void> {
  const { fromHistory, fromCommit, mutate } = options;
  if (!mutate && (options.seed !== undefined || options.edit)) throw new UserError("--seed and --edit need --mutate.");
  if (options.specModel && !fromHistory && fromCommit === undefined) {
    throw new UserError("--spec-model needs --from-history N or --from-commit REV.");
  }
  let written: Written[];
  if (fromHistory) written = await createFromHistory(name, fromHistory, options);
  else if (mutate) written = await createMutants(name, mutate, options);
  else if (fromCommit !== undefined) written = await createFromCommit(name, fromCommit, options);
  else written = await createTemplate(name, options);
  if (!written.some(({ valid }) => valid)) process.exitCode = EXIT.gate;
}

async function createTemplate(name: string | undefined, options: Options): Promise<Written[]> {
  const sources = "--from-history N, --from-commit REV or --mutate N";
  if (options.repo) throw new UserError(`--repo needs ${sources}.`);
  if (!name) throw new UserError(`Give the scenario a name, or use ${sources}.`);
  const folder = folderFor(name, "mine", options.out);
  const executor = await openExecutor(options.sandbox);
  return writeOne(await draftTemplate(options, executor), folder, executor, options);
}

async function createFromCommit(name: string | undefined, revision: string, options: Options): Promise<Written[]> {
  const project = await projectOf(options);
  const span = await readSpan(project.root, revision);
  const ends = revision.includes("..") ? [span.before, span.after] : [span.after];
  const folder = folderFor(name ?? ends.map((id) => id.slice(0, 7)).join("-"), suiteNameOf(options), options.out);
  const specModel = await openSpecModel(options.specModel);
  const executor = await openExecutor(options.sandbox);
  const change = await readChange(project, span, options, executor.blobs, warn);
  if (!changesTests(change)) warn("This change alters no test, so the old tests must catch it.");
  note(describeCommands(change.commands));
  const tested = await testChange(change, executor);
  const passes = passedWholly(tested.after);
  if (!passes) note(describeFailedTests(tested.after, change.commands.test));
  const draft = await draftFromChange(tested, executor.blobs, passes ? specModel : undefined);
  return writeOne(draft, folder, executor, options);
}

async function createFromHistory(name: string | undefined, wanted: number, options: Options): Promise<Written[]> {
  const project = await findProject(resolve(options.repo ?? "."));
  const stem = placeOf(name ?? "commit", suiteNameOf(options), options.out);
  const cwd = options.cwd ?? (options.test && project.scope !== "." ? project.scope : undefined);
  const order = {
    project,
    count: wanted,
    out: dirname(stem),
    prefix: name ? `${basename(stem)}-` : "",
    options: { ...options, cwd },
    specModel: await openSpecModel(options.specModel),
    executor: await openExecutor(options.sandbox),
  };
  return showHistoryWalk(order, options.format);
}

async function createMutants(name: string | undefined, wanted: number, options: Options): Promise<Written[]> {
  const { seed = 1 } = options;
  const project = await projectOf(options);
  const stem = placeOf(name ?? `mutant-${seed}`, suiteNameOf(options), options.out);
  const order = { ...options, project, seed, count: wanted, out: dirname(stem), name: basename(stem) };
  const bugs = plantBugs(order, await openExecutor(options.sandbox), note);
  const written = await printValidations(bugs, options.format, "FAULT");
  if (written.length === 0) {
    note("No planted bug gave a scenario. Do the tests run the repository's files, and not a built or installed copy?");
    return written;
  }
  if (written.length < wanted) warn(`Only ${count(written.length, "bug")} gave a scenario.`);
  noteHowToRun(shownPath(order.out));
  return written;
}

async function writeOne(
  draft: ScenarioDraft,
  folder: string,
  executor: Executor,
  options: Options,
): Promise<Written[]> {
  const { keepInvalid } = options;
  const written = await writeDraft(draft, folder, executor, keepInvalid);
  await printValidations([written], options.format, "FAULT");
  if (written.valid) noteHowToRun(written.path);
  else note(keepInvalid ? `Wrote ${written.path}.` : "Nothing was written. --keep-invalid keeps it, to mend by hand.");
  return [written];
}

/** A test command of the user's own is for the folder that they named, even inside a workspace. */
async function projectOf({ repo = ".", test }: Options): Promise<Project> {
  return test ? { root: resolve(repo), scope: "." } : findProject(resolve(repo));
}

function suiteNameOf({ repo = "." }: Options): string {
  return basename(resolve(repo));
}

async function openSpecModel(name: string | undefined): Promise<SpecModel | undefined> {
  if (name === undefined) return undefined;
  const { askModel } = await import("../runner/ask-model.js");
  return { name, ask: (message) => askModel(name, message, { note, warn }) };
}

function folderFor(name: string, suite: string, out: string | undefined): string {
  const folder = placeOf(name, suite, out);
  refuseExisting(folder);
  return folder;
}

function placeOf(name: string, suite: string, out: string | undefined): string {
  if (/^\.|^\s*$/.test(basename(name)))
    throw new UserError(`"${name}" cannot name a scenario. Start it with a letter.`);
  if (out === undefined) {
    if (/^(\.{0,2}|scenarios)\//.test(name)) return resolve(name);
    return resolve("scenarios", name.replace(/\/$/, "").includes("/") ? "" : suite.replace(/^\.+/, ""), name);
  }
  if (!name.includes("/")) return resolve(out, name);
  throw new UserError(`With --out ${shownPath(resolve(out))}, give a name with no slash.`);
}

/** Reads a flag as its key in scenario.yaml is read. */
function checked(schema: z.ZodType<string | undefined>): (value: string) => string | undefined {
  return (value) => {
    const { data, error } = schema.safeParse(value);
    if (!error) return data;
    throw new InvalidArgumentError(`Please ${error.issues[0]?.message}`);
  };
}
