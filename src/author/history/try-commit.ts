import type { Executor } from "../../exec/executor.js";
import { passedWholly } from "../../exec/runners/run-tests.js";
import { SetupError } from "../../exec/setup/install.js";
import { type Written, writeDraft } from "../draft.js";
import { changesTests, draftFromChange, readChange, testChange } from "../from-commit.js";
import type { Project } from "../project.js";
import { readSpan } from "../span.js";
import type { SpecModel } from "../spec/model-spec.js";
import { UnwritableChange } from "../split-change.js";
import { describeFailedTests, NoTestResults, type TestCommands, type TestOptions } from "../test-options.js";
import type { Reason } from "./reasons.js";

export type Attempt = { written: Written } | { reason: Reason; detail?: string };

export interface CommitTools {
  project: Project;
  options: TestOptions;
  executor: Executor;
  specModel?: SpecModel;
  onCommands(commands: TestCommands): void;
}

/** Writes the scenario of one commit into `folder`, or says why it has none. */
export async function tryCommit(commit: string, folder: string, tools: CommitTools): Promise<Attempt> {
  const { project, options, executor, specModel } = tools;
  try {
    const change = await readChange(project, await readSpan(project.root, commit), options, executor.blobs, () => {});
    if (!changesTests(change)) return { reason: "no-tests" };
    tools.onCommands(change.commands);
    const tested = await testChange(change, executor);
    if (!passedWholly(tested.after)) {
      return { reason: "fails-after", detail: describeFailedTests(tested.after, change.commands.test) };
    }
    if (passedWholly(tested.before)) return { reason: "passes-before" };
    const draft = await draftFromChange(tested, executor.blobs, specModel);
    const written = await writeDraft({ ...draft, compact: true }, folder, executor);
    return written.valid ? { written } : { reason: "invalid", detail: written.problems.join("\n") };
  } catch (error) {
    if (error instanceof UnwritableChange) return { reason: "unwritable", detail: error.message };
    if (error instanceof SetupError) return { reason: "setup-fails", detail: error.message };
    if (error instanceof NoTestResults) return { reason: "no-results", detail: error.message };
    throw error;
  }
}
