import { similarity } from "../difference.js";
import { indentOf, isBlank, keyOf, type Lines, lineAt, openBrackets, startsOf, trimBlank } from "../lines.js";
import type { Rewrite } from "../parse/edit.js";
import { isComment } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import { contrast } from "./evidence.js";
import { keyed, type Link, linksAt, type Place, placeOf } from "./place.js";

// Both matchers run the keys of the lines together, and look for SEARCH in the resulting text.

const MIN_LENGTH = 3;
/** Text that is found this often marks no place. */
const MAX_OFFSETS = 50;

/** SEARCH is whole lines of the file, but broken into lines differently: `f(a, b)` for `f(`, `a,`, `b,`, `)`. */
export function matchReflowed(rewrite: Rewrite, file: Lines): Place[] {
  const search = keyed(rewrite.search);
  const { keys, at } = keyed(file);
  const wanted = unwrapped(search.keys);
  const stream = unwrapped(keys);
  const wantedStarts = startsOf(wanted, 0);
  const starts = startsOf(stream, 0);
  return offsetsOf(wanted.join(""), stream.join("")).flatMap((offset) => {
    // Pairs off the lines of both sides wherever they end together.
    const links: Link[] = [];
    let mine = 0;
    let theirs = lineAt(starts, offset);
    if (starts[theirs] !== offset) return [];
    for (let next = 1; next <= wanted.length; next++) {
      const end = offset + (wantedStarts[next] ?? 0);
      const after = lineAt(starts, end);
      if (starts[after] !== end || after === theirs) continue;
      const isSame = next - mine === 1 && after - theirs === 1 && search.keys[mine] === keys[theirs];
      const lines = { from: search.at[mine] ?? 0, to: (search.at[next - 1] ?? 0) + 1 };
      links.push({
        kind: isSame ? "same" : "reflowed",
        ...lines,
        start: at[theirs] ?? 0,
        end: (at[after - 1] ?? 0) + 1,
      });
      mine = next;
      theirs = after;
    }
    const breaksOtherwise = links.some(({ from, to, start, end }) => to - from > 1 || end - start > 1);
    return mine === wanted.length && breaksOtherwise ? placeOf(rewrite, file, links) : [];
  });
}

/** SEARCH starts or ends inside a line. The rest of that line is added to both halves of the block. */
export function matchInsideLines(rewrite: Rewrite, file: Lines): Place[] {
  const search = trimBlank(rewrite.search);
  const wanted = keyed(search).keys;
  const text = wanted.join("");
  if (text.length < MIN_LENGTH || !/[\p{L}\p{N}]/u.test(text)) return [];
  const { keys, at } = keyed(file);
  const starts = startsOf(keys, 0);
  return offsetsOf(text, keys.join("")).flatMap((offset) => {
    const first = lineAt(starts, offset);
    const last = lineAt(starts, offset + text.length - 1);
    if (last - first + 1 !== wanted.length || wanted.slice(1, -1).some((key, row) => key !== keys[first + row + 1]))
      return [];
    const top = file[at[first] ?? 0] ?? "";
    const bottom = file[at[last] ?? 0] ?? "";
    const from = top.length - top.slice(cutAt(top, offset - (starts[first] ?? 0))).trimStart().length;
    const to = cutAt(bottom, offset + text.length - (starts[last] ?? 0));
    // `count` is not found in `account`.
    if ([top.slice(from - 1, from + 1), bottom.slice(to - 1, to + 1)].some((pair) => /^[\w$]{2}$/.test(pair)))
      return [];
    const before = top.slice(0, from);
    if (isComment(before) && !isComment(search[0] ?? "") && rewrite.replace.length > search.length) return [];
    const indents = keyed(search).at.map((row, index) => [search[row], file[at[first + index] ?? 0]]);
    const isIndentedAsFile =
      indents.length > 1 && indents.slice(1).every(([a = "", b = ""]) => indentOf(a) === indentOf(b));
    const widened = widen({ search, replace: rewrite.replace }, before, bottom.slice(to), isIndentedAsFile);
    const place = placeOf(widened, file, linksAt(keyed(widened.search), keyed(file), first));
    const line = at[isBlank(before) ? last : first] ?? 0;
    const quoted = search.at(isBlank(before) ? -1 : 0) ?? "";
    place.evidence.push(contrast("partial-line", "SEARCH has only part of this line.", line, file[line] ?? "", quoted));
    return place;
  });
}

