import { changesNothing } from "../edit/delivery.js";
import { linesOf, sameButForWhitespace } from "../edit/lines.js";
import { mergeText } from "../edit/merge.js";
import { markerOn } from "../edit/parse/markers.js";
import { textIn } from "../edit/readings/workspace.js";
import type { ReadBlock, TextFiles } from "../edit/types.js";
import type { Cause } from "../schema/vocabulary.js";
import { alternativeReadings } from "./readings.js";
import { analyze, isRefused, type JudgedRound } from "./round.js";
import { addsAgain, type SentBlock, supersedes } from "./superseded.js";

// Every set of files here holds only those that differ from the files of the first round.

/** What a request and its retries meant in all. */
export interface Sequence {
  /** A lost block that the model later sent anew is left out. */
  files: TextFiles;
  /** With those blocks too, where no later one changes the same lines. */
  withSuperseded: TextFiles;
  /** What each reply alone makes of the files that it was written for, and what was on disk after it. */
  steps: { meant: TextFiles[]; disk: TextFiles }[];
  /** The first round, counted from 1, with an edit that stayed lost and whose meaning cannot be told. */
  unreadable?: number;
  /** An edit that changes only whitespace stayed lost. Comparing the files would take that for harmless. */
  lostWhitespace: boolean;
}

/** The files that a model took itself to be editing, and what its reply makes of them. */
interface Assumption {
  before: TextFiles;
  after: TextFiles;
}

const QUOTES_OTHER_FILES: Cause[] = ["already-applied", "stale", "not-in-file"];

/** The sum of some replies in each way that they can be taken, the likeliest first. */
export async function sumReplies(
  rounds: readonly JudgedRound[],
): Promise<{ readings: TextFiles[]; unreadable?: number }> {
  const { files, unreadable } = await sequenceOf(rounds);
  const readings = new Map([[JSON.stringify(files), files]]);
  for (const other of alternativeReadings(rounds)) {
    const sum = (await sequenceOf(other.rounds)).files;
    readings.set(JSON.stringify(sum), sum);
  }
  return { readings: [...readings.values()], unreadable };
}

/**
 * Takes the replies in order, and merges the change that each one meant into the sum so far. If the first reply loses
 * a signature and a body, and the second sends the body again, the sum has the first's signature and the second's body.
 */
export async function sequenceOf(rounds: readonly JudgedRound[]): Promise<Sequence> {
  const start = rounds[0]?.context.files ?? {};
  const sequence: Sequence = { files: {}, withSuperseded: {}, steps: [], lostWhitespace: false };
  for (const [index, round] of rounds.entries()) {
    const { context, analysis, delivery, after } = round;
    const disks = [{}, ...sequence.steps.map(({ disk }) => disk)];
    const before = after ? (disks.at(-1) ?? {}) : sequence.files;
    const later = rounds
      .slice(index + 1)
      .flatMap((each) => each.analysis.blocks.map((block) => ({ block, round: each })));
    const all = [...analysis.blocks.keys()];
    const standing = all.filter((at) => isStillMeant(round, at, later));
    const lost = analysis.blocks.filter((_, at) => standing.includes(at) && !delivery.landed[at]);
    // Beside edits that can be read, one for a path outside the repository has no bearing on the tests.
    const isBeside = ({ causes }: ReadBlock): boolean =>
      causes.includes("protected-path") && analysis.blocks.some(({ extracted }) => extracted);
    const unreadable = lost.some((block) => !block.extracted && !isBeside(block));
    const isStale = analysis.blocks.some(({ causes }) => causes.includes("stale"));
    const repeated = rounds.slice(0, index).findIndex((earlier) => resendsLandedBlock(round, earlier));
    const followsDamage = rounds[index - 1]?.delivery.effect === "misapplied";
    const candidates = [sequence.files, ...(isStale || followsDamage ? disks.toReversed() : [])];
    if (repeated >= 0) candidates.unshift(disks[repeated] ?? {});
    const misfits = unreadable || repeated >= 0 || !analysis.blocks.every(fitsItsFiles);
    const assumed =
      after && (misfits || followsDamage)
        ? await readAgainstAssumedFiles(round, start, before, candidates, unreadable)
        : undefined;
    if ((unreadable && !assumed) || (standing.length > 0 && quotesMarkers(round))) sequence.unreadable ??= index + 1;
    sequence.lostWhitespace ||= lost.some(changesOnlyWhitespace);

    const add = (sum: TextFiles, blocks: number[]): TextFiles =>
      assumed
        ? carryOver((path) => textIn(assumed.before, path) ?? textIn(start, path), assumed.after, sum, start)
        : carryOver((path) => textIn(context.files, path), meantBy(round, blocks), sum, start);
    sequence.withSuperseded = add(sequence.withSuperseded, all);
    sequence.files = add(sequence.files, standing);
    const alone = analysis.readings[0] && all.length > 0 ? [{ ...before, ...analysis.readings[0] }] : [];
    const meant = assumed ? [{ ...assumed.before, ...assumed.after }, ...(misfits ? [] : alone)] : alone;
    sequence.steps.push({ meant, disk: after ? { ...before, ...after } : sequence.files });
  }
  return sequence;
}

