import { basename, dirname, join, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { z } from "zod";
import { refuseExisting, type Written, writeDraft } from "../author/draft.js";
import { draftFromCommit } from "../author/from-commit.js";
import { plantBugs } from "../author/mutate.js";
import { draftTemplate } from "../author/template.js";
import type { TestOptions } from "../author/test-options.js";
import { readSpan } from "../author/user-repo.js";
import { UserError } from "../base/errors.js";
import { count, shellWord } from "../base/plain-text.js";
import type { Executor } from "../exec/executor.js";
import type { SandboxMode } from "../exec/sandbox/sandbox.js";
import { testFileSchema } from "../scenario/schema.js";
import { shownPath } from "../scenario/user-text.js";
import { duration, formatOption, list, sandboxOption, wholeNumber } from "./options.js";
import { EXIT, note, warn } from "./print.js";
import { openExecutor, printFindings } from "./scenario-findings.js";

interface Options extends TestOptions {
  fromCommit?: string;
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
    .description("write a scenario: a small one to edit, one from a commit, or several with planted bugs")
    .argument("[name]", "NAME, SUITE/NAME or a path; optional with --from-commit and --mutate")
    .option("--from-commit <rev>", "a commit, or a range such as main..feature")
    .addOption(
      new Option("--mutate <n>", "plant bugs, and keep this many that the tests catch")
        .argParser(wholeNumber(1, 1000))
        .conflicts(["fromCommit", "keepInvalid"]),
    )
    .option("--seed <n>", "with --mutate: chooses the bugs (default: 1)", wholeNumber(0))
    .option("--edit <paths>", "with --mutate: the files and folders to plant bugs in", list)
    .option("--repo <path>", "your repository, which is only read (default: the current folder)")
    .option("--test <command>", "runs the tests")
    .option("--visible <command>", "runs the tests that --test-loop may show the model")
    .option("--setup <command>", "installs packages, once, with the network")
    .option("--cwd <folder>", "where the commands run, from the repository's root", checked(cwd))
    .option("--report <report>", "tap, exit-code or a JUnit .xml file (default: detected)", checked(report))
    .option("--timeout <time>", "for one run of the tests (default: from a measured run)", duration)
    .option("--memory <MiB>", "for each process of the tests", wholeNumber(16))
    .option("--out <folder>", "the suite's folder (default: scenarios/mine, or scenarios/ and the repository's name)")
    .option("--keep-invalid", "leave a scenario that is not valid, to mend it by hand")
    .addOption(sandboxOption())
    .addOption(formatOption())
    .action(create);
}

async function create(name: string | undefined, options: Options): Promise<void> {
  const written = await printFindings(scenariosFor(name, options), options.format, "FAULT");
  const [first] = written;
  if (!first) {
    note(
      "No planted bug gave a scenario. Do the tests run the repository's files, and not a copy that was built or installed?",
    );
  } else if (!first.valid) {
    if (!options.setup && /not found|No module named|Cannot find (module|package)/.test(first.problems.join())) {
      note(
        'The tests run on a copy, without your installed packages. To install them, add --setup, as in --setup "npm ci".',
      );
    }
    note(
      options.keepInvalid ? `Wrote ${first.path}.` : "Nothing was written. --keep-invalid keeps it, to mend by hand.",
    );
  } else {
    if (written.length < (options.mutate ?? 1)) warn(`Only ${count(written.length, "bug")} gave a scenario.`);
    const path = options.mutate ? dirname(first.path) : first.path;
    if (options.fromCommit) note("spec.md is the commit's message. Add to it what the hidden tests take for granted.");
    note(`Wrote ${path}. To try it: patchbench run ${shellWord(path)} -m MODEL`);
  }
  if (!first?.valid) process.exitCode = EXIT.gate;
}

async function* scenariosFor(name: string | undefined, given: Options): AsyncGenerator<Written> {
  const options = { ...given, cwd: given.cwd === "." ? undefined : given.cwd };
  const { fromCommit, mutate, test, seed = 1, keepInvalid } = options;
  if (!mutate && (options.seed !== undefined || options.edit)) throw new UserError("--seed and --edit need --mutate.");
  const open = (): Promise<Executor> => openExecutor(options.sandbox);
  if (fromCommit === undefined && !mutate) {
    if (options.repo) throw new UserError("--repo needs --from-commit REV or --mutate N.");
    if (!name) throw new UserError("Give the scenario a name, or use --from-commit REV or --mutate N.");
    const folder = folderFor(name, "mine", options.out);
    const executor = await open();
    yield writeDraft(await draftTemplate(options, executor), folder, executor, keepInvalid);
    return;
  }
  if (!test?.trim()) throw new UserError('--test is missing. Give the command that runs the tests: --test "npm test"');
  const repo = resolve(options.repo ?? ".");
  if (mutate) {
    const stem = placeOf(name ?? `mutant-${seed}`, basename(repo), options.out);
    const order = { ...options, test, repo, seed, count: mutate, out: dirname(stem), name: basename(stem) };
    const edit = options.edit?.map((path) => join(path, ".").replace(/\/$/, ""));
    yield* plantBugs({ ...order, edit }, await open(), note);
    return;
  }
  const span = await readSpan(repo, fromCommit ?? "");
  const ends = fromCommit?.includes("..") ? [span.before, span.after] : [span.after];
  const folder = folderFor(name ?? ends.map((id) => id.slice(0, 7)).join("-"), basename(repo), options.out);
  const executor = await open();
  yield writeDraft(
    await draftFromCommit(repo, span, { ...options, test }, executor, warn),
    folder,
    executor,
    keepInvalid,
  );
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
