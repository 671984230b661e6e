import { causesOfRound, type ScoredRound, type Scoring } from "../schema/scoring.js";
import type { Blame, Effect } from "../schema/vocabulary.js";
import { distinct } from "./grouping.js";

/** The loss that matters in a trial: that of its right code if it had any, and otherwise all that it lost. */
export interface Loss {
  /** Counted from 1. */
  rounds: number[];
  causes: string[];
  /** `aider` only if each of those rounds was Aider's fault. `null` where the scoring does not say. */
  blame: Blame | null;
  rightCode: boolean;
}

interface RoundCauses {
  blocks: { causes: string[]; landed: boolean }[];
  causes?: string[];
  dropReason?: string;
}

/** `undefined` for a trial that lost nothing. */
export function lossOf(scoring: Scoring): Loss | undefined {
  const rightCode = scoring.verdict === "format" || scoring.firstVerdict === "format";
  const rounds = decidingRounds(scoring);
  if (rounds.length === 0) return rightCode ? lossWithoutLostEdit(scoring) : undefined;
  const scored = rounds.flatMap((number) => scoring.rounds[number - 1] ?? []);
  return { rounds, causes: distinct(scored.flatMap(causesOfLoss)), blame: blameOf(scored), rightCode };
}

export function lostAnEdit({ effect, causes, blame }: ScoredRound): boolean {
  // A scoring that has `causes` sets `blame` on just these rounds.
  return causes ? blame !== undefined : LOSING_EFFECTS.has(effect);
}

/** The places of the blocks that a round's loss is down to. Harmless quirks of the others are no part of it. */
export function blocksAtFault({ blocks, dropReason }: RoundCauses): number[] {
  if (dropReason) return [];
  const withCauses = [...blocks.keys()].filter((index) => blocks[index]?.causes.length);
  const missed = withCauses.filter((index) => !blocks[index]?.landed);
  return missed.length > 0 ? missed : withCauses;
}

/** The causes of the reply as a whole, and those of each block at fault. */
export function causesOfLoss(round: RoundCauses): string[] {
  const ofAnyBlock = new Set<string>(round.blocks.flatMap((block) => block.causes));
  const ofReply = causesOfRound(round).filter((cause) => !ofAnyBlock.has(cause));
  const ofBlocks = blocksAtFault(round).flatMap((index) => round.blocks[index]?.causes ?? []);
  // Aider reads any line ends alike, so they lose no edit. A block lists them where they drifted.
  return [...ofReply, ...ofBlocks].filter((cause) => cause !== "line-endings");
}

const LOSING_EFFECTS = new Set<Effect | null>(["misapplied", "partial", "rejected", "dropped"]);

function decidingRounds({ rounds, verdict, firstVerdict, firstRounds, rescue }: Scoring): number[] {
  const losing = rounds.flatMap((round, index) => (lostAnEdit(round) ? index + 1 : []));
  if (firstVerdict === "format") return losing.filter((number) => number <= firstRounds);
  if (verdict === "format" && rescue?.round !== undefined && losing.includes(rescue.round)) return [rescue.round];
  return losing;
}

function blameOf(rounds: readonly ScoredRound[]): Blame | null {
  if (rounds.some((round) => round.blame === "model")) return "model";
  return rounds.every((round) => round.blame === "aider") ? "aider" : null;
}

/**
 * Right code can fail although every edit landed. A block was written for a later match, or an answer was wrapped in
 * prose, which is the model's doing. Or Aider changed the files in passing, as when it rewrites their line ends.
 */
function lossWithoutLostEdit({ rescue, firstRounds, rounds }: Scoring): Loss {
  const own = rounds.slice(0, rescue?.round ?? firstRounds);
  const loss = { rounds: [], rightCode: true };
  const ambiguous = own.some(({ blocks }) => blocks.some((block) => block.match === "ambiguous"));
  if (ambiguous) return { ...loss, causes: ["ambiguous"], blame: "model" };
  const drift = own.flatMap((round) => round.drift);
  if (rescue?.by === "unwrapping" || drift.length === 0) return { ...loss, causes: [], blame: "model" };
  return { ...loss, causes: drift.includes("line-endings") ? ["line-endings"] : [], blame: "aider" };
}
