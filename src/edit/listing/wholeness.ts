import { similarity } from "../difference.js";
import { keyOf } from "../document.js";
import { isComment } from "../placeholder.js";
import { importOf } from "./imports.js";
import { isDefinition, isStub, keyOfPiece, type Piece } from "./source.js";

/** What speaks for a listing being complete, apart from its code. */
export interface Hints {
  /** Only whole files were asked for. */
  wholeAsked: boolean;
  prose: string;
}

const CLAIMS_WHOLE = /\b(?:complete|full|entire|whole)(?: \w+){0,2} (?:file|module|class|contents?)\b/i;
const REMOVES = /\b(?:remov|delet|dropp?|renam|inlin|merg|replac|no longer|gone|unused)/i;
const CONSTRUCTOR = /^(?:constructor|__init__|new)$/;

/**
 * Whether a listing is all of a file or class, so that what it lacks is deleted. A listing of changes has no reason
 * to repeat what did not change, and a complete one does not call what it deleted.
 */
export function isWhole(old: readonly Piece[], listed: readonly Piece[], { wholeAsked, prose }: Hints): boolean {
  const before = leavesOf(old);
  const after = leavesOf(listed);
  const now = new Map(after.map((piece) => [piece.id, piece]));
  const known = new Set(before.map(({ id }) => id));
  const keys = new Set([...after, ...listed].map(keyOfPiece));
  // Of overloads that share an id, as many are present as the listing has.
  const left = countIds(after);
  const missing = before
    .toSorted((a, b) => Number(keys.has(keyOfPiece(b))) - Number(keys.has(keyOfPiece(a))))
    .filter(({ id }) => {
      left.set(id, (left.get(id) ?? 0) - 1);
      return (left.get(id) ?? 0) < 0;
    });
  const present = before.filter(({ id }) => now.has(id));
  const restated = present.filter(
    (piece) => piece.kind !== "variable" && !CONSTRUCTOR.test(piece.name) && keys.has(keyOfPiece(piece)),
  ).length;

  const used = wordsIn(listed.filter(({ kind }) => kind !== "import"));
  const bound = new Set([
    ...after.map(({ name }) => name),
    ...listed.flatMap((piece) => (piece.kind === "import" ? importOf(piece.texts).names : [])),
  ]);
  const isNeeded = (name: string) => used.has(name) && !bound.has(name);
  const imports = old.filter(({ kind }) => kind === "import");
  const lostImports = imports.filter((piece) => {
    if (keys.has(keyOfPiece(piece))) return false;
    const { names } = importOf(piece.texts);
    return names.length === 0 ? !listed.some(({ kind }) => kind === "import") : names.some(isNeeded);
  });
  const lostStatements = old.filter(
    (piece) => piece.kind === "statement" && !listed.some((other) => isSameStatement(piece, other)),
  );
  const intact = lostImports.length === 0;
  const opensAlike = imports.some((piece) => keys.has(keyOfPiece(piece)));

  if (missing.length === 0) {
    if (intact && lostStatements.length === 0) return true;
    return wholeAsked ? restated > 0 || opensAlike : intact && restated > 0 && opensAlike;
  }
  if (missing.some(({ name }) => isNeeded(name) || name === "exports" || name === "default") || !intact) {
    return wholeAsked && missing.length === 1 && restated > 1 && (opensAlike || imports.length === 0);
  }
  if (present.length === 0)
    return wholeAsked && lengthOf(listed) >= 0.6 * lengthOf(old) && (opensAlike || after.length > 1);
  const removals = prose.split(/(?<=[.!?])\s|\n/).filter((sentence) => REMOVES.test(sentence));
  const named = new Set(removals.join(" ").match(/[\w$]+/g));
  const calledByPresent = wordsIn(present);
  const added = after.filter(({ id }) => !known.has(id)).slice(0, 20);
  const isExplained = (piece: Piece) =>
    (calledByPresent.has(piece.name) && isPrivate(piece, before)) ||
    added.some((other) => piece.texts.length > 2 && similarity(bodyOf(piece), bodyOf(other)) > 0.9) ||
    (named.has(piece.name) && (restated > 0 || opensAlike || wholeAsked || missing.length === 1));
  if (lostStatements.length === 0 && missing.every(isExplained)) return true;
  if (present.length < missing.length) return false;
  if (wholeAsked || CLAIMS_WHOLE.test(prose)) return restated > 0 || (opensAlike && present.length > missing.length);
  return restated > 0 && lostStatements.length === 0 && (missing.length === 1 || restated > missing.length);
}

export function hasPlaceholders(pieces: readonly Piece[]): boolean {
  return pieces.some((piece) => piece.kind === "placeholder" || isStub(piece) || hasPlaceholders(piece.members));
}

export function isSameStatement(a: Piece, b: Piece): boolean {
  if (a.kind !== b.kind) return false;
  if (a.id || b.id) return a.id === b.id;
  const exports = [a, b].every(({ texts }) => /^export \{[^}]*(?:\};?)?\s*$/.test(texts[0] ?? ""));
  return (
    exports ||
    keyOfPiece(a) === keyOfPiece(b) ||
    (a.texts.length > 1 && keyOf(a.texts[0] ?? "") === keyOf(b.texts[0] ?? ""))
  );
}

/** Definitions, with the members of a class that has methods in place of the class. */
function leavesOf(pieces: readonly Piece[]): Piece[] {
  return pieces
    .filter(isDefinition)
    .flatMap((piece) =>
      piece.members.some(({ kind }) => kind === "function" || kind === "class")
        ? leavesOf(piece.members).map((leaf) => ({ ...leaf, id: `${piece.id}.${leaf.id}` }))
        : [piece],
    );
}

function countIds(pieces: readonly Piece[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { id } of pieces) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}

function wordsIn(pieces: readonly Piece[]): Set<string> {
  const code = pieces
    .flatMap(({ texts }) => texts)
    .filter((text) => !isComment(text))
    .join("\n");
  return new Set(code.replace(/"""[\s\S]*?"""|"[^"\n{]*"/g, "").match(/#?[\w$]+/g));
}

/** Nothing outside the file can use it, so it may go with its last caller. */
function isPrivate({ name, texts }: Piece, all: readonly Piece[]): boolean {
  const exported = ({ texts: [first = ""] }: Pick<Piece, "texts">) => /^\s*(?:export|pub|public) /.test(first);
  return (
    /^[_#]/.test(name) ||
    /^\s*private /.test(texts[0] ?? "") ||
    (/^\S/.test(texts[0] ?? "") && !exported({ texts }) && all.some(exported))
  );
}

function bodyOf({ texts }: Piece): string {
  return keyOf(texts.slice(1).join(""));
}

function lengthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { texts }) => sum + texts.length, 0);
}
