import { commandLine } from "../../analysis/command-line.js";
import { blocksAtFault } from "../../analysis/loss.js";
import { type RoundRow, type TrialRow, trialRow } from "../../analysis/rows.js";
import type { ReadBlock } from "../../edit/types.js";
import { readRequest } from "../../model/request.js";
import type { Message } from "../../model/types.js";
import { type Blobs, blobText } from "../../schema/blobs.js";
import type { Block } from "../../schema/block.js";
import { isBaseline } from "../../schema/job.js";
import type { Check, Tally } from "../../schema/outcome.js";
import type { Round } from "../../schema/recording.js";
import type { Scenario } from "../../schema/scenario.js";
import type { ScoredRound, Trial } from "../../schema/scoring.js";
import { applyChanges, changesBetween } from "../../schema/tree.js";
import { readRound } from "../../score/read-round.js";
import { readScenario } from "../../store/scenarios.js";
import { type BlockFate, fateOf } from "./block-fate.js";
import { describeBlock } from "./diagnosis.js";
import { decidingRound, summaryOf } from "./summary.js";
import { treeDiff } from "./tree-diff.js";

/** A trial with its blobs opened. It is the JSON of `show`. */
export interface TrialDetail extends Omit<TrialRow, "rounds"> {
  /** One sentence that names the cause of the verdict. */
  summary: string;
  /** The round whose lost edit the summary speaks of, counted from 1. */
  decidingRound?: number;
  rounds: RoundDetail[];
  failed: Check[];
  testOutput?: string;
  /** Diffs from the starting files: to the final ones, and in a `format` trial to the extracted code that passes. */
  final: string;
  rescued?: string;
  replay: string;
}

export interface RoundDetail extends Omit<RoundRow, "blocks"> {
  ms: number;
  /** The request, in full. */
  messages: Message[];
  reply: string;
  reasoning?: string;
  aiderOutput?: string;
  blocks: BlockDetail[];
  /** The places of the blocks that its loss is down to, those with a fault of the model's first. */
  atFault: number[];
  damage: string[];
  /** Diffs for reading: what the round changed, and what its reply meant. `null` where that cannot be told. */
  written: string;
  meant: string | null;
  /** For a round that lost an edit: the diff from what was written to what was meant. */
  missing?: string;
  extractedChecks?: Tally;
}

export interface BlockDetail extends Block, Partial<Pick<ReadBlock, "search" | "replace" | "nearest">> {
  landed: boolean;
  fate: BlockFate;
  diagnosis: string;
}

/** `reference` is how the replay command names the run. */
export async function trialDetail(trial: Trial, blobs: Blobs, reference: string): Promise<TrialDetail> {
  const { recording, scoring } = trial;
  const row = trialRow(trial);
  const scenario = readScenario(blobs, recording.job.scenario.blob);
  const rounds: RoundDetail[] = [];
  for (const [index, round] of recording.rounds.entries()) {
    const summary = row.rounds[index];
    const scored = scoring.rounds[index];
    if (!summary || !scored) continue;
    const before = applyChanges(scenario.files, round.documents, round.before);
    const after = applyChanges(scenario.files, round.documents, round.after);
    const texts = await blockTexts(trial, index, scenario, blobs);
    const meant = scored.extracted && treeDiff(before, scored.extracted, blobs);
    const atFault = summary.lostEdit ? modelsFirst(blocksAtFault(scored), scored) : [];
    const meantFiles = scored.extracted && applyChanges(before, scored.extracted);
    rounds.push({
      ...summary,
      ms: round.ms,
      messages: messagesOf(round, blobs),
      reply: blobText(blobs, round.reply),
      reasoning: round.reasoning && blobText(blobs, round.reasoning),
      aiderOutput: round.aider && blobText(blobs, round.aider.output),
      blocks: blockDetails(scored, texts, atFault),
      atFault,
      damage: scored.damage,
      // The baseline's reply is put in place by extraction itself, so after a rescore it is the scoring that knows.
      written: isBaseline(row) ? (meant ?? "") : treeDiff(before, changesBetween(before, after), blobs),
      meant,
      missing: summary.lostEdit && meantFiles ? treeDiff(after, changesBetween(after, meantFiles), blobs) : undefined,
      extractedChecks: scored.extractedChecks,
    });
  }
  return {
    ...row,
    summary: summaryOf(row, scoring),
    decidingRound: decidingRound(row, scoring),
    rounds,
    failed: scoring.outcome.failed,
    testOutput: scoring.outcome.output && blobText(blobs, scoring.outcome.output),
    final: treeDiff(scenario.files, recording.final, blobs),
    rescued: scoring.rescue && treeDiff(scenario.files, scoring.rescue.files, blobs),
    replay: commandLine(["replay", reference, row.id]),
  };
}

type BlockText = Pick<BlockDetail, "search" | "replace" | "nearest">;

function modelsFirst(places: readonly number[], { blocks }: ScoredRound): number[] {
  const isAiders = (place: number): number => Number(blocks[place]?.evidence.every(({ blame }) => blame === "aider"));
  return places.toSorted((a, b) => isAiders(a) - isAiders(b));
}

function blockDetails(round: ScoredRound, texts: readonly BlockText[], atFault: readonly number[]): BlockDetail[] {
  return round.blocks.map((stored, index) => {
    const block = { ...stored, ...texts[index] };
    return {
      ...block,
      fate: fateOf(stored, round, atFault.includes(index)),
      diagnosis: describeBlock(block, index, round.blocks.length),
    };
  });
}

/**
 * The text of a round's blocks, which is not stored: the reply is read again. Another version may have scored
 * the run. Where it read other blocks, no text is better than the wrong one.
 */
async function blockTexts(
  { recording, scoring }: Trial,
  index: number,
  scenario: Scenario,
  blobs: Blobs,
): Promise<BlockText[]> {
  const round = recording.rounds[index];
  const stored = scoring.rounds[index]?.blocks ?? [];
  if (!round || stored.every(({ match }) => match === null)) return [];
  const earlier = recording.rounds.slice(0, index);
  const { analysis, context } = await readRound(round, scenario, blobs, earlier, recording.job.prompt);
  const { blocks } = analysis;
  const same = blocks.length === stored.length && blocks.every(({ path }, place) => path === stored[place]?.path);
  if (!same) return [];
  return blocks.map((block) => ({
    search: block.search,
    replace: block.replace,
    nearest: block.nearest ?? textAtPlace(block, block.path === null ? undefined : context.files[block.path]),
  }));
}

/** For a block with no nearest text, as when it matches: the file's lines at its place. */
function textAtPlace({ match, span, search, evidence }: ReadBlock, file: unknown): ReadBlock["nearest"] {
  if (match === "exact" || match === "ambiguous") return span && { line: span.start + 1, text: search };
  if (match !== "none" || typeof file !== "string") return undefined;
  const lines = span && file.split(/(?<=\n)/).slice(span.start, span.end);
  if (span && lines?.length) return { line: span.start + 1, text: lines.join("") };
  const { line, file: quoted } = evidence.find((one) => one.file) ?? {};
  return line !== undefined && quoted ? { line, text: quoted.text } : undefined;
}

function messagesOf({ exchanges: [first] }: Round, blobs: Blobs): Message[] {
  if (!first) return [];
  const body = blobs.get(first.request);
  try {
    return readRequest(body).messages;
  } catch {
    return [{ role: "user", content: body.toString() }];
  }
}
