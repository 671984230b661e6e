import { type RoundRow, type TrialRow, trialRow } from "../../analysis/rows.js";
import { shellWord } from "../../base/plain-text.js";
import type { ReadBlock } from "../../edit/types.js";
import { PROTOCOL_BY_NAME } from "../../model/protocols.js";
import type { Message } from "../../model/types.js";
import { type Blobs, blobText } from "../../schema/blobs.js";
import type { Block } from "../../schema/block.js";
import type { Round } from "../../schema/recording.js";
import type { Run } from "../../schema/run.js";
import type { Scenario } from "../../schema/scenario.js";
import type { Check, Tally, Trial } from "../../schema/scoring.js";
import { applyChanges, changesBetween } from "../../schema/tree.js";
import { readRound } from "../../score/read-round.js";
import { readScenario } from "../../store/scenarios.js";
import { describeBlock } from "./diagnosis.js";
import { treeDiff } from "./tree-diff.js";

export interface BlockDetail extends Block, Partial<Pick<ReadBlock, "search" | "replace" | "nearest">> {
  landed: boolean;
  diagnosis: string;
}

export interface RoundDetail extends Omit<RoundRow, "blocks"> {
  ms: number;
  /** The request, in full. */
  messages: Message[];
  reply: string;
  reasoning?: string;
  aiderOutput?: string;
  blocks: BlockDetail[];
  damage: string[];
  /** Diffs for reading: what the round changed, and what its reply meant. `null` where that cannot be told. */
  written: string;
  meant: string | null;
  extractedChecks?: Tally;
}

/** A trial with its blobs opened. */
export interface TrialDetail extends Omit<TrialRow, "rounds"> {
  rounds: RoundDetail[];
  failed: Check[];
  testOutput?: string;
  /** Diffs from the starting files: to the final ones, and in a `format` trial to the extracted code that passes. */
  final: string;
  rescued?: string;
  replay: string;
}

/** `reference` is how the replay command names the run. */
export async function trialDetail({ blobs }: Run, trial: Trial, reference: string): Promise<TrialDetail> {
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
    const texts = await blockTexts(scored.blocks, round, recording.rounds.slice(0, index), scenario, blobs);
    const meant = scored.extracted && treeDiff(before, scored.extracted, blobs);
    rounds.push({
      ...summary,
      ms: round.ms,
      messages: messagesOf(round, blobs),
      reply: blobText(blobs, round.reply),
      reasoning: round.reasoning && blobText(blobs, round.reasoning),
      aiderOutput: round.aider && blobText(blobs, round.aider.output),
      blocks: scored.blocks.map((stored, at) => {
        const block = {
          ...stored,
          search: texts[at]?.search,
          replace: texts[at]?.replace,
          nearest: realText(texts[at]),
        };
        return { ...block, diagnosis: describeBlock(block, at, scored.blocks.length) };
      }),
      damage: scored.damage,
      // A raw reply is put in place by extraction itself, so after a rescore it is the scoring that knows.
      written: row.tool === "raw" ? (meant ?? "") : treeDiff(before, changesBetween(before, after), blobs),
      meant,
      extractedChecks: scored.extractedChecks,
    });
  }
  return {
    ...row,
    rounds,
    failed: scoring.outcome.failed,
    testOutput: scoring.outcome.output && blobText(blobs, scoring.outcome.output),
    final: treeDiff(scenario.files, recording.final, blobs),
    rescued: scoring.rescue && treeDiff(scenario.files, scoring.rescue.files, blobs),
    replay: `patchbench replay ${shellWord(reference)} ${shellWord(row.id)}`,
  };
}

/** Another version may have scored the run. Where it read other blocks, no text is better than the wrong one. */
async function blockTexts(
  stored: readonly Block[],
  round: Round,
  earlier: readonly Round[],
  scenario: Scenario,
  blobs: Blobs,
): Promise<ReadBlock[]> {
  if (stored.every(({ match }) => match === null)) return [];
  const { blocks } = (await readRound(round, scenario, blobs, earlier)).analysis;
  const same = blocks.length === stored.length && blocks.every(({ path }, at) => path === stored[at]?.path);
  return same ? blocks : [];
}

/** A block that matches has no nearest text: the file's text is its own. */
function realText(block: ReadBlock | undefined): ReadBlock["nearest"] {
  const matches = block?.match === "exact" || block?.match === "ambiguous";
  return block?.nearest ?? (matches && block.span ? { line: block.span.start + 1, text: block.search } : undefined);
}

function messagesOf({ exchanges: [first] }: Round, blobs: Blobs): Message[] {
  if (!first) return [];
  const body = blobs.get(first.request);
  try {
    return PROTOCOL_BY_NAME[first.protocol].readRequest(body).messages;
  } catch {
    return [{ role: "user", content: body.toString() }];
  }
}
