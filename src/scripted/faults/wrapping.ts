import { type DraftEdit, isListing } from "../draft.js";
import { replaceOf, searchOf } from "../hunks.js";
import { EVERY, type Fault, inPieces, inWriting, type Wording } from "./fault.js";

type Fields = Record<string, string>;

export const TOOL_CALL: Fault = {
  name: "tool-call",
  cause: "wrong-format",
  formats: ["diff", "diff-fenced", "udiff", "whole", "raw"],
  wordings: {
    "xml-parameters": asCall((fields) => [
      "<tool_call>",
      "<function=edit>",
      ...Object.entries(fields).map(([name, value]) => `<parameter=${name}>\n${value}\n</parameter>`),
      "</function>",
      "</tool_call>",
    ]),
    "xml-tags": asCall((fields) => [
      "<edit_file>",
      ...Object.entries(fields).map(([name, value]) => `<${name}>\n${value}\n</${name}>`),
      "</edit_file>",
    ]),
    "json-in-a-fence": asCall((fields) => [
      "```json",
      JSON.stringify({ name: "edit", arguments: fields }, null, 2),
      "```",
    ]),
    "json-in-a-string": asCall((fields) => [JSON.stringify({ name: "edit", arguments: JSON.stringify(fields) })]),
  },
};

export const TEMPLATE_TOKENS: Fault = {
  name: "template-tokens",
  cause: "markers",
  formats: EVERY,
  wordings: {
    "a-box": around("<|begin_of_box|>", "<|end_of_box|>"),
    "answer-tags": around("<answer>", "</answer>"),
    "end-of-turn": around("", "<|im_end|>"),
  },
};

function asCall(write: (fields: Fields) => string[]): Wording {
  return inPieces(
    (piece, { chat }) =>
      chat.bareFile || piece.format === "patch" ? undefined : { ...piece, retouch: () => write(fieldsOf(piece)) },
    1,
  );
}

function fieldsOf(piece: DraftEdit): Fields {
  const { path } = piece.change;
  const fresh = replaceOf(piece.lines).join("\n");
  if (isListing(piece) || !piece.change.exists) return { path, content: fresh };
  return { path, old_string: searchOf(piece.lines).join("\n"), new_string: fresh };
}

/** Joins tokens to the fences of an edit. */
function around(before: string, after: string): Wording {
  const join = (written: string[], { fence }: DraftEdit): string[] => {
    const opening = written.findIndex((line) => line.startsWith(fence.open));
    return written.map((line, at) =>
      at === opening ? before + line : at === written.length - 1 ? line + after : line,
    );
  };
  return inWriting(join, ({ fence }) => fence.open.startsWith("`"));
}
