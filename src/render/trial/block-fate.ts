import type { ScoredRound } from "../../schema/scoring.js";

/** What became of a block. The sentence squares that with how it matched, so that the two never seem to disagree. */
export interface BlockFate {
  state: "applied" | "harmless" | "lost" | "damaged";
  sentence: string;
}

type ScoredBlock = ScoredRound["blocks"][number];

export function fateOf(block: ScoredBlock, round: ScoredRound, atFault: boolean): BlockFate {
  // The baseline has no effect, since no tool stands between its reply and the files.
  if (round.effect === null) {
    return block.landed ? fate("applied", "Put in place.") : fate("lost", "Could not be put in place.");
  }
  if (round.effect === "misapplied" && isDamaged(block, round, atFault)) {
    return fate("damaged", "Written wrongly: the file is not as the reply meant it.");
  }
  if (block.causes.includes("no-change")) return fate("harmless", "It only quotes the file, and changes nothing.");
  if (block.causes.includes("already-applied")) return fate("harmless", "Nothing to do: the file has this already.");
  return block.landed ? fate("applied", howItLanded(block)) : fate("lost", whyItMissed(block, round));
}

/** A block's code can stand in a file that Aider ruined, as when it writes the block's raw text over the file. */
function isDamaged({ path, landed }: ScoredBlock, { damage, blocks }: ScoredRound, atFault: boolean): boolean {
  const inDamagedFile = path === null || damage.some((sentence) => sentence.includes(path));
  const othersExplainIt = blocks.some((other) => other.path === path && !other.landed);
  return inDamagedFile && (atFault || !landed || !othersExplainIt);
}

function howItLanded({ match }: ScoredBlock): string {
  if (match === "none") return "Applied, although SEARCH is not exactly the file's text.";
  return match === "ambiguous" ? "Applied at the first of its matches." : "Applied.";
}

function whyItMissed({ match, causes }: ScoredBlock, { dropReason }: ScoredRound): string {
  if (dropReason) return "Not applied: Aider dropped the whole reply.";
  if (match === "none") return "Not applied: SEARCH is not exactly the file's text.";
  if (causes.length === 0) return "Not applied, through no fault of this block.";
  return match === "exact" ? "Not applied, although its SEARCH text is right." : "Not applied.";
}

function fate(state: BlockFate["state"], sentence: string): BlockFate {
  return { state, sentence };
}
