import { TooLargeError } from "../edit/limits.js";
import { readReply } from "../edit/read.js";
import type { ReadBlock, ReplyAnalysis, ReplyContext } from "../edit/types.js";
import type { Blobs } from "../schema/blobs.js";
import type { Round } from "../schema/recording.js";
import type { Scenario } from "../schema/scenario.js";
import { contextOf } from "./context.js";

export interface ReadRound {
  context: ReplyContext;
  analysis: ReplyAnalysis;
}

const NO_CODE: ReplyAnalysis = { blocks: [], readings: [{}], extracted: {}, alternatives: [], extractOnly: () => ({}) };

/** A round's blocks, and the code that they meant. `earlier` are the rounds before it. */
export async function readRound(
  round: Round,
  scenario: Scenario,
  blobs: Blobs,
  earlier: readonly Round[] = [],
): Promise<ReadRound> {
  const context = contextOf(round, scenario, blobs, earlier);
  if (round.role === "architect") return { context, analysis: NO_CODE };
  if (round.format === "raw" && scenario.answerFile)
    return { context, analysis: asAnswerFile(scenario.answerFile, context) };
  return { context, analysis: await analyze(context) };
}

/** A reply past the size limits holds an edit whose meaning cannot be told. */
export async function analyze(context: ReplyContext): Promise<ReplyAnalysis> {
  try {
    return await readReply(context);
  } catch (error) {
    if (!(error instanceof TooLargeError)) throw error;
    return { ...NO_CODE, blocks: [wholeFile(null, "", false, error.message)], readings: [], extracted: null };
  }
}

/** Where the answer is one file of data, a reply with no edit format is that file. */
export function asAnswerFile(path: string, { reply, cutOff }: ReplyContext): ReplyAnalysis {
  if (!/[[{]/.test(reply)) return NO_CODE;
  const files = cutOff ? {} : { [path]: reply };
  const block = wholeFile(path, reply, !cutOff, "took the reply as the file");
  return {
    blocks: [block],
    readings: cutOff ? [] : [files],
    extracted: cutOff ? null : files,
    alternatives: [],
    extractOnly: (blocks) => (blocks.length > 0 ? files : {}),
  };
}

function wholeFile(path: string | null, replace: string, extracted: boolean, step: string): ReadBlock {
  return {
    kind: "whole-file",
    path,
    match: null,
    causes: [],
    evidence: [],
    extracted,
    steps: [step],
    search: "",
    replace,
  };
}
