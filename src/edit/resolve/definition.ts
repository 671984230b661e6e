import { languageOf } from "../../syntax/languages.js";
import type { Syntax } from "../../syntax/parser.js";
import { similarity } from "../difference.js";
import { type Document, indentOf, isBlank, keyOf, newLine, replaceLines, textsOf, trimBlank } from "../document.js";
import { placeDefinitions, sharedNames } from "../listing/definitions.js";
import { isQuotation, looksWhole, shareOf, substanceOf } from "../listing/lines.js";
import { placeListing } from "../listing/place.js";
import { isCallable, listedSource, type Piece, type Source, sourceOf } from "../listing/source.js";
import { rewrite } from "../merge.js";
import { isPlaceholder, isWorthKeeping } from "../placeholder.js";
import type { Reading } from "../reply/edit.js";
import type { Applied } from "./apply.js";
import { ALREADY_APPLIED } from "./state.js";

/** Spares most blocks the loading of a grammar. */
const MAY_DEFINE =
  /\b(?:def|class|function|func|fn|impl|struct|interface|enum)\b|=>|^\s*(?!if\b|for\b|while\b|switch\b|catch\b|\})[^=(]*\w\s*\(.*(?:\{|\))\s*$/;

/** With a SEARCH that is of no use: the file with REPLACE in the place of the whole definitions that it gives anew. */
export function replaceDefinitions(
  path: string,
  document: Document,
  reading: Reading,
  syntax: Syntax,
): Document | undefined {
  if (!languageOf(path) || !reading.replace.some((text) => text.length < 400 && MAY_DEFINE.test(text)))
    return undefined;
  const listed = listedSource(path, reading.replace, syntax);
  if (
    !listed ||
    listed.hasError ||
    !listed.pieces.some(isCallable) ||
    listed.pieces.some(({ kind }) => kind === "statement")
  )
    return undefined;
  const file = sourceOf(path, textsOf(document.lines), syntax);
  const quoted = listedSource(path, reading.search, syntax);
  if (!file || !quoted) return undefined;
  const shared = sharedNames(file, listed);
  const redefined = listed.pieces.filter((piece) => isCallable(piece) && shared.includes(piece.name));
  // A definition that SEARCH has and REPLACE lacks is to go, and this would leave it.
  if (redefined.length === 0 || sharedNames(file, quoted).some((name) => !shared.includes(name))) return undefined;
  const invented = quoted.pieces.some((piece) => isCallable(piece) && !shared.includes(piece.name));
  if (invented) return undefined;
  if (languageOf(path) === "python" && !endsWhole(listed, quoted, file)) return undefined;
  const texts = placeDefinitions(path, file, listed, "");
  return texts && rewrite(document, texts);
}

/** An empty SEARCH appends, unless REPLACE restates the file or some of its definitions. */
export function applyEmptySearch(
  path: string,
  document: Document,
  replace: readonly string[],
  syntax: Syntax,
): Applied {
  const old = textsOf(document.lines);
  const appended = replaceLines(document, old.length, old.length, replace.map(newLine));
  if (old.every(isBlank)) return { document: appended, evidence: [], steps: [] };
  const evidence: Applied["evidence"] = [
    { cause: "empty-search", note: `SEARCH is empty, and the file has ${old.length} lines.` },
  ];
  const file = sourceOf(path, old, syntax);
  const listed = file && listedSource(path, replace, syntax);
  if (substanceOf(replace).length > 1 && isQuotation(old, replace) && !looksWhole(old, replace, false)) {
    return { document, evidence: [...evidence, ALREADY_APPLIED], steps: ["found the change already made"] };
  }
  const redefines =
    file &&
    listed?.pieces.some(
      (piece) =>
        (isCallable(piece) || languageOf(path) !== "python") &&
        piece.id !== "" &&
        (listed.bareMembers ? sharedNames(file, listed).length > 0 : file.pieces.some(({ id }) => id === piece.id)),
    );
  const restates = shareOf(old, replace) >= 0.5 && looksWhole(old, replace, false);
  if (!redefines && !restates) {
    const secondValue = path.endsWith(".json") && /^\s*[[{]/.test(replace[0] ?? "");
    return secondValue
      ? { document: rewrite(document, replace), evidence, steps: ["took REPLACE as the whole file"] }
      : { document: appended, evidence, steps: ["appended REPLACE"] };
  }
  const { texts, step } = placeListing(
    old,
    { path, texts: replace, declared: false, wholeAsked: restates, prose: "" },
    syntax,
  );
  return { document: texts && rewrite(document, texts), evidence, steps: [step] };
}

/** The first lines of a Python function parse as all of it, so its end has to be shown some other way. */
function endsWhole(listed: Source, quoted: Source, file: Source): boolean {
  const lastOf = (pieces: readonly Piece[]): Piece | undefined => {
    const last = pieces.findLast(isCallable);
    return (last && lastOf(last.members)) ?? last;
  };
  const flatten = (pieces: readonly Piece[]): Piece[] => pieces.flatMap((piece) => [piece, ...flatten(piece.members)]);
  const last = lastOf(listed.pieces);
  if (!last) return false;
  const old = flatten(file.pieces).filter(({ name }) => name === last.name);
  const body = last.texts
    .slice(last.texts.findIndex((text) => /:\s*(?:#.*)?$/.test(text)) + 1)
    .filter((text) => !isBlank(text));
  const final = body.findLast((text) => indentOf(text) === indentOf(body[0] ?? "") && !/^\s*[)\]}]/.test(text)) ?? "";
  if (/^\s*(?:return|raise)\b/.test(final) || isPlaceholder(final)) return true;
  const ends = [last.texts.at(-1), trimBlank(quoted.texts).at(-1)].map((text) => keyOf(text ?? ""));
  const quotesStub = /^(?:pass|raiseNotImplemented.*)$/.test(ends[1] ?? "");
  return old.every(
    ({ texts }) =>
      quotesStub ||
      !texts.slice(1).some(isWorthKeeping) ||
      ends.some((end) => /\w/.test(end) && similarity(end, keyOf(texts.at(-1) ?? "")) >= 0.8),
  );
}
