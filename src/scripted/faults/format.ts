import type { BaseFormat } from "../../schema/vocabulary.js";
import { sharedIndent } from "../change.js";
import { changedDefinitions, type Definition } from "../definitions.js";
import { type DraftEdit, isListing, pieceOf, piecesOf } from "../draft.js";
import { BACKTICKS } from "../fence.js";
import { marked } from "../hunks.js";
import { EVERY, type Fault, inPieces, LISTINGS, type Wording } from "./fault.js";

/** Sends the changed definitions in place of each file that allows it. The raw arm accepts this as it is. */
export const asDefinitions: Wording = definitions((changed) => [
  changed.flatMap(({ lines }, at) => (at > 0 ? ["", ...lines] : lines)),
]);

export const WRONG_FORMAT: Fault = {
  name: "wrong-format",
  cause: "wrong-format",
  formats: EVERY,
  wordings: {
    "search-and-replace": inFormat("diff"),
    "search-and-replace-fenced": inFormat("diff-fenced"),
    "unified-diff": inFormat("udiff"),
    "apply-patch": inFormat("patch"),
    "whole-files": inFormat("whole"),
    definitions: asDefinitions,
    "a-fence-for-each-definition": definitions((changed) =>
      changed.map(({ lines }) => lines.map((line) => line.slice(sharedIndent(lines).length))),
    ),
  },
};

export const WRAPPED_ANSWER: Fault = {
  name: "wrapped-answer",
  formats: ["raw"],
  wordings: {
    "in-a-fence": wrapped(() => ({ fence: BACKTICKS, language: "json" })),
    "named-and-fenced": wrapped(({ change }) => ({ fence: BACKTICKS, name: change.path })),
    "after-a-sentence": wrapped(() => ({ lead: "Here is the answer:" })),
  },
};

export const SECOND_LISTING: Fault = {
  name: "second-listing",
  formats: LISTINGS,
  wordings: {
    "after-a-wrong-one": afterListing("Wait, that is not quite right. Here is the corrected version:", "rival"),
    "after-the-old-one": afterListing("And this is how it should read:", "old"),
  },
};

function inFormat(format: BaseFormat): Wording {
  return (draft, { chat, random }) => {
    if (chat.bareFile || chat.format === format || (isListing(chat) && isListing({ format }))) return undefined;
    return { ...draft, pieces: piecesOf(draft.changes, format, chat, 1 + random.below(3)) };
  };
}

function definitions(write: (changed: Definition[]) => string[][]): Wording {
  return (draft, { chat }) => {
    const listings = draft.changes.map((change) => {
      const changed = changedDefinitions(change);
      if (!changed || new Set(changed.map(({ lines }) => sharedIndent(lines))).size > 1) return undefined;
      return write(changed).map((texts) => pieceOf(change, marked("+", texts), "whole", chat));
    });
    if (!listings.some(Boolean)) return undefined;
    const pieces = draft.changes.flatMap(
      (change, at) => listings[at] ?? draft.pieces.filter((piece) => piece.change === change),
    );
    return { ...draft, pieces };
  };
}

function wrapped(wrapping: (piece: DraftEdit) => Partial<DraftEdit>): Wording {
  return inPieces((piece, { chat }) => (chat.bareFile ? { ...piece, ...wrapping(piece) } : undefined));
}

function afterListing(lead: string, first: "rival" | "old"): Wording {
  return inPieces((piece, { chat, rival }) => {
    const { change } = piece;
    const texts = first === "old" ? change.before : rival.find(({ path }) => path === change.path)?.after;
    if (chat.bareFile || !texts?.length || texts.join() === change.after.join()) return undefined;
    return [pieceOf(change, marked("+", texts), chat.format, chat), { ...piece, lead }];
  }, 0);
}
