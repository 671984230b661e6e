import { type Change, changesBetween, keptAt } from "./difference.js";
import { type Document, type Line, newLine, parseDocument, printDocument, sameTexts, textsOf } from "./document.js";

/** A stretch that both sides changed, each in its own way. */
export interface Conflict {
  /** Their changes cover every line that ours do, so taking theirs tears nothing apart. */
  covered: boolean;
}

/** A three-way merge by lines. A change made on both sides is taken once, `theirs` wins a conflict, and line ends are `ours`. */
export function mergeText(base: string, ours: string, theirs: string): string {
  const document = parseDocument(ours);
  const { merged } = mergeLists(linesOf(base), textsOf(document.lines), linesOf(theirs));
  return printDocument(rewrite(ours === "" ? parseDocument(theirs) : document, merged));
}

export function mergeLists(
  base: readonly string[],
  ours: readonly string[],
  theirs: readonly string[],
): { merged: string[]; conflicts: Conflict[] } {
  const changes = [
    ...changesBetween(base, ours).map((change) => ({ ...change, side: ours, isOurs: true })),
    ...changesBetween(base, theirs).map((change) => ({ ...change, side: theirs, isOurs: false })),
  ].sort((a, b) => a.start - b.start || a.end - b.end);
  const parts: (readonly string[])[] = [];
  const conflicts: Conflict[] = [];
  let done = 0;
  for (const { start, end, group } of groupsOf(changes)) {
    const mine = group.filter((change) => change.isOurs);
    const other = group.filter((change) => !change.isOurs);
    const version = (side: readonly string[], own: Change[]) =>
      side.slice(
        (own[0]?.from ?? 0) - ((own[0]?.start ?? 0) - start),
        (own.at(-1)?.to ?? 0) + end - (own.at(-1)?.end ?? 0),
      );
    const taken = other.length > 0 ? version(theirs, other) : version(ours, mine);
    if (mine.length > 0 && other.length > 0 && !sameTexts(taken, version(ours, mine))) {
      conflicts.push({ covered: mine.every((a) => other.some((b) => b.start <= a.start && a.end <= b.end)) });
    }
    parts.push(base.slice(done, start), taken);
    done = end;
  }
  parts.push(base.slice(done));
  return { merged: parts.flat(), conflicts };
}

/** The document with this text. The lines that stay keep their bytes. */
export function rewrite(document: Document, texts: readonly string[]): Document {
  return { ...document, lines: rewriteLines(document.lines, texts) };
}

export function rewriteLines(lines: readonly Line[], texts: readonly string[]): Line[] {
  return keptAt(texts, textsOf(lines)).map((kept, at) => lines[kept] ?? newLine(texts[at] ?? ""));
}

function linesOf(text: string): string[] {
  return textsOf(parseDocument(text).lines);
}

/** Changes go together when they share a line, insert at one place, or write the same line side by side. */
function groupsOf<Sided extends Change & { side: readonly string[]; isOurs: boolean }>(changes: Sided[]) {
  const groups: { start: number; end: number; group: Sided[] }[] = [];
  const written = ({ side, from, to }: Sided) => side.slice(from, to).filter((line) => /\w/.test(line));
  for (const change of changes) {
    const last = groups.at(-1);
    const previous = last?.group.at(-1);
    let joins = last !== undefined && change.start < last.end;
    if (last && previous && change.start === last.end && previous.isOurs !== change.isOurs) {
      const inserts = [previous, change].filter(({ start, end }) => start === end).length;
      const lines = new Set(written(previous));
      joins = inserts === 2 || (inserts === 1 && written(change).some((line) => lines.has(line)));
    }
    if (last && joins) {
      last.group.push(change);
      last.end = Math.max(last.end, change.end);
    } else groups.push({ start: change.start, end: change.end, group: [change] });
  }
  return groups;
}
