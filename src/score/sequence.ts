import { changesNothing } from "../edit/delivery.js";
import { linesOf, sameButForWhitespace } from "../edit/lines.js";
import { mergeText } from "../edit/merge.js";
import { markerOn } from "../edit/parse/markers.js";
import { textIn } from "../edit/readings/workspace.js";
import type { ReadBlock, TextFiles } from "../edit/types.js";
import { assumedFiles } from "./assumed-files.js";
import { alternativeReadings } from "./readings.js";
import { isRefused, type JudgedRound } from "./round.js";
import { type SentBlock, supersedes } from "./superseded.js";

// Every set of files here holds only those that differ from the files of the first round.

/** What a request and its retries meant in all. */
export interface Sequence {
  /** A lost block that the model later sent anew is left out. */
  files: TextFiles;
  /** With those blocks too, where no later one changes the same lines. */
  withSuperseded: TextFiles;
  /** Where a retry quotes what Aider damaged, the model has seen that file. This takes it to mean all that it left there. */
  asSeen: TextFiles;
  /** What each reply alone makes of the files that it was written for, and what was on disk after it. */
  steps: { meant: TextFiles[]; disk: TextFiles }[];
  /** The first round, counted from 1, with an edit that stayed lost and whose meaning cannot be told. */
  unreadable?: number;
  /** An edit that changes only whitespace stayed lost. Comparing the files would take that for harmless. */
  lostWhitespace: boolean;
}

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
  const sequence: Sequence = { files: {}, withSuperseded: {}, asSeen: {}, steps: [], lostWhitespace: false };
  const repeats = rounds.filter((round, index) => repeatsApplied(round, rounds.slice(0, index)));
  for (const [index, round] of rounds.entries()) {
    const { context, analysis, delivery, after } = round;
    const disks = [{}, ...sequence.steps.map(({ disk }) => disk)];
    const before = after ? (disks.at(-1) ?? {}) : sequence.files;
    if (repeats.includes(round)) {
      sequence.steps.push({ meant: sequence.steps.at(-1)?.meant ?? [], disk: { ...before, ...after } });
      continue;
    }
    const later = rounds
      .slice(index + 1)
      .filter((each) => !repeats.includes(each))
      .flatMap((each) => each.analysis.blocks.map((block) => ({ block, round: each })));
    const all = [...analysis.blocks.keys()];
    const standing = all.filter((at) => isStillMeant(round, at, later));
    const lost = analysis.blocks.filter((_, at) => standing.includes(at) && !delivery.landed[at]);
    // Beside edits that can be read, one for a path outside the repository has no bearing on the tests.
    const isBeside = ({ causes }: ReadBlock): boolean =>
      causes.includes("protected-path") && analysis.blocks.some(({ extracted }) => extracted);
    const unreadable = lost.some((block) => !block.extracted && !isBeside(block));
    const past = { rounds: rounds.slice(0, index), disks, sum: sequence.files };
    const assumed = after && index > 0 ? await assumedFiles(round, past, unreadable) : undefined;
    if ((unreadable && !assumed) || (standing.length > 0 && quotesMarkers(round))) sequence.unreadable ??= index + 1;
    sequence.lostWhitespace ||= lost.some(changesOnlyWhitespace);

    const add = (sum: TextFiles, blocks: number[]): TextFiles =>
      assumed
        ? carryOver((path) => textIn(assumed.before, path) ?? textIn(start, path), assumed.after, sum, start)
        : carryOver((path) => textIn(context.files, path), meantBy(round, blocks), sum, start);
    const quotesDamage = !assumed && past.rounds.some(({ delivery }) => delivery.effect === "misapplied");
    sequence.asSeen = quotesDamage
      ? { ...sequence.asSeen, ...meantBy(round, standing) }
      : add(sequence.asSeen, standing);
    sequence.withSuperseded = add(sequence.withSuperseded, all);
    sequence.files = add(sequence.files, standing);
    const alone = analysis.readings[0] && all.length > 0 ? [{ ...before, ...analysis.readings[0] }] : [];
    const meant = assumed ? [{ ...assumed.before, ...assumed.after }, ...(assumed.alsoFitsDisk ? alone : [])] : alone;
    sequence.steps.push({ meant, disk: after ? { ...before, ...after } : sequence.files });
  }
  return sequence;
}

/** A reply that is sent again word for word means what it meant before, whatever it now makes of the files that it changed. */
function repeatsApplied({ context }: JudgedRound, earlier: readonly JudgedRound[]): boolean {
  const copies = earlier.slice(earlier.findLastIndex((round) => round.context.reply !== context.reply) + 1);
  // A block that fits several places may be sent again for the next one.
  return copies.some(
    ({ analysis: { readings, blocks }, after = {} }) =>
      readings.length > 0 && Object.keys(after).length > 0 && blocks.every(({ match }) => match !== "ambiguous"),
  );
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
