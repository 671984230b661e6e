import { indentOf, isBlank, keyOf, keyOfLine, type Line } from "../document.js";
import { isPlaceholder } from "../placeholder.js";
import type { Reading } from "../reply/edit.js";
import { linksAt } from "./loose.js";
import { type Keyed, keyedFrom, keyedOf, type Link, type Location, locationOf, occurrences } from "./rows.js";

const MAX_STARTS = 100;
const MAX_PLACEHOLDERS = 50;

/** The places for a SEARCH that has placeholders where the file has code. Two are a tie. */
export function findElided(reading: Reading, lines: readonly Line[]): Location[] {
  const { search } = reading;
  const file = keyedOf(lines);
  const marked = search.flatMap((text, at) => (isPlaceholder(text) ? [at] : []));
  if (marked.length === 0 || marked.length > MAX_PLACEHOLDERS) return [];
  const pieces = [-1, ...marked]
    .map((after, index) =>
      keyedFrom(search.map((text, at) => (at > after && at < (marked[index] ?? search.length) ? keyOf(text) : ""))),
    )
    .filter(({ keys }) => keys.length > 0)
    .map((piece) => ({ piece, found: occurrences(file.keys, piece.keys) }));
  const [head, ...rest] = pieces;
  if (!head || head.found.length > MAX_STARTS) return [];
  const chains = head.found.flatMap((first) => {
    let open = [linksAt(head.piece, file, first)];
    for (const { piece, found } of rest)
      open = open.flatMap((links) => extend(links, piece, found, search, lines)).slice(0, 2);
    return open;
  });
  return chains.slice(0, 2).map((links) => {
    const location = locationOf(reading, lines, links);
    // A placeholder at either end stands for the text around the block.
    for (const row of location.rows) if (row.kind === "invented" && isPlaceholder(row.search)) row.kind = "elided";
    return location;
  });
}

/** The ways to go on to the next piece. Of several, only those count that stay inside the placeholder's block. */
function extend(
  links: Link[],
  piece: Keyed,
  found: number[],
  search: readonly string[],
  lines: readonly Line[],
): Link[][] {
  const file = keyedOf(lines);
  const last = links.at(-1);
  if (!last) return [];
  const to = piece.at[0] ?? 0;
  const from = search.findIndex((text, at) => at >= last.to && !isBlank(text));
  let later = found.filter((first) => (file.at[first] ?? 0) >= last.end);
  if (later.length > 1) {
    const width = (text = "") => indentOf(text).length;
    const quoted = width(search[last.from]);
    const real = width(lines[last.start]?.text);
    const floor = width(search[from]) > quoted ? real + 1 : real;
    const limit = lines.findIndex((line, at) => at >= last.end && keyOfLine(line) !== "" && width(line.text) < floor);
    later = later.filter((first) => {
      const at = file.at[first] ?? 0;
      return (
        (limit < 0 || at <= limit) && Math.sign(width(lines[at]?.text) - real) === Math.sign(width(search[to]) - quoted)
      );
    });
  }
  return later.slice(0, 2).map((first) => {
    const next = linksAt(piece, file, first);
    let start = last.end;
    let end = next[0]?.start ?? 0;
    const upTo = search.findLastIndex((text, at) => at < to && !isBlank(text)) + 1;
    while (from > last.to && start < end && isBlank(lines[start]?.text ?? "")) start++;
    while (upTo < to && start < end && isBlank(lines[end - 1]?.text ?? "")) end--;
    return [...links, { kind: "elided", from, to: upTo, start, end }, ...next];
  });
}
