import type { DraftEdit, ReplyDraft } from "./draft.js";
import { replaceOf, searchOf } from "./hunks.js";

export const HEAD = "<<<<<<< SEARCH";
export const DIVIDER = "=======";
export const TAIL = ">>>>>>> REPLACE";
export const HUNK_HEAD = "@@ ... @@";

export function writeDraft(draft: ReplyDraft): string {
  const paragraphs = [draft.opening, ...writePieces(draft.pieces), draft.closing];
  const text = `${paragraphs.filter(Boolean).join("\n\n")}\n`;
  return draft.retouch?.(text) ?? text;
}

/** A paragraph for each edit. A patch is one paragraph, and names each file once. */
export function writePieces(pieces: readonly DraftEdit[]): string[] {
  if (!pieces.some(({ format }) => format === "patch")) return pieces.map(writePiece);
  const sections = pieces.map((piece, at) =>
    writePiece(piece.name === pieces[at - 1]?.name ? { ...piece, name: null } : piece),
  );
  return [["*** Begin Patch", ...sections, "*** End Patch"].join("\n")];
}

function writePiece(piece: DraftEdit): string {
  const written = pieceLines(piece);
  return [...(piece.lead ? [piece.lead, ""] : []), ...(piece.retouch?.(written) ?? written)].join("\n");
}

function pieceLines({ change, format, name, fence, language, lines }: DraftEdit): string[] {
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
    case "patch": {
      const header = named.map((path) => `*** ${change.exists ? "Update" : "Add"} File: ${path}`);
      return [...header, ...(change.exists ? ["@@"] : []), ...lines.map(({ mark, text }) => mark + text)];
    }
    default:
      return [...named, ...fenced(replaceOf(lines))];
  }
}
