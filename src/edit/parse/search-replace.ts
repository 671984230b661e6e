import type { Evidence } from "../../schema/block.js";
import { languageOf } from "../../syntax/languages.js";
import { indentOf, isBlank, type Lines, trimBlank } from "../lines.js";
import { endOfCode } from "./bare-code.js";
import { type Edit, type FileName, type Parsed, plainEdit, type Rewrite, type Scan } from "./edit.js";
import { endOfLongText, fenceOn, isClosingFence } from "./fences.js";
import { isDiff, readHunks } from "./hunks.js";
import type { Marker } from "./markers.js";

const DIVIDER = "=======";
/** Other tools put the place of a block at its top: `:start_line:32`, then a row of dashes. */
const PLACE_HEADER = /^\s*(?::?(?:start|end)?[_ ]?lines?:? ?(\d+)(?:-\d+)?:?|@@ .*@@)\s*$/i;
const MAX_VERSIONS = 12;
const MAX_NESTING = 3;
/** How far apart two markers may stand, when one of them is in doubt. */
const MAX_REACH = 300;

/** A SEARCH/REPLACE block, however its markers are damaged. */
export function parseBlock(scan: Scan, at: number): Parsed | undefined {
  const marker = scan.markers[at];
  if (startsBlock(scan, at)) {
    const onMarker: FileName | undefined = marker?.name
      ? { text: marker.name, source: "line", decorated: scan.lines[at] }
      : undefined;
    return readBlock(scan, at, onMarker ?? scan.label());
  }
  const before = marker?.role === "close" && marker.wellFormed ? scan.lines.slice(Math.max(0, at - MAX_REACH), at) : [];
  const divider = before.lastIndexOf(DIVIDER);
  if (divider < 0 || before.slice(divider).includes(scan.lines[at] ?? "")) return undefined;
  const edit = plainEdit("unread", "blocks", before.slice(divider + 1));
  edit.faults.push({ cause: "markers", note: "The opening marker is missing." });
  return { edits: [edit], next: at + 1 };
}

export function startsBlock({ markers }: Scan, at: number): boolean {
  const marker = markers[at];
  if (marker?.role !== "open") return false;
  return !marker.weak || markers.slice(at + 1, at + MAX_REACH).some((later) => later?.role === "close");
}

/**
 * Reads the block that line `at` opens: an opening marker, or the fence where that marker is missing. Any line of `=`
 * may be the divider or an underline, so each gives a version, and the file decides among them later.
 */
