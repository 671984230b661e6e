import { linesOf } from "../edit/lines.js";
import { textIn } from "../edit/readings/workspace.js";
import type { ReplyAnalysis, ReplyContext, TextFiles } from "../edit/types.js";
import type { Cause } from "../schema/vocabulary.js";
import { definedNames } from "../syntax/names.js";
import { analyze, type JudgedRound } from "./round.js";
import { addsAgain } from "./superseded.js";

// A model may take its earlier edits for landed as it meant them, or for not landed at all. So a retry need not be
// written for the files on disk. Every set of files here holds only those that differ from the files of the first round.

/** The files that a model took itself to be editing, and what its reply makes of them. */
export interface Assumption {
  before: TextFiles;
  after: TextFiles;
  /** Nothing speaks against the reply's being for the files on disk, either. */
  alsoFitsDisk: boolean;
}

/** What came before a retry. */
export interface Past {
  rounds: readonly JudgedRound[];
  /** The files on disk before each of those rounds and, last, before the retry. */
  disks: readonly TextFiles[];
  /** What those rounds meant in all. */
  sum: TextFiles;
}

const QUOTES_OTHER_FILES: Cause[] = ["already-applied", "stale", "not-in-file", "ambiguous"];

/**
 * The files that a retry fits best, unless they are those on disk. After damage, other files that it fits as well come
 * before those on disk. `isUnreadable`: on disk, what it means cannot be told.
 */
export async function assumedFiles(
  { context, analysis }: JudgedRound,
  { rounds, disks, sum }: Past,
  isUnreadable: boolean,
): Promise<Assumption | undefined> {
  const start = rounds[0]?.context.files ?? {};
  const resent = rounds.findIndex((earlier) => resendsLandedBlock(analysis, earlier));
  const damaged = rounds.findIndex(({ delivery }) => delivery.effect === "misapplied");
  const onDisk = isUnreadable ? Infinity : misfitsOf(analysis, context.files, start) + Number(resent >= 0);
  if (onDisk === 0 && damaged < 0) return undefined;

  const isStale = analysis.blocks.some(({ causes }) => causes.includes("stale"));
  const candidates = [
    ...(resent >= 0 ? disks.slice(resent, resent + 1) : []),
    sum,
    ...disks.slice(0, isStale ? undefined : damaged + 1).toReversed(),
  ];
  const onceChanged = Object.keys(Object.assign({}, ...disks)).filter((path) => Object.hasOwn(context.files, path));
  const paths = [...onceChanged, ...Object.keys(sum)];
  let best: Assumption | undefined;
  let fewest = Math.max(1, onDisk);
  for (const before of candidates) {
    const files = filesShown(context, paths, { ...start, ...before });
    if (!files || fewest === 0) continue;
    const other = await analyze({ ...context, files, earlier: [start] });
    const misfits = misfitsOf(other, files, start);
    if (!other.extracted || misfits >= fewest || (onDisk === 0 && slipsOf(other) > slipsOf(analysis))) continue;
    best = { before, after: other.extracted, alsoFitsDisk: onDisk === 0 };
    fewest = misfits;
  }
  return best;
}

/** The files in the chat, with other texts at some paths; `undefined` if that changes none. */
function filesShown(
  { files, editable, readOnly }: ReplyContext,
  paths: string[],
  texts: TextFiles,
): TextFiles | undefined {
  const replaced = paths.map((path) => [path, textIn(texts, path) ?? ""] as const);
  if (replaced.every(([path, text]) => text === (textIn(files, path) ?? ""))) return undefined;
  const shown = Object.entries(files).filter(([path]) => editable.includes(path) || readOnly.includes(path));
  return Object.fromEntries([...shown, ...replaced]);
}

/** How many signs there are that a reply was written for another version of these files. */
function misfitsOf({ blocks, readings: [meant = {}] }: ReplyAnalysis, files: TextFiles, start: TextFiles): number {
  const misquoting = blocks.filter(({ causes }) => causes.some((cause) => QUOTES_OTHER_FILES.includes(cause)));
  const doubling = Object.keys(meant).filter((path) => definesAgain(path, start, files, meant));
  return misquoting.length + doubling.length;
}

/** In how many ways the blocks' SEARCH differs from their files. */
function slipsOf({ blocks }: ReplyAnalysis): number {
  const inexact = blocks.filter(({ match }) => match === "none");
  return inexact.flatMap(({ evidence }) => evidence.filter(({ blame }) => blame !== "aider")).length;
}

/** Whether a file has gained a definition since the start, and now gains another of the same name. */
function definesAgain(path: string, start: TextFiles, before: TextFiles, after: TextFiles): boolean {
  const namesIn = (files: TextFiles): string[] =>
    linesOf(textIn(files, path) ?? "").flatMap((line) => [...definedNames([line])]);
  if (textIn(start, path) === textIn(before, path)) return false;
  const versions = [start, before, after].map(namesIn);
  return [...new Set(versions[1])].some((name) => {
    const [atFirst = 0, since = 0, now = 0] = versions.map((names) => names.filter((each) => each === name).length);
    return atFirst < since && since < now;
  });
}

/** An insertion still matches after it has landed. Sent again with changes, it is meant in place of the first, not beside it. */
function resendsLandedBlock({ blocks }: ReplyAnalysis, { analysis, delivery }: JudgedRound): boolean {
  const landed = analysis.blocks.filter((_, at) => delivery.landed[at] || delivery.effect === "misapplied");
  return blocks.some((block) => block.match !== null && landed.some((old) => addsAgain(block, old)));
}
