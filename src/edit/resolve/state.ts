import type { Evidence } from "../../schema/block.js";
import { similarity } from "../difference.js";
import { type Document, keyOf, sameTexts, textsOf } from "../document.js";
import { substanceOf } from "../listing/lines.js";
import { findExactly, findInsideLines, findWholeLines } from "../match/locate.js";
import type { Location } from "../match/rows.js";
import { mergeLists, rewrite } from "../merge.js";
import { isPlaceholder } from "../placeholder.js";
import type { Reading } from "../reply/edit.js";
import type { Span } from "../types.js";
import { type Applied, applyAt, applyExactly } from "./apply.js";
import { currentOf, documentIn, originalOf, type Workspace } from "./workspace.js";

export const ALREADY_APPLIED: Evidence = { cause: "already-applied", note: "The file already holds REPLACE." };

/** A SEARCH that quotes the file as it once was: the change is made to that version, and merged into the present one. */
export function applyToPast(
  workspace: Workspace,
  path: string,
  reading: Reading,
  exactly: boolean,
): Applied | undefined {
  const current = currentOf(workspace, path);
  for (const { cause, note, document } of pastOf(workspace, path)) {
    const places = exactly ? findExactly(reading.search, document) : findWholeLines([reading], document);
    const [place] = places;
    if (place === undefined) continue;
    const applied =
      typeof place === "number" ? applyExactly(path, document, reading, place) : applyAt(path, document, place);
    const line = (typeof place === "number" ? place : place.start) + 1;
    const evidence = [{ cause, note, line }, ...applied.evidence];
    if (!applied.document || places.length > 1) return { ...applied, evidence, document: undefined };
    const ours = textsOf(current.lines);
    const { merged, conflicts } = mergeLists(textsOf(document.lines), ours, textsOf(applied.document.lines));
    if (sameTexts(merged, ours))
      return {
        ...applied,
        evidence: [ALREADY_APPLIED, ...evidence],
        steps: ["found the change already made"],
        document: current,
      };
    // A later round may correct an earlier one. Two blocks of one reply that disagree leave no way to choose.
    const clear = conflicts.every(({ covered }) => covered && cause === "stale");
    const steps = [...applied.steps, "made the change to the earlier text, and merged it"];
    return { ...applied, evidence, steps, document: clear ? rewrite(current, merged) : undefined };
  }
  return undefined;
}

/** Whether SEARCH still matches only because REPLACE keeps it, and an earlier round has made this very change. */
export function isResent(workspace: Workspace, path: string, { search, replace }: Reading, start: number): boolean {
  const { earlier = [] } = workspace.context;
  const place = { start, end: start + search.length };
  return (
    earlier.length > 0 &&
    replaceAround({ search, replace }, currentOf(workspace, path), place) !== undefined &&
    earlier.some((files) => findExactly(replace, documentIn(files, path)).length === 0)
  );
}

/** Where a REPLACE that is longer than its SEARCH stands byte for byte, around a place. */
export function replaceAround({ search, replace }: Reading, document: Document, place: Span): Span | undefined {
  if (replace.length <= search.length) return undefined;
  return findExactly(replace, document)
    .map((start) => ({ start, end: start + replace.length }))
    .find(({ start, end }) => start <= place.start && place.end <= end);
}

/** The places that hold REPLACE, if finding it there shows that this block's change was made. */
export function findApplied({ search, replace }: Reading, document: Document, inside: boolean): Location[] {
  const before = substanceOf(search);
  const after = substanceOf(replace);
  if (after.length === 0 || replace.some(isPlaceholder)) return [];
  const quoted = new Set(before);
  const onlyDeletes = after.every((key) => quoted.has(key));
  // What is left after a deletion was there before it too, unless it closes the gap.
  if (
    onlyDeletes &&
    (keyOf(search[0] ?? "") !== keyOf(replace[0] ?? "") || before.at(-1) !== after.at(-1) || after.length < 2)
  )
    return [];
  const related =
    after.length >= 3 || after.some((key) => quoted.has(key)) || similarity(before.join(""), after.join("")) >= 0.4;
  const contains = after.join("").includes(before.join(""));
  if (!related && !contains) return [];
  const reading = { search: replace, replace };
  const whole = findWholeLines([reading], document);
  return whole.length === 0 && inside && contains ? findInsideLines([reading], document) : whole;
}

function* pastOf(workspace: Workspace, path: string): Generator<Evidence & { document: Document }> {
  if (workspace.changed.has(path)) {
    yield {
      cause: "overlap",
      note: "An earlier block of this reply changed these lines.",
      document: originalOf(workspace, path),
    };
  }
  const { files, earlier = [] } = workspace.context;
  const seen = new Set([files[path]]);
  for (const round of earlier.toReversed()) {
    if (!Object.hasOwn(round, path) || seen.has(round[path])) continue;
    seen.add(round[path]);
    yield {
      cause: "stale",
      note: "SEARCH quotes the file as it was in an earlier round.",
      document: documentIn(round, path),
    };
  }
}