export function readBlock(scan: Scan, at: number, label: FileName | undefined): Parsed {
  const { lines, markers } = scan;
  const faults: Evidence[] = [];
  const damaged = (note: string): number => faults.push({ cause: "markers", note });
  const headerLines = lines.slice(at + 1, at + 4).findIndex((line) => !PLACE_HEADER.test(line));
  const top =
    at + Math.max(0, headerLines) + (headerLines > 0 && /^-{3,}$/.test(lines[at + headerLines + 1] ?? "") ? 1 : 0);
  if (top > at) damaged("A line number stands between the opening marker and the code.");

  let { end, closed } = endOfBlock(scan, top);
  let dividers = markersIn(scan, top, end, ({ role, weak }) => role !== "open" && !weak);
  if (dividers.length === 0) dividers = markersIn(scan, top, end, ({ role }) => role !== "open");
  if (dividers.length === 0 && closed && !isBlank(lines[end + 1] ?? "")) {
    const rest = endOfBlock(scan, end);
    if (rest.end > end + 1 && (rest.closed || !isClosingFence(lines[end + 1] ?? ""))) {
      dividers = [end];
      ({ end, closed } = rest);
      damaged("The closing marker stands in the divider's place.");
    }
  }
  const margin = indentOf(lines[at] ?? "");
  const isPlain = (index: number): boolean => lines[index]?.trimEnd() === margin + DIVIDER;
  // The more of SEARCH that the file has, the surer the version, so the later divider comes first.
  const ranked = dividers.sort((a, b) => Number(isPlain(b)) - Number(isPlain(a)) || b - a).slice(0, MAX_VERSIONS);
  if (markers[at]?.role !== "open") damaged("The opening marker is missing.");
  if (ranked.length === 0) damaged("The divider is missing.");
  if (!closed) damaged("The closing marker is missing.");
  if (margin !== "") damaged("The markers are indented.");
  for (const index of [at, ranked[0] ?? -1, closed ? end : -1]) {
    if (markers[index]?.wellFormed === false) damaged(`The marker "${lines[index]?.trim()}" is not well formed.`);
  }

  const shifted = lines.slice(top + 1, end).every((line) => isBlank(line) || line.startsWith(margin));
  const between = (from: number, to: number): Lines =>
    lines.slice(from + 1, to).map((line) => (shifted ? line.slice(margin.length) : line));
  const firstLine = lines[top + 1]?.trim() ?? "";
  const namesItself = scan.isKnown(firstLine) && (label?.text ?? firstLine) === firstLine;
  const name: FileName | undefined = namesItself
    ? { text: firstLine, source: "line", decorated: "inside SEARCH" }
    : label;
  const written = ranked.map((index) => ({ search: between(top, index), replace: between(index, end) }));
  const [first, ...others] = [...written, ...written.flatMap((version) => withoutFalseStart(version, name))];
  const line = Number(PLACE_HEADER.exec(lines[at + 1] ?? "")?.[1]) - 1;
  const edits: Edit[] = first
    ? [{ kind: "search-replace", syntax: "blocks", name, versions: [first, ...others], faults, hint: { line } }]
    : undivided(between(top, end), name).map((edit) => ({ ...edit, syntax: "blocks", faults }));
  const fence = fenceOn(lines[at]?.startsWith("```") ? "```" : "");
  return {
    edits,
    next: closed ? end + 1 : end,
    wraps: /```/.test(lines[end] ?? "") && closed ? undefined : fence,
  };
}

/** Between markers with no divider stands a diff, or only the new code. */
function undivided(lines: Lines, name: FileName | undefined): Edit[] {
  const path = name?.text ?? "";
  return isDiff(lines, "", path, languageOf(path) !== undefined)
    ? readHunks(lines, name)
    : [plainEdit("listing", "blocks", lines, name)];
}

/** SEARCH may start with a line that is none of the file's: its name, a fence, or a divider too many. */
function withoutFalseStart({ search, replace }: Rewrite, name: FileName | undefined): Rewrite[] {
  const [first = "", ...rest] = search;
  const isFalse = first.trim() === name?.text || (rest.length > 0 ? first === DIVIDER : isClosingFence(first));
  return isFalse ? [{ search: rest, replace: replace[0] === first ? replace.slice(1) : replace }] : [];
}

/** `end` is the first line that is not content. Without a closing marker, the fence or the prose after the code ends it. */
function endOfBlock(scan: Scan, at: number): { end: number; closed: boolean } {
  const { lines, markers } = scan;
  let nextBlock = lines.length;
  let depth = 0;
  for (let index = at + 1; index < lines.length && depth <= MAX_NESTING; index++) {
    const marker = markers[index];
    if (!marker || marker.weak || marker.role === "divider") continue;
    if (marker.role === "open") {
      nextBlock = Math.min(nextBlock, index);
      depth++;
    } else if (depth > 0) depth--;
    else if (!isLabelledDivider(scan, index)) return { end: index, closed: true };
  }
  const weak = markersIn(scan, at, nextBlock, ({ role }) => role === "close").find(
    (index) =>
      /^\s*>{4}/.test(lines[index] ?? "") ||
      (/[<>]/.test(lines[index] ?? "") && isClosingFence(lines[index + 1] ?? "```")),
  );
  if (weak !== undefined) return { end: weak, closed: true };

  const divider = markersIn(scan, at, nextBlock, ({ role }) => role !== "open")[0] ?? at;
  const second = divider + (isBlank(lines[divider + 1] ?? "") ? 2 : 1);
  const halvesAreFenced =
    fenceOn(lines[second] ?? "") !== undefined && isClosingFence(trimBlank(lines.slice(at, divider)).at(-1) ?? "");
  // Around code that has fences of its own, Aider asks for a fence that none of those can close.
  const outer = lines.slice(Math.max(0, at - 2), at).findLast((line) => fenceOn(line)) ?? "";
  const closer = fenceOn(outer)?.mark.replace("<", "</") ?? "```";
  const outerEnd = closer === "```" ? -1 : lines.slice(0, nextBlock).indexOf(closer, divider);
  if (outerEnd >= 0) return { end: outerEnd, closed: false };
  // A fence that SEARCH quotes, and does not open, is in REPLACE too.
  let openFences = halvesAreFenced ? 0 : lines.slice(at + 1, divider).filter((line) => fenceOn(line)).length % 2;
  for (let index = (halvesAreFenced ? second : divider) + 1; index < nextBlock; index++) {
    const line = lines[index] ?? "";
    if (isClosingFence(line) && openFences-- === 0) return { end: halvesAreFenced ? index + 1 : index, closed: false };
    if (fenceOn(line)?.info) openFences++;
    index = endOfLongText(lines, index, scan.isKnown);
  }
  const endsCode = (line: string, index: number): boolean => index >= nextBlock || scan.isKnown(line);
  return { end: Math.min(nextBlock, endOfCode(lines, divider, endsCode)), closed: false };
}

/** `======= REPLACE` is a divider when the real closing marker follows. */
function isLabelledDivider({ lines, markers }: Scan, at: number): boolean {
  if (lines[at]?.trim().startsWith(">")) return false;
  const next = markers.find((marker, index) => index > at && marker && !marker.weak && marker.role !== "divider");
  return next?.role === "close";
}

function markersIn({ markers }: Scan, after: number, before: number, test: (marker: Marker) => boolean): number[] {
  return markers
    .slice(after + 1, before)
    .flatMap((marker, offset) => (marker && test(marker) ? after + 1 + offset : []));
}
