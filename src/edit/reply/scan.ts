import type { EditFormat } from "../../schema/vocabulary.js";
import { isBlank, trimBlank } from "../document.js";
import { checkSize, LIMITS } from "../limits.js";
import { isComment } from "../placeholder.js";
import type { Edit, FileName } from "./edit.js";
import { fenceFaults } from "./fence-faults.js";
import { type Fence, type Fenced, fenceAfterProse, fenceOn, isClosingFence, readFenced } from "./fences.js";
import { endOfDiff, isMarkedCode, readHunks, startsDiff } from "./hunks.js";
import { markerOn } from "./markers.js";
import { nameInInfo, nameOnLine } from "./names.js";
import { type MarkedLines, readSearchReplace } from "./search-replace.js";
import { unfencedCode, withoutClosingProse } from "./unfenced.js";

interface Scan extends MarkedLines {
  format: EditFormat;
  /** The fence that the model was told to use, where that is known. */
  asked: string | undefined;
  isKnown(path: string): boolean;
  edits: Edit[];
  crlf: boolean[];
  /** The lines since the last edit. */
  lead: string[];
  /** The open fence around SEARCH/REPLACE blocks. */
  wrapper: Fence | undefined;
}

const PROSE_FILE = /^(?:.*\.)?(?:md|markdown|mdx|rst|txt)$/i;
/** Repeats count here, so this is well above the limit on blocks. */
const MAX_EDITS = 20 * LIMITS.blocks;
/** How far apart two markers may stand, when one of them is in doubt. */
const MAX_REACH = 300;

/** Every edit that a text holds, in any format and in order. */
export function scanReply(
  text: string,
  format: EditFormat,
  isKnown: (path: string) => boolean,
  asked?: string,
): Edit[] {
  const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
  const crlf = text.split("\n").map((line) => line.endsWith("\r"));
  const scan: Scan = {
    lines,
    crlf,
    markers: lines.map(markerOn),
    format,
    asked,
    isKnown,
    edits: [],
    lead: [],
    wrapper: undefined,
  };
  for (let at = 0; at < lines.length; ) {
    at = step(scan, at);
    checkSize("The reply", scan.edits.length, "or more blocks", MAX_EDITS);
  }
  return scan.edits.length > 0 ? scan.edits : unfencedCode(lines, isKnown);
}

/** Reads whatever starts on a line, and gives the line after it. */
function step(scan: Scan, at: number): number {
  const line = scan.lines[at] ?? "";
  if (opensBlock(scan, at)) return takeBlock(scan, at);
  if (scan.wrapper && isClosingFence(line)) {
    scan.wrapper = undefined;
    return at + 1;
  }
  const fence = fenceOn(line) ?? fenceAfterProse(line);
  if (fence) return takeFence(scan, at, fence);
  if (startsDiff(scan.lines, at)) {
    const end = endOfDiff(scan.lines, at);
    const count = scan.edits.length;
    takeHunks(scan, scan.lines.slice(at, end), nameAbove(scan));
    for (const edit of scan.edits.slice(count)) edit.faults.push({ cause: "markers", note: "The diff has no fence." });
    return end;
  }
  const close = scan.markers[at];
  if (close?.role === "close" && close.wellFormed && scan.lead.slice(-MAX_REACH).includes("=======")) {
    const faults: Edit["faults"] = [{ cause: "markers", note: "The opening marker is missing." }];
    const readings: Edit["readings"] = [{ search: [], replace: scan.lead }];
    add(scan, { kind: "search-replace", name: undefined, readings, faults, broken: true, language: "" });
  } else scan.lead.push(line);
  return at + 1;
}

function opensBlock({ markers }: Scan, at: number): boolean {
  const marker = markers[at];
  if (marker?.role !== "open") return false;
  return !marker.weak || markers.slice(at + 1, at + MAX_REACH).some((later) => later?.role === "close");
}

