import { wordsIn } from "../../syntax/names.js";
import { keptAt, similarity } from "../difference.js";
import { keyOf, type Lines, openBrackets, substanceOf } from "../lines.js";
import { isComment, isRealCode } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import { importedBy } from "./imports.js";
import { flatten, isDefinition, isElided, isSameStatement, keyOfPiece, type Piece, type Source } from "./source.js";

export type Extent = "whole" | "part" | "either";

const CONSTRUCTOR = /^(?:constructor|__init__|new)$/;

/**
 * Whether a listing is all of its file, so that what it lacks is deleted. Only the code decides: a listing of changes
 * has no reason to repeat what did not change, and a complete one does not use what it deleted.
 */
export function extentOf(file: Source, listing: Source, wholeAsked: boolean): Extent {
  const before = leavesOf(file.pieces);
  const after = leavesOf(listing.pieces);
  const lacked = lackedBy(listing.pieces, file.pieces);
  const keys = new Set(flatten(listing.pieces).map(keyOfPiece));
  const repeats = (piece: Piece): boolean => keys.has(keyOfPiece(piece));
  const imported = importsOf(listing).flatMap(namesBoundBy);
  const bound = [...after.map(({ name }) => name), ...imported];
  const used = wordsIn(codeOf(listing.pieces.filter(({ kind }) => kind !== "import")));
  const isNeeded = (name: string): boolean =>
    (used.has(name) && !bound.includes(name)) || name === "exports" || name === "default";
  const lacksImport = importsOf(file).some((piece) => {
    const names = namesBoundBy(piece);
    return !repeats(piece) && (names.length === 0 ? importsOf(listing).length === 0 : names.some(isNeeded));
  });
  const lackedStatements = file.pieces.filter(
    (piece) => piece.kind === "statement" && !listing.pieces.some((other) => isSameStatement(piece, other)),
  );
  const lacksExports = lackedStatements.some(({ id }) => id === "export {");
  const present = before.filter((piece) => !lacked.some(({ start }) => start === piece.start));
  const repeatsCode = present.some(
    (piece) => piece.kind !== "variable" && !CONSTRUCTOR.test(piece.name) && repeats(piece),
  );
  const repeatsTop = file.pieces.some((piece) => (piece.kind === "import" || piece.id === '"""') && repeats(piece));

  const elides = flatten(listing.pieces).some(
    (piece) => isElided(piece) && !flatten(file.pieces).some((own) => keyOfPiece(own) === keyOfPiece(piece)),
  );
  if (
    listing.bareMembers ||
    after.length === 0 ||
    (elides && (lacked.length > 0 || lacksImport || lackedStatements.length > 0))
  )
    return "part";
  if (elides && after.some(isElided)) return "part";
  const calledByPresent = wordsIn(codeOf(present));
  const added = after.filter(({ id }) => !before.some((piece) => piece.id === id)).slice(0, 20);
  // What the listing imports and the file defined has moved, and so may what only it used.
  const moved = wordsIn(codeOf(lacked.filter(({ name }) => imported.includes(name))));
  const isRetired = (piece: Piece): boolean =>
    !isNeeded(piece.name) &&
    (moved.has(piece.name) ||
      (calledByPresent.has(piece.name) && isPrivate(piece, before)) ||
      added.some((other) => piece.lines.length > 2 && similarity(bodyOf(piece), bodyOf(other)) > THRESHOLDS.sameCode));
  const missing = lacked.filter((piece) => !isRetired(piece));
  if (missing.length === 0 && !lacksImport && !lacksExports) {
    return wholeAsked || lackedStatements.length === 0 || (repeatsCode && repeatsTop) ? "whole" : "part";
  }
  if (!wholeAsked && missing.some(({ name }) => isNeeded(name))) return "part";
  if (present.length === 0) {
    const replacesStubs = before.every(({ lines }) => !lines.slice(1).some(isRealCode));
    const isLong = listing.lines.length >= THRESHOLDS.wholeFileLength * file.lines.length;
    if (!wholeAsked) return "part";
    return replacesStubs ? "whole" : isLong && (repeatsTop || after.length > 1) ? "either" : "part";
  }
  const looksComplete = repeatsCode || (wholeAsked && repeatsTop && present.length > missing.length);
  return looksComplete && present.length >= missing.length ? "either" : "part";
}

/** The same question for a file with no grammar, or code that does not parse. `declared`: it is given as the file. */
export function looksWhole(old: Lines, listed: Lines, declared: boolean): boolean {
  const kept = keptAt(substanceOf(old), substanceOf(listed)).map((at) => at >= 0);
  const share = kept.filter(Boolean).length / Math.max(1, kept.length);
  const reach = Math.ceil(kept.length / 10);
  const ends = [kept.slice(0, reach), kept.slice(-reach)].filter((part) => part.includes(true)).length;
  if (share >= (ends === 2 ? THRESHOLDS.wholeFileShareWithEnds : THRESHOLDS.wholeFileShare)) return true;
  // A stub is mostly comments, and what replaces it need share nothing with it.
  const sizeOf = (lines: Lines): number => substanceOf(lines.filter((line) => !isComment(line))).join("").length;
  const isLong = sizeOf(listed) >= THRESHOLDS.wholeFileLength * sizeOf(old);
  return isLong && openBrackets(listed) === openBrackets(old) && (declared || (share >= 0.5 && ends > 0));
}

/** The old definitions that have no listed version. Of overloads, as many are present as the listing has. */
export function lackedBy(listed: readonly Piece[], old: readonly Piece[]): Piece[] {
  const ids = leavesOf(listed).map(({ id }) => id);
  return leavesOf(old).filter(({ id }) => !ids.includes(id) || ids.splice(ids.indexOf(id), 1).length === 0);
}

/** Definitions, with the members of a class that has methods in place of the class. */
function leavesOf(pieces: readonly Piece[]): Piece[] {
  return pieces.filter(isDefinition).flatMap((piece) => {
    const hasMethods = piece.members.some(({ kind }) => kind === "function" || kind === "class");
    return hasMethods ? leavesOf(piece.members).map((leaf) => ({ ...leaf, id: `${piece.id}.${leaf.id}` })) : [piece];
  });
}

function importsOf({ pieces }: Source): Piece[] {
  return pieces.filter(({ kind }) => kind === "import");
}

function namesBoundBy({ lines }: Piece): string[] {
  return importedBy(lines).map(({ name }) => name);
}

/** Without comments and strings, so that neither can make a name seem to be in use. */
function codeOf(pieces: readonly Piece[]): Lines {
  const code = pieces.flatMap(({ lines }) => lines).filter((line) => !isComment(line));
  return [code.join("\n").replace(/"""[\s\S]*?"""|"[^"\n{]*"|\s(?:#|\/\/) .*/g, "")];
}

/** Nothing outside the file can use it, so it may go with its last caller. */
function isPrivate({ name, lines: [first = ""] }: Piece, all: readonly Piece[]): boolean {
  const isExported = (line = ""): boolean => /^\s*(?:export|pub|public) /.test(line);
  if (/^(?:_(?!_)|#)/.test(name) || /^\s*private /.test(first)) return true;
  return /^\S/.test(first) && !isExported(first) && all.some(({ lines }) => isExported(lines[0]));
}

function bodyOf({ lines }: Piece): string {
  return keyOf(lines.slice(1).join(""));
}
