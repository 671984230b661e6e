import type { Evidence } from "../../schema/block.js";
import { type Document, isBlank, joinLines, sameTexts, textsOf } from "../document.js";
import { contrast, evidenceOf } from "../match/evidence.js";
import { findExactly, findInsideLines, findSimilar, findWholeLines } from "../match/locate.js";
import type { Location } from "../match/rows.js";
import type { Edit, Reading } from "../reply/edit.js";
import type { Span } from "../types.js";
import { type Applied, applyAt, applyExactly } from "./apply.js";
import { replaceDefinitions } from "./definition.js";
import { ALREADY_APPLIED, applyToPast, findApplied, isResent, replaceAround } from "./state.js";
import { currentOf, type Outcome, spanOf, type Workspace } from "./workspace.js";

/** What a SEARCH comes to in one file. */
export type Change = Applied & Pick<Outcome, "match" | "span" | "nearest" | "places">;

/** One edit, to be tried on one file. */
export interface Attempt {
  workspace: Workspace;
  path: string;
  edit: Edit;
  /** Those that remain possible, the likeliest first. */
  readings: [Reading, ...Reading[]];
  /** Which match of an ambiguous SEARCH to take. */
  choice: number;
}

const TIE: Evidence = { cause: "near-miss", note: "SEARCH is equally close to several places." };

/** The change, if the file has the text of SEARCH as whole lines, or once had it. */
export function changeByText(attempt: Attempt): Change | undefined {
  const { workspace, path, readings } = attempt;
  const document = currentOf(workspace, path);
  for (const reading of readings) {
    const places = findExactly(reading.search, document);
    if (places.length > 0) return changeExactly(attempt, reading, places);
  }
  const past = (exactly: boolean): Change | undefined => {
    const applied = applyToPast(workspace, path, readings[0], exactly);
    const start = (applied?.evidence.find(({ line }) => line)?.line ?? 1) - 1;
    const end = Math.min(document.lines.length, start + readings[0].search.length);
    return applied && { ...applied, match: "none", span: { start: Math.min(start, end), end } };
  };
  return past(true) ?? changeLoosely(attempt, findWholeLines(readings, document)) ?? past(false);
}

/** A SEARCH that only nearly fits a place where REPLACE stands byte for byte quotes that place before the change. */
function changeLoosely(attempt: Attempt, locations: readonly Location[]): Change | undefined {
  const { workspace, path, readings } = attempt;
  const near = locations.length === 1 ? locations[0] : undefined;
  const made = near && replaceAround(readings[0], currentOf(workspace, path), near);
  return made ? madeAt(attempt, made) : changeAt(attempt, locations);
}

function madeAt(attempt: Attempt, place: Span): Change {
  return {
    ...placeOf(attempt, place),
    evidence: [{ ...ALREADY_APPLIED, line: place.start + 1 }],
    steps: ["found the change already made"],
    document: currentOf(attempt.workspace, attempt.path),
  };
}

/** The change, if the file has it already, or has SEARCH inside its lines or with a few slips. */
export function changeByLikeness(attempt: Attempt): { change: Change; found: boolean } {
  const { workspace, path, readings } = attempt;
  const [reading] = readings;
  const document = currentOf(workspace, path);
  const inside = findInsideLines(readings, document);
  const nearest = inside.length > 0 ? undefined : findSimilar(reading, document);
  const near = inside[0] ?? (nearest?.close ? nearest.location : undefined);
  const unchanged = sameTexts(reading.search, reading.replace);
  const applied = unchanged ? [] : findApplied(reading, document, inside.length > 0);
  const [made] = applied;
  if (made && (!near || applied.some(({ start, end }) => start <= near.start && near.end <= end)))
    return { found: true, change: madeAt(attempt, made) };
  const within = changeAt(attempt, inside);
  if (within) return { found: true, change: within };
  if (nearest?.close) {
    const { location } = nearest;
    const rivalled = made !== undefined && (made.end <= location.start || location.end <= made.start);
    // A SEARCH that equals REPLACE and differs from the file may be the new code, given twice.
    const change = changeAt(attempt, nearest.alone && !rivalled && !unchanged ? [location] : [location, location]);
    if (change) return { found: true, change };
  }
  return { found: false, change: notFound(attempt, nearest?.location) };
}

