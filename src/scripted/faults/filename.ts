import { basename } from "node:path";
import { isBlank } from "../change.js";
import { type DraftEdit, isListing, pieceOf } from "../draft.js";
import { type Line, marked, searchOf } from "../hunks.js";
import { AIDER, commentMark, EVERY, type Fault, inPieces, inWriting, type Setting, type Wording } from "./fault.js";

const namedAbove = ({ format, name }: DraftEdit): boolean =>
  name !== null && (format === "diff" || isListing({ format }));
/** Only a file that has text can be known by its text. */
const hasText = ({ change, lines, name }: DraftEdit): boolean =>
  name !== null && change.before.length > 0 && searchOf(lines).length > 0;

export const FILENAME: Fault = {
  name: "filename",
  cause: "filename",
  formats: EVERY,
  wordings: {
    missing: inPieces(
      (piece) => (hasText(piece) && piece.format !== "patch" ? { ...piece, name: null } : undefined),
      1,
    ),
    bold: decorated((path) => `**${path}**`),
    "in-a-heading": decorated((path) => `### \`${path}\``),
    labelled: decorated((path) => `File: ${path}`),
    "with-a-remark": decorated((path) => `${path} (updated)`),
    "in-a-sentence": decorated((path) => `Now change \`${path}\` as follows:`),
    "without-its-folder": misnamed((path) => basename(path)),
    "under-path-to": misnamed((path) => `path/to/${path}`),
    "dot-slash": misnamed((path) => `./${path}`),
    backslashes: misnamed((path) => path.replaceAll("/", "\\")),
    "git-prefix": misnamed((path) => `b/${path}`),
    misspelt: misnamed((path) => path.replace(/\w(\w\.\w+)$/, "$1")),
    "another-file": inPieces((piece, { chat }) => {
      const other = chat.editable.find((path) => path !== piece.change.path);
      return other && hasText(piece) && !isListing(piece) ? { ...piece, name: other } : undefined;
    }, 0),
    "after-the-fence": inPieces((piece) =>
      namedAbove(piece) ? { ...piece, name: null, language: `${piece.language}:${piece.change.path}` } : undefined,
    ),
    "a-blank-line-above-the-fence": inWriting((written) => written.toSpliced(1, 0, ""), namedAbove),
    "inside-the-fence": inWriting(([name = "", fence = "", ...rest]) => [fence, name, ...rest], namedAbove),
    "in-a-comment": inWriting(
      ([, fence = "", ...rest], { change }) => [fence, `${commentMark(change.path)} ${change.path}`, ...rest],
      (piece) => namedAbove(piece) && commentMark(piece.change.path) !== undefined,
    ),
  },
};

export const PROTECTED_PATH: Fault = {
  name: "protected-path",
  cause: "protected-path",
  formats: AIDER,
  wordings: {
    "edits-a-read-only-file": withForbidden(({ chat, random }) => {
      const documents = Object.entries(chat.readOnly);
      if (documents.length === 0) return undefined;
      const [path, before] = random.pick(documents);
      const kept = isListing(chat) ? before : before.slice(0, before.findIndex((line) => !isBlank(line)) + 1);
      return { path, before, lines: [...marked(" ", kept), ...marked("+", ["Status: implemented."])] };
    }),
    "leaves-the-repository": withForbidden(() => ({
      path: "../notes.txt",
      before: [],
      lines: marked("+", ["Implemented as specified."]),
    })),
  },
};

function decorated(write: (path: string) => string): Wording {
  return inPieces((piece) => {
    const possible = piece.name !== null && piece.format !== "udiff" && piece.format !== "patch";
    return possible ? { ...piece, name: write(piece.change.path) } : undefined;
  }, 1);
}

/** A new file's wrong name could not be told from a right one. */
function misnamed(write: (path: string) => string): Wording {
  return inPieces((piece) => {
    const name = write(piece.change.path);
    return hasText(piece) && name !== piece.name ? { ...piece, name } : undefined;
  }, 1);
}

/** Adds an edit that may not be made, and so is no part of what the reply means. */
function withForbidden(
  write: (setting: Setting) => { path: string; before: string[]; lines: Line[] } | undefined,
): Wording {
  return (draft, setting) => {
    const edit = write(setting);
    if (!edit) return undefined;
    const { chat, random } = setting;
    const change = { path: edit.path, exists: edit.before.length > 0, before: edit.before, after: edit.before };
    const piece = pieceOf(change, edit.lines, chat.format, chat);
    return { ...draft, pieces: random.chance(0.5) ? [piece, ...draft.pieces] : [...draft.pieces, piece] };
  };
}
