import { type Language, languageOf } from "../../syntax/languages.js";
import { definedName, wordsIn } from "../../syntax/names.js";
import { indentOf, type Lines, sameLines, trimBlank } from "../lines.js";
import { isDecorator } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import type { Span } from "../types.js";
import { mergeImports } from "./imports.js";
import { reindent } from "./indentation.js";
import { fillPlaceholders } from "./placeholders.js";
import {
  flatten,
  isCallable,
  isDefinition,
  isElided,
  isSameStatement,
  keyOfPiece,
  type Piece,
  type Source,
} from "./source.js";
import { lackedBy } from "./wholeness.js";

/** These lines of the file give way to those. */
export interface Splice extends Span {
  lines: Lines;
}

interface Merge {
  file: Source;
  listing: Source;
  language: Language | undefined;
  /** Which version to take of a definition whose placeholders can be filled in several ways. */
  version: 0 | -1;
}

/** The class that a piece belongs in, or `undefined` for the top level. */
type Home = Piece | undefined;

export const DEMONSTRATION =
  /^\s*(?:console\.\w+|print|assert|expect|describe|it|test|fmt\.Print\w*|System\.out\.\w+)\b/;
const CLOSES_FILE = /^(?:module\.exports\b|export default \w+;?$|export \{|if __name__|main\(\)|#endif)/;

/**
 * The file with each listed definition in the place of its old version, new ones beside their listed neighbours, and
 * everything else kept. There are several versions for methods that fit several classes, or a doubtful placeholder,
 * and none if a definition has no place.
 */
export function placeDefinitions(path: string, file: Source, listing: Source): Lines[] {
  if (listing.pieces.some((piece) => piece.hasError && !isDefinition(piece))) return [];
  const merge: Merge = { file, listing, language: languageOf(path), version: 0 };
  const homes = listing.pieces.map((piece) => homesOf(piece, merge));
  // A method that could be in several classes goes with the others that are listed.
  const certain = new Set(homes.flatMap((found) => (found.length === 1 ? found : [])).filter(Boolean));
  const doubtful = homes.find((found) => found.length > 1 && !found.some((home) => certain.has(home)));
  if (doubtful && doubtful.length > THRESHOLDS.mostReadings) return [];
  const choices = doubtful?.map((home) => new Set([...certain, home])) ?? [certain];
  return choices.flatMap((chosen) => {
    const likeliest = placeInHomes(homes, chosen, merge);
    if (!likeliest) return [];
    const other = placeInHomes(homes, chosen, { ...merge, version: -1 });
    return other && !sameLines(likeliest, other) ? [likeliest, other] : [likeliest];
  });
}

/** `homes` are the possible ones of each listed piece. Where there are several, the `chosen` one is taken. */
function placeInHomes(homes: readonly Home[][], chosen: ReadonlySet<Home>, merge: Merge): Lines | undefined {
  const { file, listing } = merge;
  const scopes = new Map<Home, Piece[]>();
  for (const [index, piece] of listing.pieces.entries()) {
    const possible = homes[index] ?? [];
    const found = possible.length === 1 ? possible : possible.filter((home) => chosen.has(home));
    if (found.length !== 1) return undefined;
    scopes.set(found[0], [...(scopes.get(found[0]) ?? []), piece]);
  }
  const splices = [...scopes].map(([home, pieces]) => mergeScope(home, pieces, merge));
  if (!splices.every((list) => list !== undefined)) return undefined;
  const parts: Lines[] = [];
  let done = 0;
  for (const { start, end, lines } of splices.flat().sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < done) return undefined;
    parts.push(file.lines.slice(done, start), lines);
    done = end;
  }
  return [...parts, file.lines.slice(done)].flat();
}

function homesOf(piece: Piece, { file, listing, language }: Merge): Home[] {
  if (!isDefinition(piece)) return [undefined];
  const takesSelf = piece.kind === "function" && /^\((?:&(?:mut)?)?(?:self|cls)\b/.test(piece.signature);
  const isMember =
    listing.bareMembers || takesSelf || (language === "java" && piece.kind !== "class" && piece.kind !== "type");
  const mayBeGlobal = !isMember || (language === "python" && piece.kind === "variable");
  if (mayBeGlobal && file.pieces.some(({ id }) => id === piece.id)) return [undefined];
  const looksFree = !isCallable(piece) || /^(?:export |func |(?:async )?(?:function|def) )/.test(piece.lines[0] ?? "");
  const classes = flatten(file.pieces).filter(({ kind }) => kind === "class");
  const having = (test: (member: Piece) => boolean): Piece[] => classes.filter(({ members }) => members.some(test));
  const owners = isMember || !looksFree ? having(({ name }) => name === piece.name) : [];
  const alike = having(({ name, signature }) => name === piece.name && signature === piece.signature);
  if (owners.length > 0) return alike.length > 0 ? alike : owners;
  if (!isMember) return [undefined];
  return classes.filter(({ members }) => classes.length === 1 || !isCallable(piece) || members.some(isCallable));
}

/** Merges listed pieces into a class, or into the top level. */
function mergeScope(home: Home, listed: readonly Piece[], merge: Merge): Splice[] | undefined {
  const { file, listing, language } = merge;
  const old = home?.members ?? file.pieces;
  if (home && home.lines.length < 2) return undefined;
  const isPreamble = ({ kind, id, lines }: Piece): boolean =>
    kind === "comment" || id === '"""' || /^["']use |^#!/.test(lines[0] ?? "");
  const top = old.findLast((_, at) => old.slice(0, at + 1).every(isPreamble))?.end ?? 0;
  const splices = mergeImports(
    old,
    listed.filter(({ kind }) => kind === "import"),
    top,
    language === "go",
  );
  // Of a definition that is listed twice, the last is meant.
  const distinct = new Map(listed.map((piece) => [piece.id ? piece.id + piece.signature : piece, piece]));
  const pieces = [...distinct.values()].filter(
    (piece) => isDefinition(piece) || (piece.kind === "statement" && !DEMONSTRATION.test(piece.lines[0] ?? "")),
  );
  const twins = pieces.map((piece) => twinsOf(piece, old, pieces));
  if (twins.some((found) => found.length > 1)) return undefined;
  const margin = home ? indentOf(old[0]?.lines[0] ?? `${indentOf(home.lines[0] ?? "")}    `) : "";
  const gap = !home && language === "python" ? ["", ""] : [""];
  for (const [index, piece] of pieces.entries()) {
    const twin = twins[index]?.[0];
    if (isElided(piece) && !(twin && isElided(twin))) continue;
    if (twin) {
      const replaced = replacePiece(twin, piece, merge);
      if (!replaced) return undefined;
      splices.push(...replaced);
      continue;
    }
    const lines = reindent(listing.lines.slice(piece.lead, piece.end), margin, listing.lines, file.lines);
    // The imports come between a file's docstring and its code.
    const previous = twins
      .slice(0, index)
      .flat()
      .findLast((other) => home || !isPreamble(other));
    const words = wordsIn(piece.lines);
    const usesCode = [...old, ...pieces].some((other) => isCallable(other) && words.has(other.name));
    const isSetting = piece.kind === "variable" && !usesCode && !CLOSES_FILE.test(piece.lines[0] ?? "");
    const closing = old.find(
      (other) => (isSetting && isCallable(other)) || (!home && CLOSES_FILE.test(other.lines[0] ?? "")),
    );
    const ahead = previous ? undefined : (twins.slice(index + 1).flat()[0] ?? closing);
    const at = ahead?.lead ?? (previous ?? old.at(-1))?.end ?? (home ? home.end - 1 : file.lines.length);
    splices.push({ start: at, end: at, lines: ahead ? [...lines, ...gap] : [...gap, ...lines] });
  }
  return splices;
}

/** The pieces of the file that a listed one may be the new version of. Overloads are told apart by their signatures. */
function twinsOf(piece: Piece, old: readonly Piece[], listed: readonly Piece[]): Piece[] {
  if (piece.kind === "statement") return old.filter((other) => isSameStatement(other, piece)).slice(0, 1);
  const named = old.filter(({ id }) => id === piece.id);
  const alike = named.filter(({ signature }) => signature === piece.signature);
  const sharing = alike.filter(({ members }) =>
    members.some(({ id }) => id && piece.members.some((member) => member.id === id)),
  );
  if (alike.length > 0) return sharing.length > 0 ? sharing : alike;
  return named.filter(
    ({ signature }) => !listed.some((other) => other.id === piece.id && other.signature === signature),
  );
}

function replacePiece(old: Piece, piece: Piece, merge: Merge): Splice[] | undefined {
  const { file, listing, language } = merge;
  const start = piece.lead < piece.start ? old.lead : old.start;
  const upTo = (end: number): string[] => {
    const lines = reindent(
      listing.lines.slice(piece.lead, end),
      indentOf(old.lines[0] ?? ""),
      listing.lines,
      file.lines,
    );
    const at = piece.start - piece.lead;
    const exported = /^export (?:default )?/.exec(old.lines[0] ?? "")?.[0];
    // `export` stands around a definition, so one that is listed without it stays exported.
    if (exported && !/^export |^@/.test(lines[at] ?? "")) lines[at] = exported + lines[at];
    return lines;
  };
  const [oldFirst] = old.members;
  const [first] = piece.members;
  const lacksMembers = old.members.some(isCallable) && lackedBy(piece.members, old.members).length > 0;
  if (oldFirst && first && (lacksMembers || piece.members.some(isElided))) {
    const members = mergeScope(old, piece.members, merge);
    const end = start + trimBlank(file.lines.slice(start, oldFirst.lead)).length;
    const header = trimBlank(upTo(first.lead));
    // A class that is listed in part keeps its decorators, as it keeps its other members.
    const decorators = isDecorator(piece.lines[0])
      ? []
      : old.lines.slice(0, Math.max(0, old.lines.findIndex(definedName)));
    return members && [{ start, end, lines: header.toSpliced(piece.start - piece.lead, 0, ...decorators) }, ...members];
  }
  if (keyOfPiece(old) === keyOfPiece(piece) && piece.lead === piece.start && language !== "python") return [];
  const lines = fillPlaceholders(file.lines.slice(start, old.end), upTo(piece.end)).versions.at(merge.version);
  return lines && [{ start, end: old.end, lines }];
}
