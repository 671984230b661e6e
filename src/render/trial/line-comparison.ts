import { diffArrays } from "diff/lib/diff/array.js";

/** One line of two texts that are read side by side. A side is missing where only the other text has the line. */
export interface ComparedLine {
  file?: string;
  search?: string;
}

/** Past this many differing lines the texts count as having none in common. */
const MOST_EDITS = 500;

/** Aligns the file's text with SEARCH, line by line. */
export function compareLines(fileText: string, searchText: string): ComparedLine[] {
  const file = linesOf(fileText);
  const search = linesOf(searchText);
  const changes = diffArrays(file, search, { maxEditLength: MOST_EDITS });
  if (!changes) return [...file.map((line) => ({ file: line })), ...search.map((line) => ({ search: line }))];
  return changes.flatMap(({ value, added, removed }) =>
    value.map((line) => ({ file: added ? undefined : line, search: removed ? undefined : line })),
  );
}

export function differs({ file, search }: ComparedLine): boolean {
  return file !== search;
}

function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}
