import type { Draft, Piece } from "./draft.js";
import { replaceOf, searchOf } from "./hunks.js";

export function writeDraft(draft: Draft): string {
  return `${[draft.opening, ...draft.pieces.map((piece) => writePiece(piece).join("\n"))].join("\n\n")}\n`;
}

function writePiece({ change, format, name, fence, lines }: Piece): string[] {
  const named = name === null ? [] : [name];
  const block = ["<<<<<<< SEARCH", ...searchOf(lines), "=======", ...replaceOf(lines), ">>>>>>> REPLACE"];
  if (format === "diff") return [...named, fence.open, ...block, fence.close];
  if (format === "diff-fenced") return [fence.open, ...named, ...block, fence.close];
  if (format !== "udiff") return [...named, fence.open, ...replaceOf(lines), fence.close];
  const body = lines.map((line) => line.mark + line.text);
  return ["```diff", `--- ${change.exists ? name : "/dev/null"}`, `+++ ${name}`, "@@ ... @@", ...body, "```"];
}
