import type { BaseFormat, Cause } from "../../schema/vocabulary.js";
import { type FileChange, isBlank } from "../change.js";
import type { Chat } from "../chat.js";
import { type DraftEdit, isListing, type ReplyDraft } from "../draft.js";
import { type Line, placesOf, searchOf } from "../hunks.js";
import type { Random } from "../random.js";

/** What a fault may draw on. */
export interface Setting {
  chat: Chat;
  /** Another solution than the one that is meant, for a model that changes its mind. */
  rival: FileChange[];
  random: Random;
}

/** One way to commit a fault. It gives nothing where the draft leaves no room for it. */
export type Wording = (draft: ReplyDraft, setting: Setting) => ReplyDraft | undefined;

export interface Fault {
  name: string;
  /** The cause that a diagnosis should name. */
  cause?: Cause;
  formats: readonly BaseFormat[];
  wordings: Record<string, Wording>;
}

export const BLOCKS = ["diff", "diff-fenced"] as const;
export const QUOTING = [...BLOCKS, "udiff", "patch"] as const;
export const LISTINGS = ["whole", "raw"] as const;
export const AIDER = [...QUOTING, "whole"] as const;
export const EVERY = [...AIDER, "raw"] as const;

type PieceFault = (piece: DraftEdit, setting: Setting) => DraftEdit | DraftEdit[] | undefined;

/** Alters one piece that allows it or, as a habit, all that do. */
export function inPieces(alter: PieceFault, habit = 0.4): Wording {
  return (draft, setting) => {
    const altered = draft.pieces.map((piece) => alter(piece, setting));
    const possible = [...altered.keys()].filter((at) => altered[at]);
    if (possible.length === 0) return undefined;
    const chosen = setting.random.chance(habit) ? possible : [setting.random.pick(possible)];
    return { ...draft, pieces: draft.pieces.flatMap((piece, at) => (chosen.includes(at) && altered[at]) || piece) };
  };
}

/** Alters what a piece quotes, but never into a true quotation of another place: that would change its meaning. */
export function inQuotation(alter: (lines: Line[], random: Random, piece: DraftEdit) => Line[] | undefined): Wording {
  return inPieces((piece, { random }) => {
    const lines = isListing(piece) ? undefined : alter(piece.lines, random, piece);
    if (!lines || searchOf(lines).join("\n") === searchOf(piece.lines).join("\n")) return undefined;
    return pointsElsewhere({ ...piece, lines }) ? undefined : { ...piece, lines };
  });
}

/** Misquotes one line of the file, or every line that allows it. The new lines stay as they were. */
export function misquote(alter: (text: string, random: Random) => string | string[], every = false): Wording {
  return inQuotation((lines, random, { change }) => {
    const altered = lines.map(({ mark, text }) => {
      const texts = [mark === "+" ? text : alter(text, random)].flat();
      const isNew = texts.join("\n") !== text && (texts.length > 1 || texts.every((one) => isFresh(one, change)));
      return isNew ? texts.map((one): Line => ({ mark, text: one })) : undefined;
    });
    const possible = [...altered.keys()].filter((at) => altered[at]);
    if (possible.length === 0) return undefined;
    const chosen = every ? possible : [random.pick(possible)];
    return lines.flatMap((line, at) => (chosen.includes(at) && altered[at]) || line);
  });
}

/** Alters a piece's lines as they are written, markers and fence included. */
export function inWriting(
  alter: (written: string[], piece: DraftEdit) => string[],
  only: (piece: DraftEdit) => boolean,
): Wording {
  return inPieces((piece) => {
    if (!only(piece)) return undefined;
    return { ...piece, retouch: (written) => alter(piece.retouch?.(written) ?? written, piece) };
  }, 0.7);
}

/** Alters the whole reply's text as it is written. */
export function retouched(draft: ReplyDraft, alter: (text: string) => string): ReplyDraft {
  return { ...draft, retouch: (text) => alter(draft.retouch?.(text) ?? text) };
}

export function pointsElsewhere({ lines, change, home }: DraftEdit): boolean {
  const numbers = [...change.before.keys()].filter((at) => !isBlank(change.before[at] ?? ""));
  const solid = (texts: string[]): string[] => texts.filter((text) => !isBlank(text));
  const places = placesOf(solid(searchOf(lines)), solid(change.before)).map((at) => numbers[at] ?? 0);
  return places.some((line) => line < home.from || line >= home.to);
}

/** The comment mark of the file's language, where it is known. */
export function commentMark(path: string): string | undefined {
  if (/\.(py|rb|sh)$/.test(path)) return "#";
  return /\.([cm]?[jt]sx?|go|rs|java|c|cc|cpp|h)$/.test(path) ? "//" : undefined;
}

/** A misquoted line that equals a new one would hide the change. */
function isFresh(text: string, { before, after }: FileChange): boolean {
  return isBlank(text) || before.includes(text) || !after.includes(text);
}
