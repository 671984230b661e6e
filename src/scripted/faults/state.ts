import { type FileChange, indentOf, isBlank } from "../change.js";
import { changedDefinitions, definitionsOf } from "../definitions.js";
import { type DraftEdit, isListing, pieceOf, type ReplyDraft } from "../draft.js";
import { type Line, marked, placesOf, searchOf } from "../hunks.js";
import {
  BLOCKS,
  commentMark,
  type Fault,
  inPieces,
  inQuotation,
  pointsElsewhere,
  QUOTING,
  type Setting,
  type Wording,
} from "./fault.js";

export const ALREADY_APPLIED: Fault = {
  name: "already-applied",
  cause: "already-applied",
  formats: QUOTING,
  wordings: {
    "sent-twice": inPieces((piece) => (canBeRepeated(piece) ? [piece, piece] : undefined), 0),
    "sent-again-last": (draft, { random }) => {
      const piece = random.pick(draft.pieces);
      return canBeRepeated(piece) ? { ...draft, pieces: [...draft.pieces, piece] } : undefined;
    },
    "adds-a-line-that-is-there": withExtra((texts) => texts.map((text, at) => ({ mark: at === 2 ? "+" : " ", text }))),
    "rewrites-into-what-is-there": withExtra((texts) =>
      texts.flatMap((text, at) =>
        at === 2 ? [...marked("-", [`${indentOf(text)}todo()`]), ...marked("+", [text])] : marked(" ", [text]),
      ),
    ),
  },
};

export const NO_CHANGE: Fault = {
  name: "no-change",
  cause: "no-change",
  formats: QUOTING,
  wordings: {
    "beside-real-edits": withExtra(rewrittenAlike),
    "and-nothing-else": (draft, setting) => {
      const piece = untouchedPiece(draft, setting, rewrittenAlike);
      return piece && { ...draft, changes: [], pieces: [piece] };
    },
  },
};

export const OVERLAP: Fault = {
  name: "overlap",
  cause: "overlap",
  formats: QUOTING,
  wordings: {
    "in-order": inPieces((piece) => overlapping(piece, "first")),
    "later-place-first": inPieces((piece) => overlapping(piece, "last")),
  },
};

export const NOT_IN_FILE: Fault = {
  name: "not-in-file",
  cause: "not-in-file",
  formats: QUOTING,
  wordings: {
    "invented-body": inventedDefinitions((head, indent, python) =>
      python ? [head, `${indent}    raise NotImplementedError`] : [head, `${indent}  return legacy();`, `${indent}}`],
    ),
    "invented-stub": inventedDefinitions((_, indent, python) => [
      `${indent}${python ? "#" : "//"} TODO: the implementation goes here`,
    ]),
    "invented-comment": inQuotation((lines, random, { change }) => {
      const mark = commentMark(change.path);
      const at = 1 + random.below(lines.length - 1);
      const next = lines[at];
      if (!mark || !next || next.mark === "+" || searchOf(lines).length < 5) return undefined;
      return lines.toSpliced(at, 0, { mark: "-", text: `${indentOf(next.text)}${mark} Handle the usual case first` });
    }),
  },
};

export const EMPTY_SEARCH: Fault = {
  name: "empty-search",
  cause: "empty-search",
  formats: QUOTING,
  wordings: {
    "restates-the-file": inOneFile((change) => (change.before.length > 5 ? [marked("+", change.after)] : undefined)),
    appends: inPieces((piece) => {
      const start = piece.lines.findIndex(({ mark }) => mark !== " ");
      const added = piece.lines.slice(start);
      const atEnd = piece.home.to === piece.change.before.length && added.every(({ mark }) => mark === "+");
      return atEnd && start > 0 ? { ...piece, lines: added } : undefined;
    }),
  },
};

export const AMBIGUOUS: Fault = {
  name: "ambiguous",
  cause: "ambiguous",
  formats: BLOCKS,
  wordings: { "no-context": tooLittleContext(0), "one-line-of-context": tooLittleContext(1) },
};

export const ANCHOR: Fault = {
  name: "anchor",
  cause: "anchor",
  formats: BLOCKS,
  wordings: { "header-left-out": droppedAnchor(false), "header-quoted-again": droppedAnchor(true) },
};

