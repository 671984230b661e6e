import type { Evidence } from "../../schema/block.js";
import { isBlank, isOddlyIndented, type Lines } from "../lines.js";
import { findPlaces, RANKS } from "../match/matchers.js";
import type { Edit, Rewrite } from "../parse/edit.js";
import { markerOn } from "../parse/markers.js";

const DIVIDER = "=======";

export function hasDivider(lines: Lines): boolean {
  return lines.some((line) => /^={5,}$/.test(line));
}

/** The version of a hunk that the file has exactly; or else most lines of; or else the one with no odd indentation. */
export function versionThatFits({ versions }: Edit, file: Lines): Rewrite {
  const exact = versions.find((version) => findPlaces(version, file, RANKS.exact).places[0]);
  if (exact) return exact;
  const known = new Set(file.filter((line) => !isBlank(line)));
  const fitOf = ({ search }: Rewrite): number => search.filter((line) => known.has(line)).length;
  const fittest = versions.reduce((best, version) => (fitOf(version) > fitOf(best) ? version : best));
  const even = versions.find(({ search, replace }) => ![...search, ...replace].some(isOddlyIndented));
  return fitOf(fittest) > 0 ? fittest : (even ?? fittest);
}

export const UNEVEN_HUNK: Evidence = {
  cause: "indentation",
  note: "The hunk's lines do not all have exactly one character before them.",
};

/** A divider at either end of REPLACE is one too many. One in the middle must underline a title, or the version is wrong. */
export function withoutSpareDividers(version: Rewrite): Rewrite | undefined {
  const { search } = version;
  let { replace } = version;
  if (!replace.includes(DIVIDER) || replace.some((line) => line.startsWith("<<<<<"))) return version;
  const above = replace.at(-2) ?? "";
  const endsInTitle = (search.at(-1)?.endsWith(DIVIDER) && !above.endsWith(DIVIDER)) || /^\w.{5}\w$/.test(above);
  if (replace.at(-1) === DIVIDER && !endsInTitle) replace = replace.slice(0, -1);
  if (search.some((line) => line.endsWith(DIVIDER))) return { search, replace };
  if (replace[0] === DIVIDER && replace[2] !== DIVIDER) replace = replace.slice(1);
  const underlines = (at: number): boolean =>
    /^[\p{L}\p{N}][\p{L}\p{N} '.?!-]*$/u.test(replace[at - 1] ?? "") || replace[at + 2] === DIVIDER;
  return replace.every((line, at) => line !== DIVIDER || underlines(at)) ? { search, replace } : undefined;
}

/** Aider takes any line of five to nine `=` for the divider, and any marker for a marker, wherever they stand. */
export function dividerFaults({ versions: [written], syntax }: Edit, { search, replace }: Rewrite): Evidence[] {
  if (syntax !== "blocks") return [];
  const content = [...search, ...replace];
  const mistaken = content.find((line) => markerOn(line)?.wellFormed);
  const faults: Evidence[] = [];
  if (mistaken)
    faults.push({
      cause: "marker-in-content",
      note: `The line "${mistaken.trim()}" reads as a marker.`,
      blame: "aider",
    });
  if (content.length < written.search.length + written.replace.length)
    faults.push({ cause: "markers", note: "The block has a divider, a fence or a name too many." });
  return faults;
}
