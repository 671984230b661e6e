import { languageOf } from "../../syntax/languages.js";
import { definedName, definedNames, outermostNames, wordsIn } from "../../syntax/names.js";
import type { Syntax } from "../../syntax/parser.js";
import { placeDefinitions } from "../apply/definitions.js";
import { isQuotation } from "../apply/fragment.js";
import { flatten, isCallable, listedSource, type Source, sourceOf } from "../apply/source.js";
import { looksWhole } from "../apply/wholeness.js";
import { similarity } from "../difference.js";
import {
  indentOf,
  isBlank,
  keyOf,
  type Lines,
  openBrackets,
  sameLines,
  shareOf,
  splice,
  substanceOf,
  trimBlank,
  withoutBlank,
} from "../lines.js";
import { decodeNewCode } from "../match/decode.js";
import { nearestPlaces } from "../match/nearest.js";
import { mergeLines } from "../merge.js";
import type { Edit, Rewrite } from "../parse/edit.js";
import { isPlaceholder, isRealCode } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import { placeListing } from "./place-listing.js";
import {
  ALREADY_APPLIED,
  ALREADY_MADE,
  currentOf,
  type Effect,
  newTextOf,
  originalOf,
  type Result,
  type Workspace,
} from "./workspace.js";

// A block whose SEARCH is empty, or of no use, can be placed only by what REPLACE defines.

