import type { Effect } from "../schema/vocabulary.js";
import { countEach } from "./grouping.js";
import type { RoundRow, TrialRow } from "./rows.js";

/** How the edits of some trials fared, over all their rounds. */
export interface Delivery {
  /** Blocks that had to match, and those of them that matched byte for byte, once. */
  blocks: number;
  exactBlocks: number;
  /** Rounds in which Aider wrote what was not meant and reported no failure. */
  silentMisapplies: number;
  effects: Partial<Record<Effect, number>>;
  /** Blocks with each cause, and rounds dropped for each reason, where an edit went wrong. The most frequent first. */
  causes: { name: string; count: number }[];
}

const WENT_WRONG = new Set<Effect | null>(["misapplied", "partial", "rejected", "dropped"]);

export function deliveryOf(rows: readonly TrialRow[]): Delivery {
  const rounds = rows.flatMap((row) => row.rounds).filter(({ role }) => role !== "architect");
  const matches = rounds.flatMap(({ blocks }) => blocks.filter(hasToMatch).map(({ match }) => match));
  const effects = countEach(rounds.flatMap(({ effect }) => effect ?? []));
  return {
    blocks: matches.length,
    exactBlocks: matches.filter((match) => match === "exact").length,
    silentMisapplies: rounds.filter(({ silent }) => silent).length,
    effects: Object.fromEntries(effects.map(({ name, count }) => [name, count])),
    causes: countEach(rounds.filter(({ effect }) => WENT_WRONG.has(effect)).flatMap(causesOfLoss)),
  };
}

/** A whole file or a definition has nothing to match, and nor has the block that creates a file. */
function hasToMatch({ match, causes }: RoundRow["blocks"][number]): boolean {
  return match === "empty" ? causes.includes("empty-search") : match !== null;
}

/** A block that landed cost nothing, unless it did damage on the way. */
function causesOfLoss({ blocks, effect, dropReason }: RoundRow): string[] {
  const causes = blocks.filter(({ landed }) => !landed || effect === "misapplied").flatMap((block) => block.causes);
  return dropReason ? [...causes, dropReason] : causes;
}