/** Applies the change from `base` to `theirs` to the `sum`. In a conflict the change wins. */
function carryOver(
  base: (path: string) => string | undefined,
  theirs: TextFiles,
  sum: TextFiles,
  start: TextFiles,
): TextFiles {
  const merged = Object.entries(theirs).map(([path, text]) => {
    const was = base(path);
    const ours = textIn(sum, path) ?? textIn(start, path);
    return [path, was === undefined || ours === undefined || was === ours ? text : mergeText(was, ours, text)];
  });
  return { ...sum, ...Object.fromEntries(merged) };
}

/**
 * A model may take its earlier edits for landed as it meant them, or for not landed at all. This reads a reply against
 * each such set of files, and gives the first that it fits.
 */
async function readAgainstAssumedFiles(
  { context }: JudgedRound,
  start: TextFiles,
  disk: TextFiles,
  candidates: readonly TextFiles[],
  unreadable: boolean,
): Promise<Assumption | undefined> {
  let loose: Assumption | undefined;
  for (const before of candidates) {
    const paths = Object.keys({ ...disk, ...before });
    const texts = paths.map((path) => [path, textIn(before, path) ?? textIn(start, path) ?? ""] as const);
    if (texts.every(([path, text]) => text === (textIn(context.files, path) ?? ""))) continue;
    const shown = [...context.editable, ...context.readOnly, ...paths].flatMap((path) => {
      const text = textIn(context.files, path);
      return text === undefined ? [] : [[path, text] as const];
    });
    const { extracted, blocks } = await analyze({ ...context, files: Object.fromEntries([...shown, ...texts]) });
    if (extracted && blocks.every(fitsItsFiles)) return { before, after: extracted };
    if (extracted && unreadable) loose ??= { before, after: extracted };
  }
  return loose;
}

/** An insertion still matches after it has landed. Sent again with changes, it is meant in place of the first, not beside it. */
function resendsLandedBlock({ analysis }: JudgedRound, earlier: JudgedRound): boolean {
  const { landed: hasLanded, effect } = earlier.delivery;
  const landed = earlier.analysis.blocks.filter((_, at) => hasLanded[at] || effect === "misapplied");
  return analysis.blocks.some((block) => block.match !== null && landed.some((old) => addsAgain(block, old)));
}

/** Whether nothing suggests that the block was written for another version of its file. */
function fitsItsFiles({ match, causes }: ReadBlock): boolean {
  return match !== "ambiguous" && !causes.some((cause) => QUOTES_OTHER_FILES.includes(cause));
}

function isStillMeant(round: JudgedRound, at: number, later: readonly SentBlock[]): boolean {
  const block = round.analysis.blocks[at];
  if (!block || isRefused(block, round.context)) return false;
  if (round.delivery.landed[at]) return true;
  // Damage stays in the file when the edit is sent again, unless the whole file is.
  const wasWritten = block.path === null || Object.hasOwn(round.after ?? {}, block.path);
  const damaged = round.delivery.effect === "misapplied" && wasWritten;
  if (damaged && block.extracted) return true;
  return !later.some((other) => (!damaged || other.block.kind === "whole-file") && supersedes(other, { block, round }));
}

/** Aider can apply a draft, which is not extracted. What landed is then part of the sum all the same. */
function meantBy({ analysis, delivery }: JudgedRound, blocks: readonly number[]): TextFiles {
  return analysis.extractOnly(blocks.filter((at) => analysis.blocks[at]?.extracted || delivery.landed[at]));
}

function changesOnlyWhitespace(block: ReadBlock): boolean {
  return block.match !== null && !changesNothing(block) && sameButForWhitespace(block.search, block.replace);
}

/** Where Aider has written markers into a file, a reply that quotes them has no one reading, and Aider's may be right. */
function quotesMarkers({ context: { files, editable, earlier = [] }, delivery }: JudgedRound): boolean {
  const [start] = earlier;
  const hasMarker = (all: TextFiles, path: string): boolean =>
    linesOf(textIn(all, path) ?? "")
      .map(markerOn)
      .some((marker) => marker?.weak === false && marker.role !== "divider");
  return (
    delivery.effect === "misapplied" &&
    editable.some((path) => start && hasMarker(files, path) && !hasMarker(start, path))
  );
}
