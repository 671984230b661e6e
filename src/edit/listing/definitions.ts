import { type Language, languageOf } from "../../syntax/languages.js";
import { indentOf, keyOf, trimBlank } from "../document.js";
import { expandPlaceholders, newPlaceholder } from "../place/expand.js";
import type { Span } from "../types.js";
import { fit } from "./fit.js";
import { mergeImports } from "./imports.js";
import { isCallable, isDefinition, isStub, keyOfPiece, type Piece, type Source } from "./source.js";
import { hasPlaceholders, isSameStatement, isWhole } from "./wholeness.js";

/** These lines give way to those. */
export interface Splice extends Span {
  texts: readonly string[];
}

interface Job {
  file: Source;
  listing: Source;
  language: Language | undefined;
  prose: string;
}

const DEMONSTRATION = /^\s*(?:console\.\w+|print|assert|expect|describe|it|test|fmt\.Print\w*|System\.out\.\w+)\b/;
const CLOSES_FILE = /^(?:module\.exports\b|export default \w+;?$|export \{|if __name__|main\(\)|#endif)/;

/** The file's lines with each listed definition in its place; `undefined` if one has no single place. */
export function placeDefinitions(path: string, file: Source, listing: Source, prose: string): string[] | undefined {
  if (listing.pieces.some((piece) => piece.hasError && !isDefinition(piece))) return undefined;
  const job = { file, listing, language: languageOf(path), prose };
  const scopes = new Map<Piece | undefined, Piece[]>();
  const homes = listing.pieces.map((piece) => homesOf(piece, job));
  const [sibling, ...otherSiblings] = new Set(
    homes.flatMap((found) => (found.length === 1 ? found : [])).filter(Boolean),
  );
  const classes = classesIn(file.pieces);
  for (const [index, piece] of listing.pieces.entries()) {
    let found = homes[index] ?? [];
    if (found.length === 0 && !isMember(piece, job)) found = [undefined];
    if (found.length !== 1) {
      const choices = found.length > 0 ? found : classes;
      const mentioned = choices.filter((home) => home && prose.split(/\W+/).includes(home.name));
      found =
        sibling && otherSiblings.length === 0 && choices.includes(sibling)
          ? [sibling]
          : mentioned.length === 1
            ? mentioned
            : choices;
    }
    if (found.length !== 1) return undefined;
    scopes.set(found[0], [...(scopes.get(found[0]) ?? []), piece]);
  }
  const splices = [...scopes].map(([home, pieces]) => mergeScope(home, pieces, job));
  if (!splices.every((list) => list !== undefined)) return undefined;
  const parts: (readonly string[])[] = [];
  let done = 0;
  for (const { start, end, texts } of splices.flat().sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < done) return undefined;
    parts.push(file.texts.slice(done, start), texts);
    done = end;
  }
  return [...parts, file.texts.slice(done)].flat();
}

/** The names that a listing defines and the file has too. */
export function sharedNames(file: Source, listing: Source): string[] {
  const names = new Set(
    [file.pieces, ...classesIn(file.pieces).map(({ members }) => members)].flat().map(({ name }) => name),
  );
  return listing.pieces.filter((piece) => isDefinition(piece) && names.has(piece.name)).map(({ name }) => name);
}

/** The classes that already define a listed piece; `undefined` stands for the top level. */
function homesOf(piece: Piece, job: Job): (Piece | undefined)[] {
  if (!isDefinition(piece)) return [];
  const member = isMember(piece, job);
  if (!member && job.file.pieces.some(({ id }) => id === piece.id)) return [undefined];
  // A free function may share its name with a method; only in these languages can the two not be told apart.
  const mayBeMember =
    member ||
    (isCallable(piece) &&
      !/^(?:export |func |(?:async )?function)/.test(piece.texts[0] ?? "") &&
      (job.language !== "python" || /^@staticmethod/.test(piece.texts[0] ?? "")));
  if (!mayBeMember) return [];
  const owners = classesIn(job.file.pieces).filter(({ members }) => members.some(({ name }) => name === piece.name));
  const alike = owners.filter(({ members }) =>
    members.some(({ name, signature }) => name === piece.name && signature === piece.signature),
  );
  return alike.length > 0 ? alike : owners;
}

function isMember(piece: Piece, { listing, language }: Job): boolean {
  if (!isDefinition(piece)) return false;
  if (listing.bareMembers || (language === "java" && piece.kind !== "class" && piece.kind !== "type")) return true;
  return piece.kind === "function" && /^\((?:&(?:mut)?)?(?:self|cls)\b/.test(piece.signature);
}

function classesIn(pieces: readonly Piece[]): Piece[] {
  return pieces.filter(({ kind }) => kind === "class").flatMap((piece) => [piece, ...classesIn(piece.members)]);
}

/** Merges listed pieces into a class, or into the top level. */
function mergeScope(home: Piece | undefined, listed: readonly Piece[], job: Job): Splice[] | undefined {
  const old = home?.members ?? job.file.pieces;
  if (home && old.length === 0 && home.texts.length < 2) return undefined;
  const top = old.findIndex(
    (piece) => !(piece.kind === "comment" || piece.id === "(docstring)" || /^["']use |^#!/.test(piece.texts[0] ?? "")),
  );
  const imports = listed.filter(({ kind }) => kind === "import");
  const splices = mergeImports(old, imports, old[(top < 0 ? old.length : top) - 1]?.end ?? 0, job.language === "go");
  // Of a definition that is listed twice, the last is meant.
  const pieces = [
    ...new Map(listed.map((piece) => [piece.id ? piece.id + piece.signature : piece, piece])).values(),
  ].filter((piece) => isDefinition(piece) || (piece.kind === "statement" && !DEMONSTRATION.test(piece.texts[0] ?? "")));
  const twins = pieces.map((piece) => twinOf(piece, old, pieces, job));
  const margin = home ? indentOf(old[0]?.texts[0] ?? `${indentOf(home.texts[0] ?? "")}    `) : "";
  const gap = !home && job.language === "python" ? ["", ""] : [""];
  for (const [index, piece] of pieces.entries()) {
    const twin = twins[index];
    if (twin === null) return undefined;
    if (twin) {
      const replaced = replacePiece(twin, piece, job);
      if (!replaced) return undefined;
      splices.push(...replaced);
      continue;
    }
    if (isStub(piece)) continue;
    const texts = fit(job.listing.texts.slice(piece.lead, piece.end), margin, job);
    const previous = twins.slice(0, index).findLast(Boolean);
    const next = twins.slice(index + 1).find(Boolean);
    const closing = home ? undefined : old.find(({ texts: [first = ""] }) => CLOSES_FILE.test(first));
    const isSetting =
      piece.kind === "variable" && !CLOSES_FILE.test(piece.texts[0] ?? "") && !usesAny(piece, [...old, ...pieces]);
    const ahead = previous ? undefined : (next ?? (isSetting ? old.find(isCallable) : undefined) ?? closing);
    const at = ahead?.lead ?? (previous ?? old.at(-1))?.end ?? (home ? home.end - 1 : job.file.texts.length);
    splices.push({ start: at, end: at, texts: ahead ? [...texts, ...gap] : [...gap, ...texts] });
  }
  return splices;
}

/** The old version of a piece; `undefined` if it is new, and `null` if several could be. */
function twinOf(
  piece: Piece,
  old: readonly Piece[],
  listed: readonly Piece[],
  { language }: Job,
): Piece | null | undefined {
  if (piece.kind === "statement") return old.find((other) => isSameStatement(other, piece));
  const named = old.filter(({ id }) => id === piece.id);
  const rivals = listed.filter((other) => other !== piece && other.id === piece.id);
  const alike = named.filter(({ signature }) => signature === piece.signature);
  if (alike.length > 1) {
    const sharing = alike.filter(({ members }) =>
      members.some(({ id }) => id && piece.members.some((member) => member.id === id)),
    );
    return sharing.length === 1 ? sharing[0] : null;
  }
  if (alike.length === 1) return alike[0];
  const free = named.filter(({ signature }) => !rivals.some((rival) => rival.signature === signature));
  const overloads = language === "java" || language === "cpp";
  if (!overloads && free.length === 1 && rivals.length > 0)
    return listed.findLast(({ id }) => id === piece.id) === piece ? free[0] : undefined;
  return free.length > 1 || (free.length === 1 && rivals.length > 0) ? null : free[0];
}

function replacePiece(old: Piece, piece: Piece, job: Job): Splice[] | undefined {
  if (isStub(piece) && !isStub(old)) return [];
  const { file, listing } = job;
  const start = piece.lead < piece.start ? old.lead : old.start;
  const margin = indentOf(old.texts[0] ?? "");
  const upTo = (end: number) => {
    const texts = fit(listing.texts.slice(piece.lead, end), margin, job);
    const at = piece.start - piece.lead;
    const exported = /^export (?:default )?/.exec(old.texts[0] ?? "")?.[0];
    // `export` stands around a definition, so one that is listed without it stays exported.
    if (exported && !/^export |^@/.test(texts[at] ?? "")) texts[at] = exported + texts[at];
    return texts;
  };
  const oldFirst = old.members[0];
  const first = piece.members[0];
  const hasMethods = old.members.some(isCallable);
  if (
    oldFirst &&
    first &&
    (hasPlaceholders(piece.members) ||
      (hasMethods && !isWhole(old.members, piece.members, { wholeAsked: false, prose: job.prose })))
  ) {
    const members = mergeScope(old, piece.members, job);
    const head = trimBlank(upTo(first.lead));
    const end = start + trimBlank(file.texts.slice(start, oldFirst.lead)).length;
    return members && [{ start, end, texts: head }, ...members];
  }
  if (keyOfPiece(old) === keyOfPiece(piece) && piece.lead === piece.start && job.language !== "python") return [];
  const before = file.texts.slice(start, old.end);
  const after = upTo(piece.end);
  const texts = newPlaceholder(before, after) === undefined ? after : expandPlaceholders(before, after);
  return texts && [{ start, end: old.end, texts }];
}

function usesAny(piece: Piece, others: readonly Piece[]): boolean {
  const words = new Set(piece.texts.join("\n").split(/[^\w$]+/));
  return others.some((other) => isCallable(other) && words.has(keyOf(other.name)));
}
