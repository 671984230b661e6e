import type { Evidence } from "../../schema/block.js";
import { BASE_FORMATS, type BaseFormat } from "../../schema/vocabulary.js";
import { nameCharacter } from "../characters.js";
import type { Edit } from "../parse/edit.js";
import type { ReplyContext } from "../types.js";
import { baseOf } from "./names.js";
import { type Outcome, textIn } from "./workspace.js";

const ASKS_FOR: Record<BaseFormat, Edit["syntax"][]> = {
  diff: ["blocks"],
  "diff-fenced": ["blocks"],
  udiff: ["udiff"],
  patch: ["patch"],
  whole: ["fence", "bare"],
  raw: ["fence", "bare"],
};
const CALLED: Record<Edit["syntax"], string> = {
  blocks: "a SEARCH/REPLACE block",
  udiff: "a unified diff",
  patch: "an apply_patch envelope",
  fence: "plain code",
  bare: "plain code",
  other: "a tool call or a command",
};
const FENCES = ["```", "````", "<source>", "<code>", "<pre>", "<codeblock>", "<sourcecode>"];
/** Python ends a line at each of these too. */
const BREAKS = [..."\v\f\x1c\x1d\x1e\x85\u2028\u2029"];

/** What keeps Aider from delivering an edit, wherever in the file it belongs. */
export function envelopeFaults(context: ReplyContext, edit: Edit, outcome: Outcome): Evidence[] {
  const format = BASE_FORMATS[context.format];
  const { path, search, replace, match } = outcome;
  const faults = [...edit.faults];
  if (!ASKS_FOR[format].includes(edit.syntax)) {
    const asked = format === "whole" ? "a whole file" : CALLED[ASKS_FOR[format][0] ?? "fence"];
    return [
      ...faults,
      { cause: "wrong-format", note: `The reply gives ${CALLED[edit.syntax]}, and ${asked} was asked for.` },
    ];
  }
  if (format === "raw") return faults;
  // Aider reads files with universal newlines, so theirs never fail a match. It writes them back with LF.
  if (match !== "none" && path !== null && textIn(context.files, path)?.includes("\r")) {
    faults.push({
      cause: "line-endings",
      note: "The file ends lines with CR, and Aider writes them all with LF.",
      blame: "aider",
    });
  }
  if (format === "whole") return [...faults, ...listingFaults(context, edit)];
  if (edit.crlf) faults.push({ cause: "trailing-space", note: "The block's lines end in a carriage return." });
  const odd = BREAKS.find((char) => replace.some((line) => line.includes(char)));
  if (odd)
    faults.push({ cause: "unicode", note: `Aider takes ${nameCharacter(odd)} for the end of a line.`, blame: "aider" });
  if (
    edit.syntax === "blocks" &&
    path !== null &&
    replace[0]?.trim().endsWith(baseOf(path)) &&
    search[0] !== replace[0]
  ) {
    faults.push({
      cause: "filename",
      note: "The first line of REPLACE ends with the file's name, so Aider drops it.",
      blame: "aider",
    });
  }
  const { fence } = edit;
  if (format === "udiff" && fence && !(fence.before + fence.mark + fence.info).startsWith("```diff")) {
    faults.push({ cause: "markers", note: "The diff's fence does not start a line with ```diff." });
  }
  return faults;
}

function listingFaults(context: ReplyContext, { fence, name, versions: [{ replace }] }: Edit): Evidence[] {
  if (!fence) return [];
  const faults: Evidence[] = [];
  const asked = askedFence(context);
  if (fence.before !== "") faults.push({ cause: "markers", note: "The fence does not start its line." });
  else if (asked && !fence.mark.startsWith(asked)) {
    const reason = asked === "```" ? "" : ", as a file in the chat has fences of its own";
    faults.push({ cause: "markers", note: `Aider asked for ${asked} as the fence${reason}, and reads no other.` });
  }
  if (name && !name.decorated && !fence.above?.includes(name.text)) {
    faults.push({ cause: "filename", note: "The name is not on the line just above the fence." });
  }
  if (replace.some((line) => line.startsWith(asked ?? fence.mark))) {
    faults.push({
      cause: "marker-in-content",
      note: "A line of the file reads as the end of the fence.",
      blame: "aider",
    });
  }
  return faults;
}

/** Aider asks for the first fence that starts no line of a file in the chat. */
function askedFence({ files, editable, readOnly }: ReplyContext): string | undefined {
  const texts = [...editable, ...readOnly].map((path) => `\n${textIn(files, path) ?? ""}`);
  const startsLine = (mark: string): boolean => texts.some((text) => text.includes(`\n${mark}`));
  return FENCES.find((open) => !startsLine(open) && !startsLine(open.replace("<", "</")));
}
