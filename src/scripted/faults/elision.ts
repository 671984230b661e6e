import { indentOf, isBlank } from "../change.js";
import { definitionsOf } from "../definitions.js";
import { type DraftEdit, isListing } from "../draft.js";
import { type Line, marked, replaceOf } from "../hunks.js";
import type { Random } from "../random.js";
import { commentMark, EVERY, type Fault, inPieces, type Wording } from "./fault.js";

const PLACEHOLDERS = [
  "... existing code ...",
  "... rest of the code unchanged ...",
  "...",
  "(unchanged)",
  "... same as before",
  "existing code remains the same",
  "[... other code omitted for brevity ...]",
  "keep the existing implementation here",
  "the rest stays as it is",
  "... (no changes)",
];

export const ELISION: Fault = {
  name: "elision",
  cause: "elision",
  formats: EVERY,
  wordings: {
    "comment-in-both-halves": inContext((_, placeholder) => marked(" ", [placeholder])),
    "dots-in-both-halves": inContext((_, placeholder) => marked(" ", [`${indentOf(placeholder)}...`])),
    "comment-in-replace": inContext((left, placeholder) => [...marked("-", left), ...marked("+", [placeholder])]),
    "comment-for-old-lines": inPieces((piece, { random }) => {
      const run = isListing(piece) ? undefined : innerRun(piece.lines, "-", random);
      const placeholder = run && placeholderAt(run.from, piece, random);
      if (!run || !placeholder) return undefined;
      return { ...piece, lines: piece.lines.toSpliced(run.from, run.count, ...marked("-", [placeholder])) };
    }, 0),
    "comment-for-definitions": inListing((kept, random) => {
      const first = random.below(kept.length);
      let last = first;
      while (kept[last + 1]?.follows) last += 1;
      // Beside a definition that is deleted, the placeholder would say that it stays.
      return kept[first]?.besideDeleted || kept[last]?.besideDeleted ? [] : [kept[first]?.from, kept[last]?.to];
    }),
    "comment-for-a-body": inListing((kept, random) => {
      const { body, to, braced } = random.pick(kept);
      return [body, braced ? to - 1 : to];
    }),
  },
};

function inContext(write: (left: string[], placeholder: string) => Line[]): Wording {
  return inPieces((piece, { random }) => {
    const run = isListing(piece) ? undefined : innerRun(piece.lines, " ", random);
    const placeholder = run && placeholderAt(run.from, piece, random);
    if (!run || !placeholder) return undefined;
    const left = piece.lines.slice(run.from, run.from + run.count).map(({ text }) => text);
    return { ...piece, lines: piece.lines.toSpliced(run.from, run.count, ...write(left, placeholder)) };
  }, 0);
}

/** Two or more lines with this mark, between two others that have the mark and some text. */
function innerRun(lines: Line[], mark: Line["mark"], random: Random): { from: number; count: number } | undefined {
  const runs = [...lines.keys()].flatMap((start) => {
    if (lines[start]?.mark !== mark || lines[start - 1]?.mark === mark) return [];
    let end = start;
    while (lines[end + 1]?.mark === mark) end += 1;
    const solid = [...lines.keys()].filter((at) => at >= start && at <= end && /\w/.test(lines[at]?.text ?? ""));
    const [first = 0, last = 0] = [solid[0], solid.at(-1)];
    return solid.length >= 4 ? [{ from: first + 1, count: last - first - 1 }] : [];
  });
  return runs.length > 0 ? random.pick(runs) : undefined;
}

function placeholderAt(at: number, { lines, change }: DraftEdit, random: Random): string | undefined {
  const mark = commentMark(change.path);
  const first = lines.slice(at).find(({ text }) => !isBlank(text));
  return mark && `${indentOf(first?.text ?? "")}${mark} ${random.pick(PLACEHOLDERS)}`;
}

/** A definition that a listing repeats unchanged, in the listing's lines. */
interface Kept {
  from: number;
  body: number | undefined;
  to: number;
  braced: boolean;
  /** Only blank lines stand between it and the kept definition before it. */
  follows: boolean;
  besideDeleted: boolean;
}

function inListing(choose: (kept: Kept[], random: Random) => (number | undefined)[]): Wording {
  return inPieces((piece, { random }) => {
    const texts = replaceOf(piece.lines);
    const kept = isListing(piece) ? keptDefinitions(texts, piece.change.before) : [];
    const [from, to] = kept.length > 0 ? choose(kept, random) : [];
    if (from === undefined || to === undefined || to <= from) return undefined;
    const lines = marked("+", texts);
    const placeholder = placeholderAt(from, { ...piece, lines }, random);
    return placeholder
      ? { ...piece, lines: lines.toSpliced(from, to - from, ...marked("+", [placeholder])) }
      : undefined;
  });
}

function keptDefinitions(texts: string[], before: string[]): Kept[] {
  const old = definitionsOf(before);
  const fresh = definitionsOf(texts);
  const placeOf = (lines: string[]): number => old.findIndex((each) => each.lines.join("\n") === lines.join("\n"));
  const isDeleted = (at: number): boolean => at in old && !fresh.some(({ name }) => name === old[at]?.name);
  const kept = fresh.filter(({ lines }) => placeOf(lines) >= 0);
  return kept.map(({ from, head, to, lines }, at) => ({
    besideDeleted: isDeleted(placeOf(lines) - 1) || isDeleted(placeOf(lines) + 1),
    from,
    to,
    body: /[:{]$/.test(texts[head] ?? "") ? head + 1 : undefined,
    braced: texts[head]?.endsWith("{") ?? false,
    follows: at > 0 && texts.slice(kept[at - 1]?.to, from).every(isBlank),
  }));
}
