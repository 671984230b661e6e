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
  const context: ReplyContext = {
    reply: blobText(blobs, round.reply),
    reasoning: round.reasoning && blobText(blobs, round.reasoning),
    task: prompts.map(({ steps }) => steps[round.step - 1]?.message ?? "").join("\n\n"),
    cutOff: round.finish !== "stop",
    format: round.format,
    files: textBefore(round, scenario, blobs),
    editable: round.editable,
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

/** The repository's text files before a round, its documents among them. */
function textBefore({ documents, before }: Round, scenario: Scenario, blobs: Blobs): TextFiles {
  const start = startingText.get(scenario) ?? treeText(scenario.files, blobs);
  startingText.set(scenario, start);
  const kept = Object.entries(start).filter(([path]) => !Object.hasOwn(before, path));
  return { ...Object.fromEntries(kept), ...treeText(applyChanges(documents, before), blobs) };
}
