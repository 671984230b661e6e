import { lookUp } from "../../analysis/grouping.js";
import { isBaseline } from "../../schema/job.js";
import type { RunSource } from "../../schema/run.js";
import type { Trial } from "../../schema/scoring.js";
import { CAUSES } from "../../schema/vocabulary.js";
import { type BlockDetail, type RoundDetail, type TrialDetail, trialDetail } from "../trial/detail.js";
import { blockName } from "../trial/diagnosis.js";
import { roundFacts, roundTitle, trialFacts } from "../trial/facts.js";
import { type ComparedLine, compareLines, differs } from "../trial/line-comparison.js";

/** A trial with all its wording worked out, so that the browser only lays it out. */
export interface PageTrial
  extends Pick<
    TrialDetail,
    "summary" | "decidingRound" | "reason" | "failed" | "lists" | "final" | "rescued" | "testOutput"
  > {
  baseline: boolean;
  facts: [label: string, value: string][];
  rounds: PageRound[];
}

export interface PageRound
  extends Pick<
    RoundDetail,
    | "messages"
    | "reasoning"
    | "reply"
    | "aiderOutput"
    | "atFault"
    | "damage"
    | "written"
    | "meant"
    | "missing"
    | "extractedChecks"
  > {
  title: string;
  facts: string;
  blocks: PageBlock[];
}

export interface PageBlock extends Pick<BlockDetail, "fate" | "causes" | "search" | "replace" | "nearest"> {
  name: string;
  /** What shows each cause, a sentence each. */
  notes: string[];
  /** The lines, counted from 0, that the file's text and SEARCH do not share. */
  differing: Record<keyof ComparedLine, number[]>;
}

export async function pageTrial(trial: Trial, run: RunSource): Promise<PageTrial> {
  const detail = await trialDetail(trial, run.blobs, run.name);
  const { summary, decidingRound, reason, failed, lists, final, rescued, testOutput } = detail;
  return {
    summary,
    decidingRound,
    reason,
    failed,
    lists,
    final,
    rescued,
    testOutput,
    baseline: isBaseline(detail),
    facts: trialFacts(detail),
    rounds: detail.rounds.map((round, index) => pageRound(round, roundTitle(detail, round, index))),
  };
}

function pageRound(round: RoundDetail, title: string): PageRound {
  const { messages, reasoning, reply, aiderOutput, atFault, damage, written, meant, missing, extractedChecks } = round;
  return {
    messages,
    reasoning,
    reply,
    aiderOutput,
    atFault,
    damage,
    written,
    meant,
    missing,
    extractedChecks,
    title,
    facts: roundFacts(round),
    blocks: round.blocks.map((block, index) => pageBlock(block, blockName(block, index, round.blocks.length))),
  };
}

function pageBlock(block: BlockDetail, name: string): PageBlock {
  const { fate, causes, search, replace, nearest } = block;
  const lines = nearest && search ? compareLines(nearest.text, search) : [];
  const differingIn = (side: keyof ComparedLine): number[] =>
    lines.filter((line) => line[side] !== undefined).flatMap((line, index) => (differs(line) ? index : []));
  return {
    fate,
    causes,
    search,
    replace,
    nearest,
    name,
    notes: notesOn(block),
    differing: { file: differingIn("file"), search: differingIn("search") },
  };
}

/** A cause with no evidence is given its general meaning. */
function notesOn({ evidence, causes, matchLines }: BlockDetail): string[] {
  const notes = evidence.map(({ note, file, search }) =>
    file?.characters && search?.characters ? `${note} File: ${file.characters}. SEARCH: ${search.characters}.` : note,
  );
  const unexplained = causes.filter((cause) => !evidence.some((one) => one.cause === cause));
  notes.push(...unexplained.flatMap((cause) => lookUp(CAUSES, cause) ?? []));
  if (matchLines) notes.push(`It matches at lines ${matchLines.join(", ")}.`);
  return notes;
}
