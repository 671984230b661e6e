import {
  indentOf,
  isBlank,
  keyOf,
  type Lines,
  occurrences,
  shareOf,
  splice,
  substanceOf,
  trimBlank,
} from "../lines.js";
import { findPlaces, RANKS } from "../match/matchers.js";
import { nearestPlaces } from "../match/nearest.js";
import { isComment, isPlaceholder } from "../placeholder.js";
import { reindent } from "./indentation.js";
import { fillPlaceholders } from "./placeholders.js";

/**
 * The file with some loose lines in their place, in each way that they may be meant. Their first and last lines may
 * mark the place. Otherwise it is the text that was `quoted` just before them, or the text that they resemble; and
 * they may then replace that text or be added beside it.
 */
export function placeFragment(old: Lines, listed: Lines, quoted: Lines | undefined): Lines[] {
  const isCode = (line: string): boolean => !isBlank(line) && !isPlaceholder(line);
  const inner = listed.slice(listed.findIndex(isCode), listed.findLastIndex(isCode) + 1);
  const fitted = (start: number): Lines => reindent(inner, indentOf(old[start] ?? ""), inner, old);
  const keys = old.map(keyOf);
  const onlyPlace = (wanted: Lines): number | undefined => {
    const found = occurrences(keys, wanted.map(keyOf));
    return found.length === 1 && wanted.some((line) => /\w\w/.test(line)) ? found[0] : undefined;
  };
  const sizes = [1, 2, 3].filter((size) => size < inner.length);
  const [start] = sizes.flatMap((size) => onlyPlace(inner.slice(0, size)) ?? []);
  const [end] = sizes.flatMap((size) => [onlyPlace(inner.slice(-size)) ?? []].flat().map((at) => at + size));
  if (start !== undefined && end !== undefined && start < end) {
    const { versions } = fillPlaceholders(old.slice(start, end), fitted(start));
    return versions.filter(({ length }) => 2 * length >= end - start).map((lines) => splice(old, start, end, lines));
  }
  if (listed.some(isPlaceholder)) {
    const reaches = (side: 0 | -1): boolean =>
      [trimBlank(listed).at(side) ?? ""].some((line) => isPlaceholder(line) || line === trimBlank(old).at(side));
    const filled = reaches(0) && reaches(-1) && shareOf(inner, old) > 0 ? fillPlaceholders(old, listed) : undefined;
    if (filled?.placeholder) return filled.versions;
    if (inner.some(isPlaceholder)) return [];
  }
  const code = inner.filter((line) => !isComment(line));
  const resembled = nearestPlaces({ search: code, replace: [] }, old).filter(({ rows }) =>
    [rows[0], rows.at(-1)].every((row) => row?.kind !== "invented"),
  );
  const [place, ...others] = quoted
    ? findPlaces({ search: trimBlank(quoted), replace: [] }, old, RANKS.loose).places
    : resembled;
  if (!place || others.length > 0) return [];
  const lines = fitted(place.start);
  const replaced = splice(old, place.start, place.end, lines);
  if (quoted && shareOf(old.slice(place.start, place.end), inner) > 0) return [replaced];
  return [replaced, splice(old, place.end, place.end, lines), splice(old, place.start, place.start, lines)];
}

/** Whether the listing only quotes a stretch of the text. Its comments are the model's own remarks. */
export function isQuotation(text: Lines, listed: Lines): boolean {
  const codeOf = (lines: Lines): Lines =>
    substanceOf(
      lines
        .filter((line) => !isPlaceholder(line) && !isComment(line))
        .map((line) => line.replace(/\s(?:#|\/\/) .*/, "")),
    );
  return occurrences(codeOf(text), codeOf(listed)).length > 0;
}
