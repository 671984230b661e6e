import { mergeText } from "../edit/merge.js";
import type { ReadBlock } from "../edit/types.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import { changesBetween, type Tree, treeText, withText } from "../schema/tree.js";
import { readAsBelieved } from "./believed.js";
import type { JudgedRound } from "./rounds.js";
import { type SentBlock, supersedes } from "./superseded.js";

/** The files as they would be had all the replies been applied as they were meant. */
export interface Sequence {
  /** A lost block that the model later sent anew is left out. */
  files: Tree;
  /** With those blocks too, where no later one changes the same lines. */
  withSuperseded: Tree;
  /** What replies make of the files that they were written for, where those were not the ones on disk. */
  believed: { round: number; files: Tree }[];
  /** The first round with an edit that stayed lost and whose meaning cannot be told. */
  unreadable?: number;
}

export async function extractSequence(rounds: JudgedRound[], start: Tree, blobs: Blobs): Promise<Sequence> {
  const sequence: Sequence = { files: start, withSuperseded: start, believed: [] };
  for (const [index, round] of rounds.entries()) {
    const later = rounds
      .slice(index + 1)
      .flatMap((each) => each.analysis.blocks.map((block) => ({ block, round: each })));
    const all = round.analysis.blocks.map((_, at) => at);
    const standing = all.filter((at) => stillMeant(round, at, later));
    const unreadable =
      standing.some((at) => isUnreadable(round, at)) ||
      (standing.length > 0 && quotesMarkers(round)) ||
      (round.extracted === null &&
        all.length > 0 &&
        standing.length === all.length &&
        round.delivery.effect !== "exact" &&
        round.delivery.effect !== "lenient");
    const believed = await readAsBelieved(round, unreadable, sequence.files, rounds.slice(0, index), blobs);
    if (unreadable && !believed) sequence.unreadable ??= round.number;
    if (believed) sequence.believed.push({ round: round.number, files: believed.after });
    const next = (files: Tree, blocks: number[]): Tree =>
      believed
        ? carryOver(believed.before, believed.after, files, blobs)
        : carryOver(round.before, meantBy(round, blocks, blobs), files, blobs);
    sequence.withSuperseded = next(sequence.withSuperseded, all);
    sequence.files = next(sequence.files, standing);
  }
  return sequence;
}

/** Whether two trees differ by no more than line ends, a byte order mark, blank lines and empty files. */
export function sameButForDrift(a: Tree, b: Tree, blobs: Blobs): boolean {
  const lines = (tree: Tree, path: string): string =>
    (tree[path] ? blobText(blobs, tree[path].blob) : "")
      .replace(/^\ufeff/, "")
      .split(/\r\n?|\n/)
      .filter((line) => line.trim() !== "")
      .join("\n");
  return Object.keys(changesBetween(a, b)).every((path) => lines(a, path) === lines(b, path));
}

/** Applies the change from `base` to `theirs` to `ours`, in which `theirs` wins a conflict. */
export function carryOver(base: Tree, theirs: Tree, ours: Tree, blobs: Blobs): Tree {
  const merged: Record<string, string> = {};
  for (const [path, text] of Object.entries(treeText(changesBetween(base, theirs), blobs))) {
    const was = base[path]?.blob;
    const mine = ours[path]?.blob;
    merged[path] = !was || !mine || was === mine ? text : mergeText(blobText(blobs, was), blobText(blobs, mine), text);
  }
  return withText(ours, merged, blobs);
}

/** Refusing an edit to a read-only file is the harness's own doing, and loses nothing. */
export function isRefused({ path, extracted }: ReadBlock, { context }: JudgedRound): boolean {
  return path !== null && context.readOnly.includes(path) && !extracted;
}

function stillMeant(round: JudgedRound, at: number, later: SentBlock[]): boolean {
  const block = round.analysis.blocks[at];
  if (!block || isRefused(block, round)) return false;
  if (round.delivery.landed[at]) return true;
  // Damage stays in the file when the edit is sent again, unless the whole file is.
  const damaged = round.delivery.effect === "misapplied";
  if (damaged && block.extracted) return true;
  return !later.some((other) => (!damaged || other.block.kind === "whole-file") && supersedes(other, { block, round }));
}

function isUnreadable({ analysis, delivery }: JudgedRound, at: number): boolean {
  return !analysis.blocks[at]?.extracted && !delivery.landed[at];
}

/** Where Aider has written markers into a file, a reply that quotes them has no one reading, and Aider's may be right. */
function quotesMarkers({ context: { files, editable, earlier = [] }, delivery }: JudgedRound): boolean {
  const isMarked = (text = ""): boolean => /^<{5,9} SEARCH/m.test(text);
  const [start] = earlier;
  return (
    delivery.effect === "misapplied" &&
    editable.some((path) => start && isMarked(files[path]) && !isMarked(start[path]))
  );
}

function meantBy(round: JudgedRound, blocks: number[], blobs: Blobs): Tree {
  const { analysis, delivery, before, after, extracted } = round;
  if (extracted && blocks.length === analysis.blocks.length) return extracted;
  // Aider can apply what extraction leaves alone. Then the bytes are the best reading there is.
  if (blocks.some((at) => delivery.landed[at] && !analysis.blocks[at]?.extracted)) {
    return carryOver(
      before,
      withText(before, analysis.extractOnly(blocks.filter((at) => !delivery.landed[at])), blobs),
      after,
      blobs,
    );
  }
  return round.context.cutOff ? before : withText(before, analysis.extractOnly(blocks), blobs);
}
