import { keptAt } from "../difference.js";
import { isBlank, keyOf, trimBlank } from "../document.js";
import { depthOf } from "../match/partial.js";
import { occurrences } from "../match/rows.js";
import { expandPlaceholders } from "../place/expand.js";
import { isComment, isPlaceholder } from "../placeholder.js";

// What can be told of a listing from its lines alone, in a file with no grammar or in code that does not parse.

/** The keys of the lines that say something. */
export function substanceOf(texts: readonly string[]): string[] {
  return texts.filter((text) => /[\p{L}\p{N}]/u.test(text)).map(keyOf);
}

/** The share of the first text's lines that the second has too. */
export function shareOf(texts: readonly string[], others: readonly string[]): number {
  const own = substanceOf(texts);
  const known = new Set(substanceOf(others));
  return own.filter((key) => known.has(key)).length / Math.max(1, own.length);
}

/** Whether the listing only quotes a stretch of the file. */
export function isQuotation(old: readonly string[], listed: readonly string[]): boolean {
  return occurrences(substanceOf(old), substanceOf(listed.filter((text) => !isPlaceholder(text)))).length > 0;
}

/** `declared`: the reply gives it as the file, by name, where whole files were asked for. */
export function looksWhole(old: readonly string[], listed: readonly string[], declared: boolean): boolean {
  const before = substanceOf(old);
  const after = substanceOf(listed);
  const kept = keptAt(before, after);
  const share = kept.filter((at) => at >= 0).length / Math.max(1, before.length);
  const reach = Math.ceil(before.length / 10);
  const [starts, ends] = [kept.slice(0, reach), kept.slice(-reach)].map((part) => part.some((at) => at >= 0));
  if ((starts && ends && share >= 0.3) || share >= 0.8) return true;
  // A stub is mostly comments, and what replaces it need share nothing with it.
  const size = (texts: readonly string[]) => substanceOf(texts.filter((text) => !isComment(text))).join("").length;
  const isLong = size(listed) >= 0.6 * size(old);
  return isLong && depthOf(listed) === depthOf(old) && (declared || (share >= 0.5 && (starts || ends) === true));
}

/** The file with a fragment in the place that its first and last lines mark, or that its placeholders leave. */
export function placeFragment(old: readonly string[], listed: readonly string[]): string[] | undefined {
  const code = listed.filter((text) => !isBlank(text) && !isPlaceholder(text));
  const keys = old.map(keyOf);
  const onlyPlace = (wanted: readonly string[]) => {
    const found = occurrences(keys, wanted.map(keyOf));
    return found.length === 1 && wanted.some((text) => /\w\w/.test(text)) ? found[0] : undefined;
  };
  const inner = trimBlank(listed.slice(listed.indexOf(code[0] ?? ""), listed.lastIndexOf(code.at(-1) ?? "") + 1));
  const sizes = [1, 2, 3].filter((size) => size < inner.length);
  const start = sizes.map((size) => onlyPlace(inner.slice(0, size))).find((at) => at !== undefined);
  const end = sizes.map((size) => (onlyPlace(inner.slice(-size)) ?? Number.NaN) + size).find((at) => !Number.isNaN(at));
  if (start !== undefined && end !== undefined && start < end && old[start] === inner[0]) {
    const expanded = expandPlaceholders(old.slice(start, end), inner);
    const keepsScale = expanded && expanded.length >= 0.5 * (end - start);
    return keepsScale ? [...old.slice(0, start), ...expanded, ...old.slice(end)] : undefined;
  }
  const edges = [trimBlank(listed)[0] ?? "", trimBlank(listed).at(-1) ?? ""];
  const reachesEdges = [old.find((text) => !isBlank(text)), old.findLast((text) => !isBlank(text))].every(
    (text, side) => isPlaceholder(edges[side] ?? "") || keyOf(text ?? "") === keyOf(edges[side] ?? ""),
  );
  return reachesEdges && listed.some(isPlaceholder) && shareOf(code, old) > 0
    ? expandPlaceholders(old, listed)
    : undefined;
}
