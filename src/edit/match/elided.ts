import { indentOf, isBlank, type Lines, occurrences } from "../lines.js";
import type { Rewrite } from "../parse/edit.js";
import { isPlaceholder } from "../placeholder.js";
import { type Keyed, keyed, type Link, linksAt, type Place, placeOf } from "./place.js";

const MAX_STARTS = 100;
const MAX_PLACEHOLDERS = 50;

/** SEARCH has placeholders where the file has code. The stretches between them are found one after another. */
export function matchElided(rewrite: Rewrite, file: Lines): Place[] {
  const { search } = rewrite;
  const marks = search.flatMap((line, at) => (isPlaceholder(line) ? [at] : []));
  if (marks.length === 0 || marks.length > MAX_PLACEHOLDERS) return [];
  const [head, ...rest] = [-1, ...marks]
    .map((after, index) =>
      keyed(search.map((line, at) => (at > after && at < (marks[index] ?? search.length) ? line : ""))),
    )
    .filter(({ keys }) => keys.length > 0)
    .map((stretch) => ({ stretch, found: occurrences(keyed(file).keys, stretch.keys) }));
  if (!head || head.found.length > MAX_STARTS) return [];
  let chains = head.found.map((first) => linksAt(head.stretch, keyed(file), first));
  for (const { stretch, found } of rest) {
    chains = chains.flatMap((links) => extend(links, stretch, found, search, file)).slice(0, MAX_STARTS);
  }
  return chains.map((links) => {
    const place = placeOf(rewrite, file, links);
    // A placeholder at either end stands for the text around the block.
    for (const row of place.rows) if (row.kind === "invented" && isPlaceholder(row.quoted)) row.kind = "elided";
    return place;
  });
}

/** The ways to go on to the next stretch. Of several, only those count that stay inside the placeholder's block. */
function extend(links: Link[], stretch: Keyed, found: number[], search: Lines, file: Lines): Link[][] {
  const last = links.at(-1);
  if (!last) return [];
  const width = (line = ""): number => indentOf(line).length;
  const lineOf = (first: number): number => keyed(file).at[first] ?? 0;
  const from = search.findIndex((line, at) => at >= last.to && !isBlank(line));
  const resumes = stretch.at[0] ?? 0;
  const to = search.findLastIndex((line, at) => at < resumes && !isBlank(line)) + 1;
  const quoted = width(search[last.from]);
  const real = width(file[last.start]);
  const floor = width(search[from]) > quoted ? real + 1 : real;
  const blockEnd = file.findIndex((line, at) => at >= last.end && !isBlank(line) && width(line) < floor);
  const staysInside = (at: number): boolean =>
    (blockEnd < 0 || at <= blockEnd) &&
    Math.sign(width(file[at]) - real) === Math.sign(width(search[resumes]) - quoted);
  const later = found.filter((first) => lineOf(first) >= last.end);
  return later
    .filter((first) => later.length === 1 || staysInside(lineOf(first)))
    .map((first) => {
      let start = last.end;
      let end = lineOf(first);
      while (from > last.to && start < end && isBlank(file[start] ?? "")) start++;
      while (to < resumes && start < end && isBlank(file[end - 1] ?? "")) end--;
      return [...links, { kind: "elided", from, to, start, end }, ...linksAt(stretch, keyed(file), first)];
    });
}