/** The last resort, for a change that could not be made: REPLACE as whole definitions. */
export function orByDefinition({ workspace, path, readings: [reading] }: Attempt, change: Change): Change {
  if (change.document || change.match !== "none" || sameTexts(reading.search, reading.replace)) return change;
  if (change.evidence.some(({ cause }) => cause === "overlap")) return change;
  const current = currentOf(workspace, path);
  const document = replaceDefinitions(path, current, reading, workspace.syntax);
  if (!document) return change;
  const steps = ["put REPLACE in the place of the definition with its name"];
  return { ...change, document, steps, span: changedSpan(workspace, path, document) };
}

/** From the first line that a new version of the file changes to the last. */
export function changedSpan(workspace: Workspace, path: string, { lines }: Document): NonNullable<Outcome["span"]> {
  const old = currentOf(workspace, path).lines;
  let start = 0;
  let tail = 0;
  while (start < old.length && old[start] === lines[start]) start++;
  while (start + tail < Math.min(old.length, lines.length) && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  return spanOf(workspace, path, start, old.length - tail);
}

function changeExactly(attempt: Attempt, reading: Reading, places: readonly number[]): Change {
  const { workspace, path, edit, choice } = attempt;
  const document = currentOf(workspace, path);
  // The format says that the first match is meant. A hunk has no such rule, only its line number.
  const start =
    edit.kind === "hunk" && places.length > 1
      ? places.find((at) => document.lines[at]?.origin === edit.line)
      : places[choice];
  const evidence: Evidence[] = [];
  const top = reading.search[0] ?? "";
  if (document.bom && start === 0)
    evidence.push(contrast("unicode", "The file starts with a byte-order mark.", 0, `\ufeff${top}`, top));
  const literal = evidence.length === 0 && !edit.crlf && (edit.kind !== "hunk" || reading === edit.readings[0]);
  if (edit.kind === "hunk" && reading !== edit.readings[0])
    evidence.push({
      cause: "indentation",
      note: "The hunk's lines do not all have exactly one character before them.",
    });
  const match = !literal ? "none" : places.length > 1 ? "ambiguous" : "exact";
  if (start === undefined) return { match, evidence, steps: [], document: undefined };
  const span = spanOf(workspace, path, start, start + reading.search.length);
  if (isResent(workspace, path, reading, start)) {
    return {
      match,
      span,
      evidence: [...evidence, ALREADY_APPLIED],
      steps: ["found the change already made"],
      document,
    };
  }
  const applied = applyExactly(path, document, reading, start);
  const step = places.length === 1 ? "matched exactly" : `took match ${places.indexOf(start) + 1} of ${places.length}`;
  const others = edit.kind === "hunk" ? {} : { places: places.length };
  return {
    ...applied,
    ...others,
    match,
    span,
    evidence: [...evidence, ...applied.evidence],
    steps: [step, ...applied.steps],
  };
}

function changeAt(attempt: Attempt, locations: readonly Location[]): Change | undefined {
  const [location] = locations;
  if (!location) return undefined;
  const evidence = evidenceOf(location);
  const { span, ...place } = placeOf(attempt, location);
  if (locations.length > 1)
    return {
      ...place,
      evidence: evidence.length > 0 ? evidence : [TIE],
      steps: ["found no single place"],
      document: undefined,
    };
  const applied = applyAt(attempt.path, currentOf(attempt.workspace, attempt.path), location);
  const step = `found one place, allowing for: ${evidence.map(({ cause }) => cause).join(", ")}`;
  return { ...applied, ...place, span, evidence: [...evidence, ...applied.evidence], steps: [step, ...applied.steps] };
}

function notFound(attempt: Attempt, location: Location | undefined): Change {
  const wrong = location?.rows.find(({ kind, search }) => (kind === "invented" || kind === "near") && !isBlank(search));
  const quoted = wrong?.search ?? attempt.readings[0].search.find((text) => !isBlank(text)) ?? "";
  const [line] = wrong?.lines ?? [];
  const note =
    location && !wrong
      ? "The file has the lines of SEARCH, but not together."
      : `The file has no line "${quoted.trim()}"${location ? " here" : ""}.`;
  const evidence =
    wrong && line
      ? contrast("not-in-file", note, wrong.at, line.text, quoted)
      : { cause: "not-in-file" as const, note };
  const nearest = location && placeOf(attempt, location).nearest;
  return { match: "none", ...(nearest && { nearest }), evidence: [evidence], steps: [], document: undefined };
}

function placeOf({ workspace, path }: Attempt, { start, end }: Span) {
  const span = spanOf(workspace, path, start, end);
  const text = joinLines(textsOf(currentOf(workspace, path).lines.slice(start, end)));
  return { match: "none" as const, span, nearest: { line: span.start + 1, text } };
}