/** An empty SEARCH appends, unless REPLACE restates the file or some of its definitions. */
export function addText(workspace: Workspace, path: string, edit: Edit, written: Lines): Effect {
  const file = currentOf(workspace, path);
  const { lines, evidence } = decodeNewCode(path, written, [], file);
  const insertAt = (at: number, label: string): Effect => ({
    match: "empty",
    evidence,
    results: [{ lines: splice(file, at, at, lines), label }],
  });
  if (file.every(isBlank)) return insertAt(file.length, "took REPLACE as the text of the empty file");
  // A hunk with no context has only its header to go by, unless it restates the file, or the definition at that line.
  const { line = 0, below } = edit.hint ?? {};
  const scope = below ? file.findIndex((each) => keyOf(each) === keyOf(below)) + 1 : 0;
  const at = line > 0 && line <= file.length && !workspace.changed.has(path) ? line : scope;
  const restatesPlace = definedNames(lines).has(
    file
      .slice(at, at + 3)
      .map(definedName)
      .find(Boolean) ?? "",
  );
  if (at > 0 && !restatesPlace && shareOf(file, lines) < THRESHOLDS.wholeFileShare)
    return insertAt(at, `inserted the lines after line ${at}`);

  evidence.push({ cause: "empty-search", note: `SEARCH is empty, and the file has ${file.length} lines.` });
  const isRepeated =
    sameLines(file.slice(-lines.length), lines) || (substanceOf(lines).length > 1 && isQuotation(file, lines));
  const restates = looksWhole(file, lines, false) || (path.endsWith(".json") && /^\s*[[{]/.test(lines[0] ?? ""));
  if (isRepeated && (!restates || sameLines(file, lines))) {
    return {
      match: "empty",
      evidence: [...evidence, ALREADY_APPLIED],
      results: [{ lines: file, label: ALREADY_MADE }],
    };
  }
  // A method that is appended to a class may share its name with one of another class.
  const defined = definedNames(file);
  const redefines = [...outermostNames(lines)].some((name) => defined.has(name));
  if (!redefines && !restates) {
    const appended = insertAt(file.length, "appended REPLACE");
    const use = firstUseOnLoading(workspace, path, edit);
    const above = use < 0 ? [] : insertAt(use, "put REPLACE above its first use").results;
    const results = [...appended.results, ...above];
    return { ...appended, results, settledByTests: true, ...methodsInTheirClass(workspace, path, lines) };
  }
  const placed = placeListing(file, { path, lines, declared: restates, wholeAsked: restates }, workspace.syntax);
  // New versions that follow other appended text may depend on it, and then belong at the end.
  const followsAppended =
    !restates && workspace.changed.has(path) && file.at(-1) !== originalOf(workspace, path).at(-1);
  const appended = followsAppended ? insertAt(file.length, "appended REPLACE").results : [];
  return { ...placed, match: "empty", evidence, results: [...appended, ...placed.results] };
}

/** Python runs a file from the top. This is the first statement outside a definition that needs the edit's new names, or -1. */
function firstUseOnLoading(workspace: Workspace, path: string, edit: Edit): number {
  if (languageOf(path) !== "python") return -1;
  const names = [...outermostNames(newTextOf(edit))];
  const usesOne = (lines: Lines): boolean => names.some((name) => wordsIn(lines).has(name));
  const users = workspace.edits.filter((other) => other !== edit && usesOne(newTextOf(other)));
  if (users.length === 0) return -1;
  const pieces = sourceOf(path, currentOf(workspace, path), workspace.syntax)?.pieces ?? [];
  const gainsUse = (lines: Lines): boolean => users.some(({ versions: [{ search }] }) => shareOf(search, lines) === 1);
  const first = pieces.find((piece) => !isCallable(piece) && (usesOne(piece.lines) || gainsUse(piece.lines)));
  return first?.lead ?? -1;
}

/** New methods belong in a class. Where the end of the file is in none, appending them cannot be meant. */
function methodsInTheirClass(workspace: Workspace, path: string, lines: Lines): Partial<Effect> {
  const header = lines.find(definedName) ?? "";
  if (indentOf(header) === "" || indentOf(trimBlank(lines)[0] ?? "") !== indentOf(header)) return {};
  const file = currentOf(workspace, path);
  const { results } = placeListing(file, { path, lines, declared: false }, workspace.syntax);
  const inClass = results.filter((result) => result.lines.includes(header));
  const appended = withoutBlank([...file, ...lines]);
  const endsInClass = inClass.some((result) => sameLines(withoutBlank(result.lines), appended));
  return inClass.length === 0 || endsInClass
    ? {}
    : { results: inClass, settledByTests: true, tied: inClass.length > 1 };
}

/** The last resort: REPLACE is whole definitions that the file has, and takes their place. */
export function replaceDefinitions(path: string, lines: Lines, { search, replace }: Rewrite, syntax: Syntax): Result[] {
  // Looking at the lines first spares most blocks the loading of a grammar.
  if (!replace.some(definedName)) return [];
  const listed = listedSource(path, replace, syntax);
  if (!listed || listed.hasError || listed.pieces.some(({ kind }) => kind === "statement")) return [];
  const file = sourceOf(path, lines, syntax);
  const existing = new Set(flatten(file?.pieces ?? []).map(({ name }) => name));
  const given = flatten(listed.pieces).map(({ name }) => name);
  // A definition that SEARCH has and REPLACE lacks is to go, and one that the file lacks shows another file in mind.
  const quotesOthers = [...definedNames(search)].some((name) => !given.includes(name) || !existing.has(name));
  if (!file || quotesOthers || !listed.pieces.some((piece) => isCallable(piece) && existing.has(piece.name))) return [];
  if (languageOf(path) === "python" && !endsWhole(listed, search, file)) return [];
  const [placed, ...others] = placeDefinitions(path, file, listed);
  if (!placed || others.length > 0) return [];
  const result = { lines: placed, label: "put REPLACE in the place of the definition with its name" };
  const merged = withSkippedLines(lines, { search, replace });
  if (merged) return [result, { lines: merged, label: "kept the lines that both halves skip" }];
  // A header that both halves misquote alike may be a new one, or only the model's memory of the old one.
  const header = search.find((line) => definedName(line) && replace.includes(line) && !lines.includes(line)) ?? "";
  const real = lines.find(
    (line) =>
      header !== "" && definedName(line) === definedName(header) && openBrackets([line]) === openBrackets([header]),
  );
  if (real === undefined || !placed.includes(header)) return [result];
  return [
    result,
    { lines: placed.with(placed.indexOf(header), real), label: `${result.label}, under the file's own header` },
  ];
}

/** Lines of the file that neither half has may have been overlooked, and not deleted. This merges the change around them. */
function withSkippedLines(file: Lines, { search, replace }: Rewrite): Lines | undefined {
  const [place] = shareOf(search, file) > 0.5 ? nearestPlaces({ search, replace }, file) : [];
  const written = keyOf([...search, ...replace].join(""));
  if (!place?.rows.some(({ kind, quoted }) => kind === "skipped" && !written.includes(keyOf(quoted)))) return undefined;
  const { merged } = mergeLines(search, file.slice(place.start, place.end), replace);
  return splice(file, place.start, place.end, merged);
}

/** The first lines of a Python function parse as all of it, so its end has to be shown some other way. */
function endsWhole(listed: Source, search: Lines, file: Source): boolean {
  const last = flatten(listed.pieces).findLast(isCallable);
  if (!last) return false;
  const body = trimBlank(last.lines.slice(last.lines.findIndex((line) => /:\s*(?:#.*)?$/.test(line)) + 1));
  const final = body.findLast((line) => /^\s*[^\s)\]}]/.test(line) && indentOf(line) === indentOf(body[0] ?? "")) ?? "";
  if (/^\s*(?:return|raise)\b/.test(final) || isPlaceholder(final)) return true;
  const quotedEnd = trimBlank(search).at(-1) ?? "";
  if (/^\s*(?:pass|raise NotImplemented.*)$/.test(quotedEnd)) return true;
  const endsLike = (line = ""): boolean =>
    [last.lines.at(-1) ?? "", quotedEnd].some(
      (end) => /\w/.test(end) && similarity(keyOf(end), keyOf(line)) >= THRESHOLDS.sameCode,
    );
  const old = flatten(file.pieces).filter(({ name }) => name === last.name);
  return old.every(({ lines }) => !lines.slice(1).some(isRealCode) || endsLike(lines.at(-1)));
}
