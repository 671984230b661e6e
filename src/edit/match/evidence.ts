import type { Evidence } from "../../schema/block.js";
import type { Cause } from "../../schema/vocabulary.js";
import { foldCharacters, nameCharacter } from "../characters.js";
import { differingParts } from "../difference.js";
import { indentOf, isBlank, keyOf } from "../document.js";
import type { Location, Row } from "./rows.js";

const NOTES: Partial<Record<Cause, string>> = {
  indentation: "SEARCH indents this line differently.",
  "trailing-space": "The line ends in other whitespace than SEARCH has.",
  unicode: "The line has characters that only look like those in SEARCH.",
  reflowed: "SEARCH spaces or breaks this code differently.",
  "near-miss": "SEARCH misquotes this line.",
};
const MAX_NAMED = 4;

/** For each way in which SEARCH differs from its place, the first line that shows it. */
export function evidenceOf(location: Location): Evidence[] {
  const found = new Map<Cause, Evidence>(location.evidence.map((evidence) => [evidence.cause, evidence]));
  for (const row of location.rows) {
    for (const cause of causesOf(row)) if (!found.has(cause)) found.set(cause, describe(row, cause));
  }
  return [...found.values()];
}

export function causesOf({ kind, search, lines }: Row): Cause[] {
  if (kind === "skipped") return [isBlank(search) ? "blank-lines" : "skipped-lines"];
  if (kind === "invented") return [isBlank(search) ? "blank-lines" : "not-in-file"];
  if (kind === "elided") return ["elision"];
  const text = lines[0]?.text;
  if (text === undefined || (text === search && kind !== "reflowed")) return [];
  if (isBlank(text)) return ["trailing-space"];
  const causes: Cause[] = [];
  const mine = text.trim();
  const theirs = search.trim();
  if (indentOf(text) !== indentOf(search)) causes.push("indentation");
  if (kind === "reflowed") return [...causes, "reflowed"];
  if (tailOf(text) !== tailOf(search)) causes.push("trailing-space");
  if (
    unusualIn(text) !== unusualIn(search) &&
    (kind === "same" || keyOf(unusualIn(text) + unusualIn(search)) !== unusualIn(text) + unusualIn(search))
  ) {
    causes.push("unicode");
  }
  if (kind === "near") causes.push("near-miss");
  else if (mine !== theirs && foldCharacters(mine).trim() !== foldCharacters(theirs).trim()) causes.push("reflowed");
  return causes;
}

/** Evidence that sets a line of the file beside its quotation, from the first character that differs. */
export function contrast(cause: Cause, note: string, line: number, file: string, search: string): Evidence {
  const [inFile, inSearch, column] = differenceFor(cause, file, search);
  return {
    cause,
    note,
    line: line + 1,
    column: column + 1,
    file: { text: file, characters: nameAll(inFile) },
    search: { text: search, characters: nameAll(inSearch) },
  };
}

function describe({ kind, search, lines, at }: Row, cause: Cause): Evidence {
  const origin = lines[0]?.origin ?? -1;
  const line = origin < 0 ? at : origin;
  if (kind === "elided")
    return { cause, note: `"${search.trim()}" stands for ${lines.length} lines of the file.`, line: line + 1 };
  if (kind === "skipped" || kind === "invented") {
    const what = isBlank(search) ? "a blank line" : `"${search.trim()}"`;
    const note = kind === "skipped" ? `SEARCH leaves out ${what}.` : `SEARCH has ${what}, and the file does not.`;
    return { cause, note, line: line + 1 };
  }
  return contrast(cause, NOTES[cause] ?? "", line, lines[0]?.text ?? "", search);
}

/** With stacked faults, each cause points at its own part of the line. */
function differenceFor(cause: Cause, file: string, search: string): [string, string, number] {
  if (cause === "indentation") return differingParts(indentOf(file), indentOf(search));
  if (cause === "trailing-space") {
    const [a, b, shared] = differingParts(tailOf(file), tailOf(search));
    return [a, b, file.trimEnd().length + shared];
  }
  if (file.trim() === search.trim()) return differingParts(file, search);
  const [a, b, shared] = differingParts(file.trim(), search.trim());
  const column = indentOf(file).length + shared;
  // Between two look-alikes, such as a pair of quotes, the text is the same.
  if (cause !== "unicode" || a.length !== b.length) return [a, b, column];
  const differing = (text: string, other: string) =>
    text
      .split("")
      .filter((char, at) => char !== other[at])
      .join("");
  return [differing(a, b), differing(b, a), column];
}

function nameAll(text: string): string {
  const runs = [...text.slice(0, 400).matchAll(/(.)\1*/gsu)].map(([run, char = ""]) => {
    const count = run.length / char.length;
    return count > 1 ? `${count} × ${nameCharacter(char)}` : nameCharacter(char);
  });
  return runs.length === 0 ? "nothing" : runs.slice(0, MAX_NAMED).join(", ") + (runs.length > MAX_NAMED ? ", …" : "");
}

function tailOf(text: string): string {
  return text.slice(text.trimEnd().length);
}

function unusualIn(text: string): string {
  return text.replace(/[\t -~]+/g, "");
}
