import type { Evidence } from "../../schema/block.js";
import { indentOf, isBlank, trimBlank } from "../document.js";
import type { Edit, Reading } from "./edit.js";
import { fenceOn, isClosingFence, quoteAfter } from "./fences.js";
import type { Marker } from "./markers.js";

export type Marked = Pick<Edit, "kind" | "readings" | "faults" | "broken" | "wrapping"> & { next: number };

/** A reply's lines, each with the marker that it could be. */
export interface MarkedLines {
  lines: readonly string[];
  markers: readonly (Marker | undefined)[];
}

const MAX_READINGS = 12;
const MAX_NESTING = 3;

/** Reads the block that line `at` opens: an opening marker, or the fence where that marker is missing. */
export function readSearchReplace(reply: MarkedLines, at: number): Marked {
  const { lines, markers } = reply;
  const faults: Evidence[] = [];
  const damaged = (note: string) => faults.push({ cause: "markers", note });
  const checkMarker = (index: number) => {
    if (!markers[index]?.wellFormed) damaged(`The marker "${lines[index]?.trim()}" is not well formed.`);
  };
  if (markers[at]?.role === "open") checkMarker(at);
  else damaged("The opening marker is missing.");

  let { end, next, closed, sure } = endOf(reply, at);
  let dividers = indexesOf(
    reply,
    at,
    end,
    (marker) => marker.role !== "open" && !marker.weak && !(marker.role === "close" && marker.wellFormed),
  );
  if (dividers.length === 0) dividers = indexesOf(reply, at, end, (marker) => marker.role !== "open");
  if (dividers.length === 0 && closed) {
    // The closing marker stands where the divider belongs, and the new code follows it.
    const rest = endOf(reply, end);
    const first = lines[end + 1] ?? "";
    const follows = rest.closed || (rest.sure && !isClosingFence(first) && !isBlank(first));
    if (follows && rest.end > end + 1) {
      dividers = [end];
      ({ end, next, closed, sure } = rest);
      damaged("The closing marker stands in the divider's place.");
    }
  }
  if (closed) checkMarker(end);
  else damaged("The closing marker is missing.");

  const margin = indentOf(lines[at] ?? "");
  const shifted = lines.slice(at + 1, end).every((line) => isBlank(line) || line.startsWith(margin));
  const between = (from: number, to: number) =>
    lines.slice(from + 1, to).map((line) => (shifted ? line.slice(margin.length) : line));
  if (margin !== "") damaged("The markers are indented.");
  const isPlain = (index: number) => lines[index]?.trimEnd() === `${margin}=======` || markers[index]?.role === "close";
  // One divider too many, just before the end, is a slip unless it underlines a title of its own length.
  if (
    dividers.length > 1 &&
    dividers.at(-1) === end - 1 &&
    isPlain(end - 1) &&
    !/^\w.{5}\w$/.test(lines[end - 2] ?? "")
  ) {
    if (dividers.slice(0, -1).some(isPlain)) {
      [end, dividers, sure] = [end - 1, dividers.slice(0, -1), true];
      if (closed) damaged("The divider is repeated before the closing marker.");
    }
  }
  // Of equally plain dividers the later comes first: the more of SEARCH that the file has, the surer the reading.
  const ranked = dividers.toSorted((a, b) => Number(isPlain(b)) - Number(isPlain(a)) || b - a).slice(0, MAX_READINGS);
  const [first, ...others] = ranked.map(
    (index): Reading => ({ search: between(at, index), replace: between(index, end) }),
  );
  if (!first) {
    damaged("The divider is missing.");
    const readings: Edit["readings"] = [{ search: [], replace: between(at, end) }];
    return { kind: "listing", wrapping: "markers", readings, faults, broken: !sure, next };
  }
  checkMarker(ranked[0] ?? at);
  const mistaken = indexesOf(reply, at, end, (marker) => marker.wellFormed).find((index) => index !== ranked[0]);
  if (mistaken !== undefined) {
    faults.push({ cause: "marker-in-content", note: `The line "${lines[mistaken]?.trim()}" reads as a marker.` });
  }
  if (first.search.length === 1 && isClosingFence(first.search[0] ?? "")) {
    others.push({ search: [], replace: first.replace });
    damaged("SEARCH holds nothing but a fence.");
  }
  return { kind: "search-replace", readings: [first, ...others], faults, broken: !sure, next };
}

