import type { Evidence } from "../../schema/block.js";
import { followSpan, similarity } from "../difference.js";
import { joinLines, keyOf, type Lines, occurrences, sameLines, splice, substanceOf } from "../lines.js";
import { findPlaces, RANKS } from "../match/matchers.js";
import type { Place } from "../match/place.js";
import { type Conflict, mergeLines } from "../merge.js";
import type { Edit, Rewrite } from "../parse/edit.js";
import { isPlaceholder } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import { applyAtPlaces } from "./at-place.js";
import {
  ALREADY_APPLIED,
  ALREADY_MADE,
  currentOf,
  type Effect,
  linesIn,
  originalOf,
  textIn,
  type Workspace,
} from "./workspace.js";

/** A SEARCH that quotes the file as it once was: the change is made to that text, and merged into the present one. */
export function applyToEarlierText(
  workspace: Workspace,
  path: string,
  edit: Edit,
  rewrite: Rewrite,
  loosest: number,
): Effect | undefined {
  const current = currentOf(workspace, path);
  for (const { cause, note, lines } of earlierTexts(workspace, path)) {
    const { places, rank } = findPlaces(rewrite, lines, loosest);
    const [place] = places;
    if (!place) continue;
    const then = applyAtPlaces(workspace, path, edit, lines, places, rank);
    const evidence = [{ cause, note, line: place.start + 1 }, ...then.evidence];
    const effect: Effect = {
      ...then,
      match: "none",
      evidence,
      span: followSpan(place, lines, current),
      nearest: undefined,
      results: [],
    };
    const [result, ...others] = then.results;
    if (!result || (others.length > 0 && then.settledByTests)) return effect;
    // A later round corrects an earlier one. Of two blocks of one reply, the fuller version holds what both meant.
    const corrects = cause === "stale" || workspace.isDraft;
    const fuller = (conflict: Conflict): Lines | undefined => (corrects ? undefined : fullerSide(conflict));
    const { merged, conflicts } = mergeLines(
      lines,
      current,
      result.lines,
      (conflict) => fuller(conflict) ?? conflict.theirs,
    );
    const open = conflicts.filter((conflict) => !fuller(conflict));
    const hasGainedReplace = occurrences(current, rewrite.replace).length > occurrences(lines, rewrite.replace).length;
    if (hasGainedReplace || sameLines(merged, current))
      return {
        ...effect,
        evidence: [ALREADY_APPLIED, ...evidence],
        results: [{ lines: current, label: ALREADY_MADE }],
      };
    if (open.some(({ covered }) => !covered)) return effect;
    const later = { lines: merged, label: "made the change to the earlier text, and merged it" };
    if (open.length === 0 || corrects) return { ...effect, results: [later] };
    return { ...effect, tied: true, results: [later, { lines: current, label: "let the earlier block stand" }] };
  }
  return undefined;
}

/** The side of a conflict that holds what the other one wrote. */
function fullerSide({ ours, theirs, covered, written }: Conflict): Lines | undefined {
  if (occurrences(ours, theirs).length > 0) return ours;
  const repeatsOurs = covered && written.length > 0 && occurrences(theirs, written).length > 0;
  return repeatsOurs || occurrences(theirs, ours).length > 0 ? theirs : undefined;
}

/** Whether the file holds REPLACE in a way that shows this block's change to be made. `places` are those of SEARCH. */
export function findAlreadyMade(
  workspace: Workspace,
  path: string,
  { search, replace }: Rewrite,
  places: Place[],
  rank: number,
): Effect | undefined {
  const file = currentOf(workspace, path);
  const before = substanceOf(search);
  const after = substanceOf(replace);
  const [quoted] = places;
  if (after.length === 0 || sameLines(search, replace) || replace.some(isPlaceholder)) return undefined;
  const contains = after.join("").includes(before.join(""));
  const grows = replace.map(keyOf).join("").length > search.map(keyOf).join("").length;
  if (rank <= RANKS.elided && !grows) return undefined;
  // An insertion repeats SEARCH, so it is as far from the file's text as SEARCH is.
  const loosest = contains && rank > RANKS.elided && rank <= RANKS.near ? rank : RANKS.reflowed;
  const holding = (lines: Lines): Place[] => findPlaces({ search: replace, replace }, lines, loosest).places;
  // Where SEARCH still matches, REPLACE may stand around it by chance, unless it once did not.
  const mayBeChance = rank === RANKS.exact || (loosest === RANKS.near && occurrences(file, replace).length === 0);
  if (mayBeChance && !earlierTexts(workspace, path).some(({ lines }) => holding(lines).length === 0)) return undefined;
  // REPLACE proves a deletion only if it joins the lines on both sides of the deleted text.
  const onlyDeletes = !grows && after.every((key) => before.includes(key));
  if (onlyDeletes && (before[0] !== after[0] || before.at(-1) !== after.at(-1) || after.length < 2)) return undefined;
  const isRelated = contains || after.length >= 3 || after.some((key) => before.includes(key));
  if (!isRelated && similarity(before.join(""), after.join("")) < THRESHOLDS.unrelatedLine) return undefined;
  const made = holding(file).find(({ start, end }) => !quoted || (start <= quoted.start && quoted.end <= end));
  if (!made) return undefined;
  // Before a first reply nothing was applied, so its two halves may have changed places.
  const isFirst = workspace.context.earlier?.length === 0 && holding(originalOf(workspace, path)).length > 0;
  const maySwap = isFirst && rank > RANKS.elided && before.some((key) => !after.includes(key));
  const swapped = maySwap
    ? [{ lines: splice(file, made.start, made.end, search), label: "took SEARCH for the new text" }]
    : [];
  return {
    match: rank === RANKS.exact ? "exact" : "none",
    span: { start: made.start, end: made.end },
    nearest: { line: made.start + 1, text: joinLines(file.slice(made.start, made.end)) },
    evidence: [{ ...ALREADY_APPLIED, line: made.start + 1 }],
    results: [{ lines: file, label: ALREADY_MADE }, ...swapped],
  };
}

/** The file before this reply, and in earlier rounds, the latest first. */
export function earlierTexts(workspace: Workspace, path: string): (Evidence & { lines: Lines })[] {
  const { files, earlier = [] } = workspace.context;
  const rounds = new Map(earlier.toReversed().map((round) => [textIn(round, path), round]));
  rounds.delete(textIn(files, path));
  const note = "SEARCH quotes the file as it was in an earlier round.";
  const stale = [...rounds.values()].map((round) => ({ cause: "stale" as const, note, lines: linesIn(round, path) }));
  if (!workspace.changed.has(path)) return stale;
  return [
    {
      cause: "overlap",
      note: "An earlier block of this reply changed these lines.",
      lines: originalOf(workspace, path),
    },
    ...stale,
  ];
}