function takeBlock(scan: Scan, at: number, given?: FileName): number {
  const { next, ...block } = readSearchReplace(scan, at);
  const remark = scan.markers[at]?.remark ?? "";
  const previous = scan.edits.findLast((edit) => edit.kind !== "listing")?.name;
  let name =
    given ?? nameInInfo(remark, scan.isKnown) ?? nameAbove(scan) ?? nameInInfo(scan.wrapper?.info ?? "", scan.isKnown);
  const inside = block.readings[0].search[0]?.trim() ?? "";
  if (scan.isKnown(inside) && (!name || name.text === inside)) {
    name = { text: inside, source: "line", decorated: `${inside} (inside the block)` };
    block.readings.push(
      ...block.readings.map(({ search, replace }) => ({
        search: search.slice(1),
        replace: replace.slice(replace[0] === inside ? 1 : 0),
      })),
    );
  }
  name ??= previous && { text: previous.text, source: "previous" };
  if (scan.lines[at]?.startsWith("```")) scan.wrapper = { mark: "```", info: "", indent: "", before: "" };
  add(scan, {
    ...block,
    name,
    crlf: scan.crlf.slice(at + 1, at + 1 + block.readings[0].search.length).includes(true),
    language: languageIn(scan.wrapper),
  });
  if (/REPLACE.*```/.test(scan.lines[next - 1] ?? "")) scan.wrapper = undefined;
  return next;
}

function takeFence(scan: Scan, at: number, fence: Fence): number {
  scan.wrapper = undefined;
  if (fence.before) scan.lead.push(fence.before);
  const name = nameInInfo(fence.info, scan.isKnown) ?? nameAbove(scan);
  const language = languageIn(fence);
  const prose = PROSE_FILE.test(name?.text ?? language);
  const isName = (line: string) => {
    const found = nameOnLine(line, scan.isKnown);
    return found !== undefined && (prose ? scan.isKnown(found.text) && !line.startsWith("#") : !/^\s/.test(line));
  };
  const nearby = [1, 2, 3].map((offset) => at + offset).find((index) => opensBlock(scan, index));
  const direct =
    nearby !== undefined &&
    scan.lines.slice(at + 1, nearby).every((line) => isBlank(line) || nameOnLine(line, scan.isKnown));
  const fenced = direct ? undefined : readFenced(scan.lines, at, fence, prose, isName);
  const markers = scan.markers.slice(at + 1, fenced?.next ?? at).filter((marker) => marker && !marker.weak);
  const isDocument = prose && name !== undefined && (scan.format === "whole" || scan.format === "raw");
  if (!fenced || (!isDocument && markers.some((marker) => marker?.role === "open"))) {
    scan.wrapper = fence;
    return at + 1;
  }
  if (
    !isDocument &&
    markers.some((marker) => marker?.role === "close") &&
    markers.some((marker) => marker?.role === "divider")
  ) {
    scan.wrapper = fence;
    const inside = nameOnLine(scan.lines[at + 1] ?? "", scan.isKnown);
    return inside && scan.isKnown(inside.text) ? takeBlock(scan, at + 1, inside) : takeBlock(scan, at, name);
  }
  const count = scan.edits.length;
  takeContent(scan, fenced, name, language, prose);
  for (const edit of scan.edits.slice(count)) {
    edit.crlf = edit.kind === "hunk" && scan.crlf.slice(at + 1, fenced.next).includes(true);
    edit.faults.push(...fenceFaults(scan, edit, fence, scan.lines[at - 1] ?? ""));
  }
  return fenced.next;
}

function takeContent(
  scan: Scan,
  { content, closed }: Fenced,
  given: FileName | undefined,
  language: string,
  prose: boolean,
): void {
  const first = content.findIndex((line) => !isBlank(line));
  const top = content[first] ?? "";
  const inside = nameOnLine(top, scan.isKnown);
  const bare =
    inside &&
    !isComment(top) &&
    (scan.isKnown(inside.text) || (!given && !inside.decorated && inside.text.includes("/")));
  const name =
    given ?? (bare ? inside : inside && isComment(top) ? { text: inside.text, source: "comment" as const } : undefined);
  const code = bare && (!given || given.text === inside.text) ? content.slice(first + 1) : content;
  const marked = code.filter((line) => /^[-+]/.test(line)).length;
  const isDiff =
    !/\.(?:diff|patch)$/.test(name?.text ?? "") &&
    (/^u?diff$|^patch$/.test(language) ||
      (prose
        ? startsDiff(code, 0)
        : isMarkedCode(code, name?.text ?? "", language) || code.some((_, at) => startsDiff(code, at))));
  if (isDiff && marked > 0) takeHunks(scan, name?.source === "comment" ? code.slice(first + 1) : code, name);
  else if (bare && trimBlank(code).length === 0) scan.lead.push(top);
  else if (first >= 0 || (name && closed)) {
    const faults: Edit["faults"] = closed ? [] : [{ cause: "markers", note: "The fence is not closed." }];
    const replace = closed ? code : withoutClosingProse(code, prose);
    add(scan, { kind: "listing", name, readings: [{ search: [], replace }], faults, language });
  }
}

function takeHunks(scan: Scan, lines: readonly string[], given: FileName | undefined): void {
  const previous = scan.edits.findLast((edit) => edit.kind === "hunk")?.name;
  const name = given ?? (previous && { text: previous.text, source: "previous" as const });
  for (const hunk of readHunks(lines, name)) add(scan, { ...hunk, kind: "hunk", language: "" });
}

/** The name on the last line of prose. Inside a block's fence it may be one line further up. */
function nameAbove(scan: Scan): FileName | undefined {
  const recent = scan.lead.slice(-4).filter((line) => !isBlank(line));
  return (
    nameOnLine(recent.at(-1) ?? "", scan.isKnown) ??
    recent
      .slice(-2, -1)
      .filter((line) => scan.isKnown(line.trim()) || /^#|^\*\*/.test(line))
      .map((line) => nameOnLine(line, scan.isKnown))[0]
  );
}

function languageIn(fence: Fence | undefined): string {
  const word = /^[\w+#-]*(?![\w./])/.exec(fence?.info ?? "")?.[0] ?? "";
  return word.toLowerCase();
}

function add(scan: Scan, edit: Omit<Edit, "lead">): void {
  scan.edits.push({ ...edit, lead: scan.lead.slice(-12).join("\n").trim().slice(-2000) });
  scan.lead = [];
}