interface End {
  /** The first line that is not content, and the first after the block. */
  end: number;
  next: number;
  /** By a marker. */
  closed: boolean;
  sure: boolean;
}

function endOf(reply: MarkedLines, at: number): End {
  const { lines, markers } = reply;
  const closedAt = (end: number): End => ({ end, next: end + 1, closed: true, sure: true });
  let limit = lines.length;
  let depth = 0;
  for (let index = at + 1; index < lines.length && depth <= MAX_NESTING; index++) {
    const marker = markers[index];
    if (!marker || marker.weak || marker.role === "divider") continue;
    if (marker.role === "open") [limit, depth] = [Math.min(limit, index), depth + 1];
    else if (depth > 0) depth--;
    else if (!isUnderClosed(reply, index)) return closedAt(index);
  }
  const weak = indexesOf(reply, at, limit, (marker) => marker.role === "close").find(
    (index) =>
      lines[index]?.trim().startsWith(">>>>") ||
      (lines[index]?.includes(">") && isClosingFence(lines[index + 1] ?? "```")),
  );
  if (weak !== undefined) return closedAt(weak);

  const divider = indexesOf(reply, at, limit, (marker) => marker.role !== "open")[0] ?? at;
  let inner = 0;
  let quote: string | undefined;
  for (let index = divider + 1; index < limit; index++) {
    const line = lines[index] ?? "";
    quote = quoteAfter(line, quote);
    // A fence that stands as an opening one does, or inside a comment, may be content.
    const opens = !isBlank(lines[index + 1] ?? "") && (quote !== undefined || /^\s*$|:$/.test(lines[index - 1] ?? ""));
    if (
      opens &&
      inner === 0 &&
      isClosingFence(line) &&
      lines.slice(index + 1, limit).filter(isClosingFence).length >= 2
    )
      inner++;
    else if (
      fenceOn(line)?.info ||
      (index === divider + 1 && fenceOn(line) && isClosingFence(lines[divider - 1] ?? ""))
    )
      inner++;
    else if (isClosingFence(line) && inner-- <= 0) return { end: index, next: index, closed: false, sure: true };
    else if (isClosingFence(line) && fenceOn(lines[divider + 1] ?? "")) {
      return { end: index + 1, next: index + 1, closed: false, sure: true };
    }
  }
  // With no fence either, only the absence of prose shows that all the rest is code.
  const rest = lines.slice(divider + 1, limit);
  const end = divider + 1 + rest.findLastIndex((line) => !isBlank(line)) + 1;
  const unclear = rest.some((line) => /^[A-Z][a-z']* \w+ .*[.:!]$|^[\w/.-]+\.\w+$/.test(line));
  return { end, next: end, closed: false, sure: !unclear && trimBlank(rest).length > 0 };
}

/** `======= REPLACE` is a divider when the real closing marker follows. */
function isUnderClosed({ lines, markers }: MarkedLines, at: number): boolean {
  if (lines[at]?.trim().startsWith(">")) return false;
  for (let index = at + 1; index < lines.length; index++) {
    const marker = markers[index];
    if (marker && !marker.weak && marker.role !== "divider") return marker.role === "close";
  }
  return false;
}

function indexesOf(
  { markers }: MarkedLines,
  after: number,
  before: number,
  test: (marker: Marker) => boolean,
): number[] {
  const indexes: number[] = [];
  for (let index = after + 1; index < before; index++) {
    const marker = markers[index];
    if (marker && test(marker)) indexes.push(index);
  }
  return indexes;
}
