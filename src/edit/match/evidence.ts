import type { Evidence } from "../../schema/block.js";
import type { Cause } from "../../schema/vocabulary.js";
import { foldCharacters, nameCharacter } from "../characters.js";
import { differingParts } from "../difference.js";
import { indentOf, isBlank, keyOf, tailOf } from "../lines.js";
import type { Place, Row } from "./place.js";

const NOTES: Partial<Record<Cause, string>> = {
  indentation: "SEARCH indents this line differently.",
  "trailing-space": "The line ends in other whitespace than SEARCH has.",
  unicode: "The line has characters that only look like those in SEARCH.",
  reflowed: "SEARCH spaces or breaks this code differently.",
  "near-miss": "SEARCH misquotes this line.",
};
const MAX_NAMED = 4;

/** For each way in which SEARCH differs from its place, the first line that shows it. */
export function evidenceOf(place: Place): Evidence[] {
  const found = new Map<Cause, Evidence>(place.evidence.map((evidence) => [evidence.cause, evidence]));
  for (const row of place.rows) {
    for (const cause of causesOfRow(row)) if (!found.has(cause)) found.set(cause, describe(row, cause));
  }
  return [...found.values()];
}

export function causesOfRow({ kind, quoted, real: [real] }: Row): Cause[] {
  if (kind === "skipped") return [isBlank(quoted) ? "blank-lines" : "skipped-lines"];
  if (kind === "invented") return [isBlank(quoted) ? "blank-lines" : "not-in-file"];
  if (kind === "elided") return ["elision"];
  if (real === undefined || (real === quoted && kind !== "reflowed")) return [];
  if (isBlank(real)) return ["trailing-space"];
  const causes: Cause[] = indentOf(real) === indentOf(quoted) ? [] : ["indentation"];
  if (kind === "reflowed") return [...causes, "reflowed"];
  if (tailOf(real) !== tailOf(quoted)) causes.push("trailing-space");
  const unusual = [real, quoted].map((line) => line.replace(/[\t -~]+/g, ""));
  if (unusual[0] !== unusual[1] && (kind === "same" || keyOf(unusual.join("")) !== unusual.join("")))
    causes.push("unicode");
  if (kind === "near") causes.push("near-miss");
  else if (foldCharacters(real).trim() !== foldCharacters(quoted).trim()) causes.push("reflowed");
  return causes;
}

/** Evidence that sets a line of the file beside its quotation, from the first character that differs. */
export function contrast(cause: Cause, note: string, line: number, real: string, quoted: string): Evidence {
  const [inFile, inSearch, column] = differenceFor(cause, real, quoted);
  const file = { text: real, characters: nameAll(inFile) };
  return {
    cause,
    note,
    line: line + 1,
    column: column + 1,
    file,
    search: { text: quoted, characters: nameAll(inSearch) },
  };
}

function describe({ kind, quoted, real, at }: Row, cause: Cause): Evidence {
  const what = isBlank(quoted) ? "a blank line" : `"${quoted.trim()}"`;
  if (kind === "elided") return { cause, note: `${what} stands for ${real.length} lines of the file.`, line: at + 1 };
  if (kind === "skipped") return { cause, note: `SEARCH leaves out ${what}.`, line: at + 1 };
  if (kind === "invented") return { cause, note: `SEARCH has ${what}, and the file does not.`, line: at + 1 };
  return contrast(cause, NOTES[cause] ?? "", at, real[0] ?? "", quoted);
}

/** With stacked faults, each cause points at its own part of the line. */
function differenceFor(cause: Cause, real: string, quoted: string): [string, string, number] {
  if (cause === "indentation") return differingParts(indentOf(real), indentOf(quoted));
  if (cause === "trailing-space") {
    const [a, b, shared] = differingParts(tailOf(real), tailOf(quoted));
    return [a, b, real.trimEnd().length + shared];
  }
  if (real.trim() === quoted.trim()) return differingParts(real, quoted);
  const [a, b, shared] = differingParts(real.trim(), quoted.trim());
  const column = indentOf(real).length + shared;
  if (cause !== "unicode" || a.length !== b.length) return [a, b, column];
  // Between two look-alikes, such as a pair of quotes, the text is the same.
  const only = (text: string, other: string): string =>
    text.replace(/./gs, (char, at) => (char === other[at] ? "" : char));
  return [only(a, b), only(b, a), column];
}

function nameAll(text: string): string {
  const runs = [...text.slice(0, 400).matchAll(/(.)\1*/gsu)].map(([run, char = ""]) => {
    const count = run.length / char.length;
    return count > 1 ? `${count} × ${nameCharacter(char)}` : nameCharacter(char);
  });
  return runs.length === 0 ? "nothing" : runs.slice(0, MAX_NAMED).join(", ") + (runs.length > MAX_NAMED ? ", …" : "");
}
