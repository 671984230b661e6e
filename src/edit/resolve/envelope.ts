import type { Evidence } from "../../schema/block.js";
import type { EditFormat } from "../../schema/vocabulary.js";
import { nameCharacter } from "../characters.js";
import type { Edit } from "../reply/edit.js";
import { baseOf } from "./target.js";
import type { Outcome, Workspace } from "./workspace.js";

const ASKS_FOR: Record<EditFormat, Edit["kind"]> = {
  "udiff-simple": "hunk",
  patch: "hunk",
  "editor-diff": "search-replace",
  "editor-diff-fenced": "search-replace",
  "editor-whole": "listing",
  diff: "search-replace",
  "diff-fenced": "search-replace",
  udiff: "hunk",
  whole: "listing",
  raw: "listing",
};

/** Python ends a line at each of these too. */
const BREAKS = [..."\v\f\x1c\x1d\x1e\x85\u2028\u2029"];

/** What keeps Aider from delivering an edit, wherever in the file it belongs. */
export function envelopeOf({ context, originals, changed }: Workspace, edit: Edit, outcome: Outcome): Evidence[] {
  const { path, kind } = outcome;
  const evidence = [...edit.faults];
  if (edit.kind !== "listing" && edit.kind !== ASKS_FOR[context.format]) {
    const given = edit.kind === "hunk" ? "a unified diff" : "a SEARCH/REPLACE block";
    evidence.push({ cause: "wrong-format", note: `The reply gives ${given}, where the format is ${context.format}.` });
  } else if (edit.kind !== "listing") evidence.push(...manglingOf(edit, outcome));
  if (context.format === "whole" && kind === "whole-file" && path && changed.has(path))
    evidence.push({ cause: "overlap", note: "The reply has listed this file before, and Aider takes the first." });
  const foreign = originals.get(path ?? "")?.lines.find(({ end }) => end.startsWith("\r"));
  if (foreign && context.format !== "raw") {
    evidence.push({
      cause: "line-endings",
      note: `The file ends lines with ${foreign.end === "\r" ? "CR" : "CRLF"}, and the model is shown LF.`,
      line: foreign.origin + 1,
    });
  } else if (edit.crlf)
    evidence.push({ cause: "line-endings", note: "The block ends its lines with CRLF, and the file with LF." });
  return evidence;
}

/** Text in a block that Aider changes as it reads it. */
function manglingOf({ kind }: Edit, { path, search, replace }: Outcome): Evidence[] {
  const evidence: Evidence[] = [];
  const found = BREAKS.find((char) => replace.some((text) => text.includes(char)));
  if (found) evidence.push({ cause: "unicode", note: `Aider takes ${nameCharacter(found)} for the end of a line.` });
  const namesFile = ([first]: readonly string[]) => path !== null && first?.trim().endsWith(baseOf(path));
  if (kind === "search-replace" && namesFile(replace) && search[0] !== replace[0])
    evidence.push({
      cause: "filename",
      note: "The first line of REPLACE ends with the file's name, so Aider drops it.",
    });
  return evidence;
}
