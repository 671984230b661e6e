import { checkSize, LIMITS } from "../limits.js";
import { startsOf } from "../lines.js";
import { parseBareCode } from "./bare-code.js";
import { parseCall } from "./calls.js";
import type { Edit, Parsed, Parser, Scan } from "./edit.js";
import { parseFenced } from "./fenced.js";
import { type Fence, isClosingFence } from "./fences.js";
import { parseDiff } from "./hunks.js";
import { markerOn } from "./markers.js";
import { labelIn, pathsIn } from "./names.js";
import { parseBlock } from "./search-replace.js";
import { parseShell } from "./shell.js";

/** One parser for each syntax. At each line the first that claims it wins, and a line that none claims is prose. */
const PARSERS: Parser[] = [parseBlock, parseFenced, parseDiff, parseShell, parseCall, parseBareCode];

/** Repeats count here, so this is well above the limit on blocks. */
const MAX_EDITS = 20 * LIMITS.blocks;
const MAX_NESTING = 3;

/** Every edit that a text holds, in any format and in order. `isKnown` tells of files whose names look like none. */
export function findEdits(text: string, isKnown = (_path: string): boolean => false, nesting = 0): Edit[] {
  const written = text.replace(/^\ufeff/, "").split("\n");
  const lines = written.map((line) => line.replace(/\r{1,2}$/, ""));
  const joined = lines.join("\n");
  const starts = startsOf(lines, 1);
  const edits: Edit[] = [];
  let prose: string[] = [];
  let wrapper: Fence | undefined;
  const scan: Scan = {
    lines,
    markers: lines.map(markerOn),
    textFrom: (at) => joined.slice(starts[at]),
    isKnown,
    label: () => labelIn(prose, isKnown) ?? wrapper?.name,
    parse: (inner) => (nesting < MAX_NESTING ? findEdits(inner, isKnown, nesting + 1) : []),
  };
  const endProse = (): string[] => {
    const paths = pathsIn(prose.join("\n"));
    const last = edits.at(-1);
    if (last?.mentioned) last.mentioned.after = paths;
    prose = [];
    return paths.toReversed();
  };

  for (let at = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    const closesWrapper: boolean = wrapper !== undefined && isClosingFence(line);
    const parsed: Parsed = closesWrapper
      ? { edits: [], next: at + 1 }
      : (firstClaim(scan, at) ?? { edits: [], next: at + 1, prose: line });
    if (parsed.prose !== undefined) prose.push(parsed.prose);
    const before = parsed.edits.length > 0 ? endProse() : [];
    const crlf = written.slice(at + 1, parsed.next).some((each) => each.endsWith("\r"));
    for (const edit of parsed.edits) {
      edits.push({ ...edit, name: edit.name ?? carriedName(edit, edits), crlf, mentioned: { before, after: [] } });
    }
    checkSize("The reply", edits.length, "or more blocks", MAX_EDITS);
    wrapper = parsed.wraps ?? (closesWrapper || parsed.edits.some(({ fence }) => fence) ? undefined : wrapper);
    at = parsed.next;
  }
  endProse();
  // Code in the prose around proper edits explains them.
  const hasProperEdit = edits.some(({ name, kind }) => name || kind !== "listing");
  return hasProperEdit ? edits.filter(({ syntax, name }) => syntax !== "bare" || name) : edits;
}

function firstClaim(scan: Scan, at: number): Parsed | undefined {
  for (const parser of PARSERS) {
    const parsed = parser(scan, at);
    if (parsed) return parsed;
  }
  return undefined;
}

/** A block or a hunk with no name goes on with the file of the one before it. */
function carriedName({ kind }: Edit, earlier: readonly Edit[]): Edit["name"] {
  const previous = kind === "listing" ? undefined : earlier.findLast((edit) => edit.kind === kind)?.name;
  return previous && { text: previous.text, source: "previous" };
}
