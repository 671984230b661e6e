import { type DraftEdit, isListing } from "../draft.js";
import { replaceOf, searchOf } from "../hunks.js";
import { DIVIDER, HEAD, HUNK_HEAD, TAIL } from "../write.js";
import { EVERY, type Fault, inPieces, inWriting, type Wording } from "./fault.js";

const isBlock = ({ format }: DraftEdit): boolean => format === "diff" || format === "diff-fenced";
const isHunk = ({ format }: DraftEdit): boolean => format === "udiff";
const isFenced = ({ fence }: DraftEdit): boolean => fence.open !== "";

export const MARKERS: Fault = {
  name: "markers",
  cause: "markers",
  formats: EVERY,
  wordings: {
    short: withMarkers(["<<<< SEARCH"], ["===="], [">>>> REPLACE"]),
    long: withMarkers(["<<<<<<<<<<<< SEARCH"], ["============"], [">>>>>>>>>>>> REPLACE"]),
    "no-space": withMarkers(["<<<<<<<SEARCH"], [DIVIDER], [">>>>>>>REPLACE"]),
    "lower-case": withMarkers(["<<<<<<< search"], [DIVIDER], [">>>>>>> replace"]),
    "other-words": withMarkers(["<<<<<<< ORIGINAL"], [DIVIDER], [">>>>>>> UPDATED"]),
    "as-in-a-merge-conflict": withMarkers(["<<<<<<< HEAD"], [DIVIDER], [">>>>>>> updated"]),
    "bare-end": withMarkers([HEAD], [DIVIDER], [">>>>>>>"]),
    "end-points-left": withMarkers([HEAD], [DIVIDER], ["<<<<<<< REPLACE"]),
    "no-end": withMarkers([HEAD], [DIVIDER], []),
    "divider-before-end": withMarkers([HEAD], [DIVIDER], [DIVIDER, TAIL]),
    "divider-as-end": withMarkers([HEAD], [DIVIDER], [DIVIDER]),
    "labelled-divider": withMarkers([HEAD], ["======= REPLACE"], [TAIL]),
    "new-file-without-divider": inWriting(
      (written) => written.filter((line) => line !== DIVIDER),
      (piece) => isBlock(piece) && !piece.change.exists && !replaceOf(piece.lines).includes(DIVIDER),
    ),
    "indented-in-a-list": inWriting(
      (written) => ["1. Make this change:", "", ...written.map((line) => line && `   ${line}`)],
      isFenced,
    ),
    "no-fence": inPieces((piece) => (isListing(piece) ? undefined : { ...piece, fence: { open: "", close: "" } }), 1),
    tildes: inPieces((piece) => (isFenced(piece) ? { ...piece, fence: { open: "~~~", close: "~~~" } } : undefined), 1),
    "last-fence-left-open": (draft) => {
      const last = draft.pieces.at(-1);
      if (!last || !isFenced(last)) return undefined;
      const open = { ...last, fence: { ...last.fence, close: "" } };
      return { ...draft, pieces: draft.pieces.with(-1, open), closing: "" };
    },
    "fenced-as-patch": inPieces((piece) => (isHunk(piece) ? { ...piece, language: "patch" } : undefined), 1),
    "no-hunk-header": inWriting((written) => written.filter((line) => line !== HUNK_HEAD), isHunk),
    "wrong-line-numbers": inWriting((written, { home, lines }) => {
      const header = `@@ -${home.from + 4},${searchOf(lines).length + 1} +${home.from + 4},${lines.length} @@`;
      return written.map((line) => (line === HUNK_HEAD ? header : line));
    }, isHunk),
    "blank-context-unmarked": inWriting(
      (written) => written.map((line) => (line === " " ? "" : line)),
      (piece) => isHunk(piece) && piece.lines.some(({ mark, text }) => mark === " " && text === ""),
    ),
    "context-unmarked": inWriting(
      (written) => written.map((line) => line.replace(/^ /, "")),
      (piece) => isHunk(piece) && piece.lines.some(({ mark }) => mark === " "),
    ),
  },
};

function withMarkers(head: string[], divider: string[], tail: string[]): Wording {
  return inWriting((written, { lines }) => {
    const start = written.indexOf(HEAD);
    const end = written.lastIndexOf(TAIL);
    const middle = start + searchOf(lines).length + 1;
    return written.flatMap((line, at) => (at === start ? head : at === middle ? divider : at === end ? tail : line));
  }, isBlock);
}
