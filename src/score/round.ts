import { changesNothing, judgeDelivery } from "../edit/delivery.js";
import { TooLargeError } from "../edit/limits.js";
import { readReply } from "../edit/read.js";
import type { Delivery, ReadBlock, ReplyAnalysis, ReplyContext, TextFiles } from "../edit/types.js";
import type { Evidence } from "../schema/block.js";
import type { Blame, DropReason, RoundCause } from "../schema/vocabulary.js";
import { toleratedSlips } from "./tolerated.js";

/** A reply, read against the files that it was written for, and what became of it. */
export interface JudgedRound {
  context: ReplyContext;
  analysis: ReplyAnalysis;
  /** The files that changed on disk. It is `undefined` where no tool stands between the reply and the files. */
  after: TextFiles | undefined;
  delivery: Delivery;
  causes: RoundCause[];
  /** Set where the round lost an edit. */
  blame?: Blame;
  /** Slips in lost blocks that did not lose them, and so are no causes. */
  tolerated?: Evidence[];
}

const MISHANDLED: Pick<Evidence, "cause" | "blame"> = { cause: "mishandled", blame: "aider" };

export async function judgeRound(
  context: ReplyContext,
  after: TextFiles | undefined,
  dropReason?: DropReason,
): Promise<JudgedRound> {
  return judgeAnalysis(context, await analyze(context), after, dropReason);
}

/** The same, for a reply that has been read. */
export function judgeAnalysis(
  context: ReplyContext,
  analysis: ReplyAnalysis,
  after: TextFiles | undefined,
  dropReason?: DropReason,
): JudgedRound {
  const { blocks } = analysis;
  const delivery: Delivery = after
    ? judgeDelivery(context, analysis, after)
    : { effect: "none", landed: blocks.map(({ extracted }) => extracted), drift: [], damage: [] };
  const round = { context, analysis, after, delivery };
  // A file's line ends never fail a match. They count only where Aider has rewritten them.
  const counts = ({ cause }: Evidence): boolean => cause !== "line-endings" || delivery.drift.includes(cause);
  const ofBlocks = blocks.flatMap(({ evidence }) => evidence).filter(counts);
  const misapplied = delivery.effect === "misapplied";
  const lostSome = blocks.some((block, at) => !delivery.landed[at] && !isRefused(block, context));
  if (!after || (!misapplied && !lostSome)) return { ...round, causes: distinctCauses(ofBlocks) };

  // A block with nothing to lose can still be malformed, and so have the whole reply rejected.
  const suspects = blocks.filter((block, at) => !delivery.landed[at] || changesNothing(block));
  const evidence = suspects.flatMap((block) => block.evidence).filter(({ cause }) => cause !== "line-endings");
  const slips = blocks.filter((_, at) => !delivery.landed[at]).flatMap(toleratedSlips);
  const own = evidence.filter((each) => !slips.includes(each) && each.cause !== "no-change");
  // What merely may trip Aider, such as a draft or a slip that it puts up with, counts only where nothing else explains the loss.
  const needsMore = misapplied || (own.length === 0 && !dropReason);
  const sure = [...own, ...analysis.evidence.filter(({ blame }) => needsMore || blame !== "aider")];
  const isExplained = sure.length > 0 || dropReason !== undefined;
  const faults = isExplained ? sure : evidence.length > 0 ? evidence : [MISHANDLED];
  const tolerated = isExplained ? slips : [];
  const others = ofBlocks.filter((each) => !tolerated.includes(each));
  const isModels = dropReason === "cut-off" || faults.some(({ blame }) => blame !== "aider");
  return {
    ...round,
    causes: [...distinctCauses([...faults, ...others]), ...(dropReason ? [dropReason] : [])],
    blame: isModels ? "model" : "aider",
    tolerated,
  };
}

/** Refusing an edit to a read-only file is the harness's own doing, and loses nothing. */
export function isRefused({ path, extracted }: ReadBlock, { readOnly }: ReplyContext): boolean {
  return path !== null && readOnly.includes(path) && !extracted;
}

/** A reply past the size limits holds an edit whose meaning cannot be told. */
export async function analyze(context: ReplyContext): Promise<ReplyAnalysis> {
  try {
    return await readReply(context);
  } catch (error) {
    if (!(error instanceof TooLargeError)) throw error;
    return analysisOfFile(null, "", error.message);
  }
}

export const NO_CODE: ReplyAnalysis = {
  blocks: [],
  evidence: [],
  causes: [],
  readings: [{}],
  labels: ["as written"],
  extracted: {},
  alternatives: [],
  others: [],
  extractOnly: () => ({}),
};

/** The analysis of a reply that is taken as one file's text, unparsed. With no path, its meaning cannot be told. */
export function analysisOfFile(path: string | null, text: string, step: string): ReplyAnalysis {
  const placed = path !== null;
  const files = placed ? { [path]: text } : {};
  const block = { path, match: null, causes: [], evidence: [], steps: [step], search: "", replace: text };
  return {
    ...NO_CODE,
    blocks: [{ ...block, kind: placed ? "whole-file" : "unread", placed, extracted: placed }],
    readings: placed ? [files] : [],
    extracted: placed ? files : null,
    extractOnly: (blocks) => (blocks.length > 0 ? files : {}),
  };
}

function distinctCauses(evidence: readonly Pick<Evidence, "cause">[]): RoundCause[] {
  return [...new Set(evidence.map(({ cause }) => cause))];
}
