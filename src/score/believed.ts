import type { Blobs } from "../schema/blobs.js";
import type { Block } from "../schema/block.js";
import { changesBetween, type Tree, treeText, withText } from "../schema/tree.js";
import type { Cause } from "../schema/vocabulary.js";
import { analyze } from "./read-round.js";
import type { JudgedRound } from "./rounds.js";

/** The files that a model thought it was editing, and what its reply makes of them. */
export interface Belief {
  before: Tree;
  after: Tree;
}

const OTHER_STATE: Cause[] = ["already-applied", "stale", "not-in-file"];

/**
 * Reads a reply against other files than those on disk, where it fits them better. A model may take its earlier edits
 * for landed as they were `meant`, or for not landed at all.
 */
export async function readAsBelieved(
  round: JudgedRound,
  unreadable: boolean,
  meant: Tree,
  earlier: readonly JudgedRound[],
  blobs: Blobs,
): Promise<Belief | undefined> {
  const { blocks } = round.analysis;
  if (!unreadable && blocks.every(fitsState)) return undefined;
  const stale = blocks.some(({ causes }) => causes.includes("stale"));
  let loose: Belief | undefined;
  for (const before of [meant, ...(stale ? earlier.map((each) => each.before).reverse() : [])]) {
    const differing = changesBetween(round.before, before);
    if (Object.keys(differing).length === 0) continue;
    const same = Object.entries(round.context.files).filter(([path]) => !Object.hasOwn(differing, path));
    const files = { ...Object.fromEntries(same), ...treeText(differing, blobs) };
    const reading = await analyze({ ...round.context, files });
    if (!reading.extracted) continue;
    const belief = { before, after: withText(before, reading.extracted, blobs) };
    if (reading.blocks.every(fitsState)) return belief;
    loose ??= belief;
  }
  return unreadable ? loose : undefined;
}

/** However it misquotes them, the block was written for these very files. */
function fitsState({ match, causes }: Block): boolean {
  return match !== "ambiguous" && !causes.some((cause) => OTHER_STATE.includes(cause));
}
