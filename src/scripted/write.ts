import type { Draft, Piece } from "./draft.js";
import { replaceOf, searchOf } from "./hunks.js";

export const HEAD = "<<<<<<< SEARCH";
export const DIVIDER = "=======";
export const TAIL = ">>>>>>> REPLACE";
export const HUNK_HEAD = "@@ ... @@";

export function writeDraft(draft: Draft): string {
  const paragraphs = [draft.opening, ...draft.pieces.map(writePiece), draft.closing];
  const text = `${paragraphs.filter(Boolean).join("\n\n")}\n`;
  return draft.retouch?.(text) ?? text;
}

export function writePiece(piece: Piece): string {
  const written = pieceLines(piece);
  return [...(piece.lead ? [piece.lead, ""] : []), ...(piece.retouch?.(written) ?? written)].join("\n");
}

function pieceLines({ change, format, name, fence, language, lines }: Piece): string[] {
  const named = name === null ? [] : [name];
  const fenced = (body: string[]): string[] => (fence.open ? [fence.open + language, ...body, fence.close] : body);
  const block = [HEAD, ...searchOf(lines), DIVIDER, ...replaceOf(lines), TAIL];
  switch (format) {
    case "diff":
      return [...named, ...fenced(block)];
    case "diff-fenced":
      return fenced([...named, ...block]);
    case "udiff": {
      const header = named.flatMap((path) => [`--- ${change.exists ? path : "/dev/null"}`, `+++ ${path}`]);
      return fenced([...header, HUNK_HEAD, ...lines.map(({ mark, text }) => mark + text)]);
    }
    default:
      return [...named, ...fenced(replaceOf(lines))];
  }
}
