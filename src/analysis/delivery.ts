import type { Effect } from "../schema/vocabulary.js";
import { countEach } from "./grouping.js";
import { causesOfLoss } from "./loss.js";
import type { RoundRow, TrialRow } from "./rows.js";

/** How the edits of some trials fared. These figures count blocks and rounds; `Losses` counts trials. */
export interface Delivery {
  /** Blocks that had to match, and those of them that matched byte for byte, once. */
  blocks: number;
  exactBlocks: number;
  /** Rounds in which Aider wrote what was not meant and reported no failure. */
  silentMisapplies: number;
  effects: Partial<Record<Effect, number>>;
  /** Where an edit was lost: the blocks with each cause, and the replies with it as a whole. The most frequent first. */
  causes: { name: string; count: number }[];
}

export function deliveryOf(rows: readonly TrialRow[]): Delivery {
  const rounds = rows.flatMap((row) => row.rounds).filter(({ role }) => role !== "architect");
  const blocks = rounds.flatMap((round) => round.blocks).filter(hasToMatch);
  const effects = countEach(rounds.flatMap(({ effect }) => effect ?? []));
  return {
    blocks: blocks.length,
    exactBlocks: blocks.filter(({ match }) => match === "exact").length,
    silentMisapplies: rounds.filter(({ silent }) => silent).length,
    effects: Object.fromEntries(effects.map(({ name, count }) => [name, count])),
    causes: countEach(rounds.filter(({ lostEdit }) => lostEdit).flatMap(causesOfLoss)),
  };
}

/** A whole file or a definition has nothing to match, and nor has the block that creates a file. */
function hasToMatch({ match, causes }: RoundRow["blocks"][number]): boolean {
  return match === "empty" ? causes.includes("empty-search") : match !== null;
}