function offsetsOf(wanted: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0; at = text.indexOf(wanted, at + 1)) {
    if (offsets.push(at) > MAX_OFFSETS) return [];
  }
  return offsets;
}

/** Without what comes and goes when a formatter wraps a line: commas, a backslash, a comment's next marker. */
function unwrapped(keys: Lines): string[] {
  return keys.map((key, at) => {
    const marker = key.startsWith("//") ? "//" : key.startsWith("#") ? "#" : "";
    const own = marker && keys[at - 1]?.startsWith(marker) ? key.slice(marker.length) : key;
    return own.includes(",") || own.endsWith("\\") ? own.replace(/,|\\$/g, "") : own;
  });
}

/** The length of the shortest start of a line that holds this much of its key. */
function cutAt(line: string, keyLength: number): number {
  let low = 0;
  let high = line.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(line.slice(0, middle)).length < keyLength) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Adds the text `before` and `after` SEARCH to both halves, unless REPLACE has it already. */
function widen(rewrite: Rewrite, before: string, after: string, isIndentedAsFile: boolean): Rewrite {
  const search = [...rewrite.search];
  const replace = rewrite.replace.length > 0 ? [...rewrite.replace] : [""];
  const top = search[0] ?? "";
  const bottom = search.at(-1) ?? "";
  // Where SEARCH nearly has a whole line, the rest of it goes with that line's new version, not with the block's edge.
  const nearlyWhole = search.length > 1 || isBlank(before) || isBlank(after);
  const versionOf = (line: string): number | undefined => {
    const scores = replace.map((text) =>
      openBrackets([text]) === openBrackets([line]) ? similarity(keyOf(text), keyOf(line)) : 0,
    );
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    return nearlyWhole && best >= THRESHOLDS.rewrittenLine ? scores.indexOf(best) : undefined;
  };
  const firstAt = versionOf(top) ?? 0;
  if (!isBlank(after)) {
    const at = versionOf(bottom) ?? replace.findLastIndex((line) => !isBlank(line));
    const line = replace.at(at) ?? "";
    const balances =
      openBrackets([after]) === 0 || openBrackets(replace) - openBrackets(search) === openBrackets([after]);
    const restated = balances && keyOf(line).endsWith(keyOf(after)) && !keyOf(bottom).endsWith(keyOf(after));
    search.splice(-1, 1, bottom.trimEnd() + after);
    if (!restated) replace.splice(at, 1, line.trimEnd() + after);
  }
  if (!isBlank(before)) {
    const line = replace[firstAt] ?? "";
    const later = [...search.slice(1), ...replace.slice(firstAt + 1)].filter((text) => !isBlank(text));
    // Lines that are indented below one that opens nothing have the file's own indentation.
    const stepsIn = search.length === 1 && indentOf(later[0] ?? "") !== "" && !/[:{([,]\s*$/.test(line);
    // A single line that is indented shows the block's own margin.
    const hasOwnMargin = search.length === 1 && indentOf(top) !== "" && indentOf(later[0] ?? "") === indentOf(top);
    const hasFilesMargin = isIndentedAsFile || stepsIn || later.every((text) => text.startsWith(indentOf(before)));
    const indent = hasFilesMargin && !hasOwnMargin ? indentOf(before) : indentOf(top);
    const restated = keyOf(line).startsWith(keyOf(before)) && !keyOf(top).startsWith(keyOf(before));
    search[0] = indent + before.trimStart() + search[0]?.trimStart();
    replace[firstAt] = indent + (restated ? "" : before.trimStart()) + line.trimStart();
  }
  return { search, replace };
}
