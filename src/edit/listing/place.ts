import { extensionOf } from "../../syntax/languages.js";
import type { Syntax } from "../../syntax/parser.js";
import { isBlank, sameTexts } from "../document.js";
import { expandPlaceholders, newPlaceholder } from "../place/expand.js";
import { placeDefinitions } from "./definitions.js";
import { looksWhole, placeFragment, shareOf } from "./lines.js";
import { isDefinition, listedSource, type Source, sourceOf } from "./source.js";
import { type Hints, hasPlaceholders, isWhole } from "./wholeness.js";

export interface Placed {
  kind: "whole-file" | "definition";
  /** The file's new lines; `undefined` if the listing has no single place. */
  texts: readonly string[] | undefined;
  step: string;
}

export interface Listing extends Hints {
  path: string;
  texts: readonly string[];
  /** The reply gives it as the file, by name, where whole files are welcome. */
  declared: boolean;
}

const WHOLE = "took the listing as the whole file";

/** Puts plain code into a file, as all of it or as some of its definitions. */
export function placeListing(old: readonly string[], listing: Listing, syntax: Syntax): Placed {
  const { path, texts, declared } = listing;
  if (old.every(isBlank) || sameTexts(old, texts)) return { kind: "whole-file", texts, step: WHOLE };
  const elides = newPlaceholder(old, texts) !== undefined;
  const file = sourceOf(path, old, syntax);
  const listed = file && listedSource(path, texts, syntax);
  const byLines = (): Placed => {
    if (!elides && (looksWhole(old, texts, declared) || (declared && isJson(path, old, texts))))
      return { kind: "whole-file", texts, step: WHOLE };
    return {
      kind: "definition",
      texts: placeFragment(old, texts),
      step: "placed the fragment by the lines that it shares with the file",
    };
  };
  if (!file || !listed) return byLines();
  if (
    !listed.pieces.some(isDefinition) &&
    !listed.pieces.every(({ kind }) => kind === "import" || kind === "comment" || kind === "placeholder")
  ) {
    return file.pieces.some(isDefinition) && !looksWhole(old, texts, false)
      ? { ...byLines(), kind: "definition", texts: placeFragment(old, texts) }
      : byLines();
  }
  // Code that does not parse hides some of its definitions, and is the model's to answer for all the same.
  if (listed.hasError && !elides && !listed.bareMembers && looksWhole(old, texts, false))
    return { kind: "whole-file", texts, step: WHOLE };
  if (
    !listed.bareMembers &&
    !hasNewPlaceholders(file, listed, elides) &&
    isWhole(file.pieces, listed.pieces, listing) &&
    listed.pieces.some(isDefinition)
  ) {
    if (!elides) return { kind: "whole-file", texts, step: WHOLE };
    const expanded = expandPlaceholders(old, texts);
    if (expanded)
      return { kind: "whole-file", texts: expanded, step: `${WHOLE}, with the old code in place of each placeholder` };
  }
  if (isExcerpt(file, listed)) return { ...byLines(), kind: "definition", texts: placeFragment(old, texts) };
  const placed = placeDefinitions(path, file, listed, listing.prose);
  if (placed) return { kind: "definition", texts: placed, step: "put each definition in its place" };
  if (listed.hasError && listing.wholeAsked) return byLines();
  return { kind: "definition", texts: undefined, step: "" };
}

function hasNewPlaceholders(file: Source, listed: Source, elides: boolean): boolean {
  return hasPlaceholders(listed.pieces) && (elides || !hasPlaceholders(file.pieces));
}

/** Statements from inside a function, whose variables only look like top-level definitions. */
function isExcerpt(file: Source, listed: Source): boolean {
  const known = new Set(file.pieces.map(({ id }) => id));
  const loose = listed.pieces.filter(
    ({ kind, id }) => (kind === "statement" || kind === "variable") && !(id && known.has(id)),
  );
  if (loose.some(({ texts }) => /^(?:return|yield|break|continue|self\.|this\.)/.test(texts[0] ?? ""))) return true;
  if (loose.length === 0 || listed.pieces.some((piece) => isDefinition(piece) && !loose.includes(piece))) return false;
  const locals = new Set(file.texts.flatMap((text) => /^\s+(?:(?:const|let|var) )?(\w+) :?= /.exec(text)?.[1] ?? []));
  return (
    loose.some(({ kind, name }) => kind === "statement" || locals.has(name)) || shareOf(listed.texts, file.texts) > 0
  );
}

/** A JSON value of the file's own shape is all of it, unless it lacks most of the file's keys. */
function isJson(path: string, old: readonly string[], texts: readonly string[]): boolean {
  if (extensionOf(path) !== "json") return false;
  try {
    const [before, after] = [old, texts].map((lines) => Object.keys(JSON.parse(lines.join("\n"))));
    return before !== undefined && before.filter((key) => after?.includes(key)).length > before.length / 2;
  } catch {
    return false;
  }
}