/** Adds a harmless function above another, in a block whose REPLACE forgets the header that SEARCH quotes. */
function droppedAnchor(quotedAgain: boolean): Wording {
  return (draft, { chat, random }) => {
    const change = random.pick(draft.changes);
    const homes = draft.pieces.filter((piece) => piece.change === change).map(({ home }) => home);
    const anchor = random.shuffled(definitionsOf(change.before)).find(({ from, head, lines: [header = ""] }) => {
      const isAlone = [change.before, change.after].every((file) => placesOf([header], file).length === 1);
      const isUntouched = !homes.some((home) => home.from <= head + 1 && head <= home.to);
      return from === head && isAlone && isUntouched && /^\S.*[:{]$/.test(header);
    });
    const header = anchor?.lines[0];
    if (header === undefined) return undefined;
    const added = header.endsWith(":")
      ? ["def _spare():", "    return None", ""]
      : ["function spare() {", "  return null;", "}", ""];
    const grown = { ...change, after: change.after.toSpliced(change.after.indexOf(header), 0, ...added) };
    const hunks = [[...marked("-", [header]), ...marked("+", added)], ...(quotedAgain ? [marked(" ", [header])] : [])];
    const pieces = [...draft.pieces, ...hunks.map((lines) => pieceOf(change, lines, chat.format, chat))];
    return { ...draft, changes: draft.changes.map((one) => (one === change ? grown : one)), pieces };
  };
}

/** Writes one file's edits anew. */
export function inOneFile(hunks: (change: FileChange) => Line[][] | undefined): Wording {
  return (draft, { chat, random }) => {
    for (const change of random.shuffled(draft.changes)) {
      const fresh = hunks(change)?.map((lines) => pieceOf(change, lines, chat.format, chat));
      if (fresh) return { ...draft, pieces: [...draft.pieces.filter((piece) => piece.change !== change), ...fresh] };
    }
    return undefined;
  };
}

function rewrittenAlike(texts: string[]): Line[] {
  return [...marked("-", texts), ...marked("+", texts)];
}

function withExtra(write: (texts: string[]) => Line[]): Wording {
  return (draft, setting) => {
    const piece = untouchedPiece(draft, setting, write);
    return (
      piece && { ...draft, pieces: draft.pieces.toSpliced(setting.random.below(draft.pieces.length + 1), 0, piece) }
    );
  };
}

/** A piece made from five lines of a file that no edit comes near. */
function untouchedPiece(
  draft: ReplyDraft,
  { chat, random }: Setting,
  write: (texts: string[]) => Line[],
): DraftEdit | undefined {
  const change = random.pick(draft.changes);
  const homes = draft.pieces.filter((piece) => piece.change === change).map(({ home }) => home);
  for (const from of random.shuffled([...change.before.keys()])) {
    const home = { from, to: from + 5 };
    const texts = change.before.slice(from, home.to);
    if (texts.length < 5 || texts.some(isBlank) || homes.some((one) => one.from < home.to && from < one.to)) continue;
    const piece = { ...pieceOf(change, write(texts), chat.format, chat), home };
    const once = [change.before, change.after].every((file) => placesOf(texts, file).length === 1);
    if (once && !pointsElsewhere(piece)) return piece;
  }
  return undefined;
}

/** Two pieces for two runs of changes. The second still quotes the lines that the first has changed. */
function overlapping(piece: DraftEdit, sentFirst: "first" | "last"): DraftEdit[] | undefined {
  const { lines } = piece;
  const start = lines.findIndex(({ mark }) => mark !== " ");
  const gap = lines.findIndex(({ mark }, at) => at > start && mark === " ");
  const next = lines.findIndex(({ mark }, at) => at > gap && mark !== " ");
  if (isListing(piece) || gap < 0 || next < 0) return undefined;
  const asItWas = (part: Line[]): Line[] => marked(" ", searchOf(part));
  const halves =
    sentFirst === "first"
      ? [lines.slice(0, next), [...asItWas(lines.slice(0, gap)), ...lines.slice(gap)]]
      : [lines.slice(gap), [...lines.slice(0, next), ...asItWas(lines.slice(next))]];
  const pieces = halves.map((half) => ({ ...piece, lines: half }));
  return pieces.some(pointsElsewhere) ? undefined : pieces;
}

/** SEARCH is made up, and REPLACE is a whole definition. */
function inventedDefinitions(invent: (head: string, indent: string, python: boolean) => string[]): Wording {
  return inOneFile((change) => {
    const known = definitionsOf(change.before).map(({ name }) => name);
    const changed = changedDefinitions(change);
    if (!changed?.every(({ name }) => known.includes(name))) return undefined;
    return changed.map(({ head, lines }) => {
      const text = change.after[head] ?? "";
      return [...marked("-", invent(text, indentOf(text), change.path.endsWith(".py"))), ...marked("+", lines)];
    });
  });
}

function tooLittleContext(kept: number): Wording {
  return inPieces((piece) => {
    const from = Math.max(piece.lines.findIndex(({ mark }) => mark !== " ") - kept, 0);
    const lines = piece.lines.slice(from, piece.lines.findLastIndex(({ mark }) => mark !== " ") + 1);
    const search = searchOf(lines);
    const { before } = piece.change;
    const places = placesOf(search, before).filter((at) =>
      search.every((text, offset) => before[at + offset] === text),
    );
    return search.length === 0 || search.some(isBlank) || places.length < 2 || places.length > 8
      ? undefined
      : { ...piece, lines };
  }, 0);
}

/** A patch gives a new file's lines under one header, so to repeat them would mean a file that has them twice. */
function canBeRepeated({ format, change }: DraftEdit): boolean {
  return format !== "patch" || change.exists;
}
