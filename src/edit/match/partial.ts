import { similarity } from "../difference.js";
import { indentOf, isBlank, keyOf, type Line, trimBlank } from "../document.js";
import { isComment } from "../placeholder.js";
import type { Reading } from "../reply/edit.js";
import { contrast } from "./evidence.js";
import { linksAt } from "./loose.js";
import { lacksWord, lineAt, offsetsOf, streamOf } from "./reflowed.js";
import { keyedFrom, keyedOf, type Location, locationOf } from "./rows.js";

const MIN_LENGTH = 3;
const WORD_PAIR = /^[\p{L}\p{N}_$]{2}$/u;

/** The places where SEARCH starts or ends inside a line, with the block widened to whole lines. Two are a tie. */
export function findPartial(reading: Reading, lines: readonly Line[]): Location[] {
  const search = trimBlank(reading.search);
  const keys = keyedFrom(search.map(keyOf)).keys;
  const file = keyedOf(lines);
  const wanted = keys.join("");
  if (wanted.length < MIN_LENGTH || !/[\p{L}\p{N}]/u.test(wanted)) return [];
  if (lacksWord(reading, file)) return [];
  const stream = streamOf(file.keys);
  const found: Location[] = [];
  for (const offset of offsetsOf(wanted, stream.text)) {
    const first = lineAt(stream, offset);
    const last = lineAt(stream, offset + wanted.length - 1);
    if (last - first + 1 !== keys.length || keys.slice(1, -1).some((key, at) => key !== file.keys[first + at + 1]))
      continue;
    const [top = "", bottom = ""] = [first, last].map((index) => lines[file.at[index] ?? 0]?.text);
    const from = top.length - top.slice(cutAt(top, offset - (stream.starts[first] ?? 0))).trimStart().length;
    const to = cutAt(bottom, offset + wanted.length - (stream.starts[last] ?? 0));
    // A line of a longer SEARCH may break off anywhere, but a lone `count` is not found in `account`.
    const splitsWord = WORD_PAIR.test(top.slice(from - 1, from + 1)) || WORD_PAIR.test(bottom.slice(to - 1, to + 1));
    if (splitsWord && keys.length === 1 && wanted.length < 12) continue;
    const widened = widen({ search, replace: reading.replace }, top.slice(0, from), bottom.slice(to), splitsWord);
    if (!widened) continue;
    const location = locationOf(widened, lines, linksAt(keyedFrom(widened.search.map(keyOf)), file, first));
    const [index, text, quoted] = isBlank(top.slice(0, from)) ? [last, bottom, search.at(-1)] : [first, top, search[0]];
    location.evidence.push(
      contrast("partial-line", "SEARCH has only part of this line.", file.at[index] ?? 0, text, quoted ?? ""),
    );
    if (found.push(location) > 1) break;
  }
  return found;
}

/** The length of the shortest start of a text that holds this much of its key. */
function cutAt(text: string, keyLength: number): number {
  let low = 0;
  let high = text.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(text.slice(0, middle)).length < keyLength) low = middle + 1;
    else high = middle;
  }
  return low;
}

function widen(reading: Reading, before: string, after: string, splitsWord: boolean): Reading | undefined {
  const search = [...reading.search];
  const replace = reading.replace.length > 0 ? [...reading.replace] : [""];
  const [top = "", bottom = ""] = [search[0], search.at(-1)];
  const several = search.length > 1;
  if (isComment(before) && !isComment(top) && replace.length > search.length) return undefined;
  const surplus = depthOf(replace) - depthOf(search);
  const keepsStart = replace.some((line) => keyOf(line).startsWith(keyOf(top).slice(0, 3)));
  const keepsEnd = replace.some((line) => keyOf(line).endsWith(keyOf(bottom).slice(-3)));
  if (!isBlank(after)) {
    const at =
      counterpart(bottom, replace, several || isBlank(before)) ?? replace.findLastIndex((line) => !isBlank(line));
    const line = replace.at(at) ?? "";
    const restated =
      keyOf(line).endsWith(keyOf(after)) && surplus === depthOf([after]) && !keyOf(bottom).endsWith(keyOf(after));
    // Half a word is a slip of the quotation, and the rest of it belongs only after the same half.
    if (splitsWord && /^\w/.test(after) && !restated && !keepsEnd) return undefined;
    search.splice(-1, 1, bottom.trimEnd() + after);
    if (!restated) replace.splice(at, 1, line.trimEnd() + after);
  }
  if (!isBlank(before)) {
    const at = counterpart(top, replace, several || isBlank(after)) ?? 0;
    const line = replace[at] ?? "";
    const later = [...search.slice(1), ...replace.slice(at + 1)].filter((text) => !isBlank(text));
    const indent = later.every((text) => text.startsWith(indentOf(before))) ? indentOf(before) : indentOf(top);
    const restated = keyOf(line).startsWith(keyOf(before)) && !keyOf(top).startsWith(keyOf(before));
    if (splitsWord && /\w$/.test(before) && !restated && !keepsStart) return undefined;
    search[0] = indent + before.trimStart() + search[0]?.trimStart();
    replace[at] = indent + (restated ? "" : before.trimStart()) + line.trimStart();
  }
  return { search, replace };
}

/** Where SEARCH nearly has a whole line, the rest of it goes with that line, not with the block's edge. */
function counterpart(line: string, replace: readonly string[], isNearlyWhole: boolean): number | undefined {
  if (!isNearlyWhole) return undefined;
  const scores = replace.map((text) => similarity(keyOf(text), keyOf(line)));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const at = scores.indexOf(best);
  return best >= 0.6 && depthOf([replace[at] ?? ""]) === depthOf([line]) ? at : undefined;
}

/** How many brackets the lines leave open. */
export function depthOf(lines: readonly string[]): number {
  const text = lines.join("\n");
  return (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);
}
