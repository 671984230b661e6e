import type { ReplyAnalysis, ReplyContext, TextFiles } from "../edit/types.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import type { Round } from "../schema/recording.js";
import type { Scenario } from "../schema/scenario.js";
import { applyChanges, treeText } from "../schema/tree.js";
import { answersWithFile, replyAsFile } from "./kinds/answer-file.js";
import { analysisOfFile, analyze, NO_CODE } from "./round.js";

export interface ReadRound {
  context: ReplyContext;
  analysis: ReplyAnalysis;
}

const startingText = new WeakMap<Scenario, TextFiles>();

/** Reads a recorded reply against the files that it was written for. `earlier` are the rounds before it. */
export async function readRound(
  round: Round,
  scenario: Scenario,
  blobs: Blobs,
  earlier: readonly Round[] = [],
  prompt?: string,
): Promise<ReadRound> {
  const prompts = scenario.prompts.filter(({ name }) => name === (prompt ?? name));
  const junk = junkFiles(round, scenario);
  const context: ReplyContext = {
    reply: blobText(blobs, round.reply),
    reasoning: round.reasoning && blobText(blobs, round.reasoning),
    task: prompts.map(({ steps }) => steps[round.step - 1]?.message ?? "").join("\n\n"),
    cutOff: round.finish !== "stop",
    format: round.format,
    files: Object.fromEntries(
      Object.entries(textBefore(round, scenario, blobs)).filter(([path]) => !junk.includes(path)),
    ),
    editable: round.editable.filter((path) => !junk.includes(path)),
    readOnly: round.readOnly,
    earlier: earlier.map((other) => textBefore(other, scenario, blobs)),
  };
  if (round.role === "architect") return { context, analysis: NO_CODE };
  if (round.format !== "raw" || !answersWithFile(scenario)) return { context, analysis: await analyze(context) };
  const file = replyAsFile(scenario, context.reply);
  return {
    context,
    analysis: file
      ? analysisOfFile(context.cutOff ? null : file.path, file.text, "took the reply as the file")
      : NO_CODE,
  };
}

/**
 * The files that Aider has made out of a line of an earlier reply, such as "Here is the code" or `run(x)`. The same
 * line in a retry is no more a name than it was then.
 */
function junkFiles({ before }: Round, { files, prompts }: Scenario): string[] {
  const asked = prompts.flatMap(({ steps }) => steps.flatMap(({ edit }) => edit));
  return Object.keys(before).filter(
    (path) => !Object.hasOwn(files, path) && !asked.includes(path) && /[\s(]/.test(path) && !/\.\w+$/.test(path),
  );
}

/** The repository's text files before a round, its documents among them. */
function textBefore({ documents, before }: Round, scenario: Scenario, blobs: Blobs): TextFiles {
  const start = startingText.get(scenario) ?? treeText(scenario.files, blobs);
  startingText.set(scenario, start);
  const kept = Object.entries(start).filter(([path]) => !Object.hasOwn(before, path));
  return { ...Object.fromEntries(kept), ...treeText(applyChanges(documents, before), blobs) };
}
