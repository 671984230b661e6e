import { foldCharacters } from "../characters.js";
import { keyOf, type Line } from "../document.js";
import type { Reading } from "../reply/edit.js";
import { type Keyed, keyedFrom, keyedOf, type Link, type Location, locationOf } from "./rows.js";

/** Lines run together, with the offset at which each starts and, last, the total length. */
export interface Stream {
  text: string;
  starts: number[];
}

const MAX_TRIED = 2000;

/** The places where SEARCH stands as whole lines, but broken into lines differently. Two are a tie. */
export function findReflowed(reading: Reading, lines: readonly Line[]): Location[] {
  const search = keyedFrom(reading.search.map(keyOf));
  const file = keyedOf(lines);
  if (lacksWord(reading, file)) return [];
  const stream = streamOf(unwrapped(file.keys));
  // What the file has lost at either end of SEARCH depends on the lines beyond it.
  const [first = ""] = search.keys;
  const beyond =
    search.keys.length > 1
      ? [
          ["", ""],
          [first, ""],
          ["", ")"],
        ]
      : [
          ["", ""],
          ["", ")"],
        ];
  const variants = beyond.map(([before = "", after = ""]) =>
    streamOf(unwrapped([before, ...search.keys, after]).slice(1, -1)),
  );
  const wanted = variants.find(({ text }) => stream.text.includes(text));
  if (!wanted) return [];
  const found: Location[] = [];
  for (const offset of offsetsOf(wanted.text, stream.text)) {
    const line = lineAt(stream, offset);
    const end = offset + wanted.text.length;
    if (stream.starts[line] !== offset || stream.starts[lineAt(stream, end)] !== end) continue;
    found.push(locationOf(reading, lines, linksOf(search, wanted, file, stream, line)));
    if (found.length > 1) break;
  }
  return found;
}

/** Whether the file lacks one of SEARCH's longest words, which spares running its lines together. */
export function lacksWord({ search }: Reading, { keys }: Keyed): boolean {
  const words = foldCharacters(search.join(" ")).match(/[A-Za-z]{3,}/g) ?? [];
  const longest = [...new Set(words)].sort((a, b) => b.length - a.length).slice(0, 4);
  return longest.some((word) => !keys.some((key) => key.includes(word)));
}

export function streamOf(keys: readonly string[]): Stream {
  const starts = [0];
  let length = 0;
  for (const key of keys) {
    length += key.length;
    starts.push(length);
  }
  return { text: keys.join(""), starts };
}

/** None at all for text so common that it marks no place. */
export function offsetsOf(wanted: string, text: string): number[] {
  const offsets: number[] = [];
  if (wanted === "") return offsets;
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    if (offsets.push(at) > MAX_TRIED) return [];
  }
  return offsets;
}

/** The last line that starts at or before an offset. */
export function lineAt({ starts }: Pick<Stream, "starts">, offset: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Without what comes and goes when a formatter wraps a line: a last comma, a backslash, a comment's next marker. */
function unwrapped(keys: readonly string[]): string[] {
  return keys.map((key, at) => {
    const closesNext = key.endsWith(",") && /^[)\]}]/.test(keys[at + 1] ?? "");
    const marker = /^(?:\/\/|#)(?=.)/.exec(key)?.[0];
    const start = marker && keys[at - 1]?.startsWith(marker) ? marker.length : 0;
    const kept = key.slice(start, closesNext || key.endsWith("\\") ? -1 : undefined);
    return kept.includes(",") ? kept.replace(/,(?=[)\]}])/g, "") : kept;
  });
}

/** Pairs off the lines of both sides wherever they end together. */
function linksOf(search: Keyed, wanted: Stream, file: Keyed, stream: Stream, first: number): Link[] {
  const links: Link[] = [];
  const offset = stream.starts[first] ?? 0;
  let mine = 0;
  let theirs = first;
  for (let next = 1; next <= search.keys.length; next++) {
    const end = offset + (wanted.starts[next] ?? 0);
    const after = lineAt(stream, end);
    if (stream.starts[after] !== end || after === theirs) continue;
    links.push({
      kind: next - mine === 1 && after - theirs === 1 && search.keys[mine] === file.keys[theirs] ? "same" : "reflowed",
      from: search.at[mine] ?? 0,
      to: (search.at[next - 1] ?? 0) + 1,
      start: file.at[theirs] ?? 0,
      end: (file.at[after - 1] ?? 0) + 1,
    });
    [mine, theirs] = [next, after];
  }
  return links;
}
