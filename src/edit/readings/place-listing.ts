import { extensionOf } from "../../syntax/languages.js";
import type { Syntax } from "../../syntax/parser.js";
import { placeDefinitions } from "../apply/definitions.js";
import { namesOnlySpokenOf, withoutDropped } from "../apply/dropped-definitions.js";
import { placeFragment } from "../apply/fragment.js";
import { placeNested } from "../apply/nested-definition.js";
import { fillPlaceholders } from "../apply/placeholders.js";
import { flatten, isDefinition, listedSource, type Piece, type Source, sourceOf } from "../apply/source.js";
import { extentOf, lackedBy, looksWhole } from "../apply/wholeness.js";
import { isBlank, keyOf, type Lines, sameLines, shareOf } from "../lines.js";
import { isComment, isPlaceholder } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import type { Effect } from "./workspace.js";

export interface Listing {
  path: string;
  lines: Lines;
  /** The reply gives it as the file, where whole files are welcome. */
  declared: boolean;
  /** Only whole files were asked for; or definitions alone were allowed, so that what it lacks is kept. */
  wholeAsked?: boolean;
  partsAllowed?: boolean;
  /** The reply has more of the file in another listing. */
  isPart?: boolean;
  /** A quotation of the file that came just before it. */
  quoted?: Lines;
}

export interface PlacedListing extends Pick<Effect, "results" | "settledByTests" | "tied" | "placeholder"> {
  kind: "whole-file" | "definition";
}

const WHOLE = "took the listing as the whole file";
const PART = "put each definition in its place";

/** Puts plain code into a file: as all of it, as some of its definitions, or as a few loose lines. */
export function placeListing(old: Lines, listing: Listing, syntax: Syntax): PlacedListing {
  const { path, lines, declared } = listing;
  if (old.every(isBlank) || sameLines(old, lines)) return { kind: "whole-file", results: [{ lines, label: WHOLE }] };
  const known = new Set(old.map(keyOf));
  const placeholder = lines.find((line) => isPlaceholder(line) && !known.has(keyOf(line)));
  const [remark, ...more] = lines.filter((line) => !isBlank(line));
  if (
    remark !== undefined &&
    more.every(isPlaceholder) &&
    (remark === placeholder || (!isComment(remark) && isPlaceholder(`# ${remark}`)))
  ) {
    return {
      kind: "whole-file",
      placeholder: remark,
      results: [{ lines: old, label: "took the listing for a remark" }],
    };
  }
  const file = sourceOf(path, old, syntax);
  const listed = file && listedSource(path, lines, syntax);
  if (!file || !listed?.pieces.some((piece) => isDefinition(piece) || piece.kind === "import")) {
    const isGiven = declared && !placeholder && !file?.pieces.some(isDefinition);
    const isWhole = looksWhole(old, lines, isGiven) || (isGiven && hasMostKeys(path, old, lines));
    return isWhole ? asWholeFile(old, lines) : asFragment(old, listing, placeholder);
  }
  // Code that does not parse hides some of its definitions, and is the model's to answer for all the same.
  if (listed.hasError && !listed.bareMembers && !placeholder && looksWhole(old, lines, false))
    return asWholeFile(old, lines);
  const nested = placeNested(file, lines);
  if (nested.length > 0) return asParts(nested, placeholder);

  const placed = placeAmongDefinitions(file, listed, listing, syntax, placeholder);
  const [likeliest] = placed.results;
  if (!likeliest || (placed.kind !== "definition" && !placeholder)) return placed;
  const spokenOf = namesOnlySpokenOf(old, lines, listing.quoted);
  const result = spokenOf.size > 0 ? sourceOf(path, likeliest.lines, syntax) : undefined;
  const shorter = result && withoutDropped(result, spokenOf);
  if (!shorter) return placed;
  const label = "also removed the definitions that the reply only speaks of";
  return { ...placed, results: [...placed.results, { lines: shorter, label, settledByTests: true }] };
}

function placeAmongDefinitions(
  file: Source,
  listed: Source,
  listing: Listing,
  syntax: Syntax,
  placeholder: string | undefined,
): PlacedListing {
  const { path, lines, declared, wholeAsked = false, partsAllowed } = listing;
  const old = file.lines;
  const complete = placeholder ? filledIn(file, listing, syntax) : undefined;
  const extent = listing.isPart ? "part" : extentOf(file, complete ?? listed, wholeAsked);
  const whole = extent === "part" ? undefined : asWholeFile(old, lines);
  if (extent === "whole" && whole?.results[0] && !partsAllowed) return whole;
  if (extent === "part" && isExcerpt(file, listed, lines)) return asFragment(old, listing, placeholder);
  const part = asParts(placeDefinitions(path, file, listed), placeholder);
  const isPlaced = part.results.length > 0;
  if (!whole?.results[0]) {
    const isBrokenFile = !isPlaced && listed.hasError && wholeAsked && !placeholder && looksWhole(old, lines, declared);
    return isBrokenFile ? asWholeFile(old, lines) : part;
  }
  if (!partsAllowed) return { ...whole, results: [...whole.results, ...part.results] };
  const deletes = extent === "either" || lackedBy((complete ?? listed).pieces, file.pieces).length > 0;
  return deletes && isPlaced ? { ...part, results: [...part.results, ...whole.results] } : whole;
}

function asWholeFile(old: Lines, lines: Lines): PlacedListing {
  const { versions, placeholder, settledByTests } = fillPlaceholders(old, lines);
  const results = versions.map((version) => ({
    lines: version,
    label: version === lines ? WHOLE : `${WHOLE}, with the old code in place of each placeholder`,
    settledByTests,
  }));
  return { kind: "whole-file", placeholder, results };
}

function asParts(versions: readonly Lines[], placeholder: string | undefined): PlacedListing {
  const tied = versions.length > 1;
  const results = versions.map((lines, at) => ({
    lines,
    label: tied ? `put the definitions in, in way ${at + 1} of ${versions.length}` : PART,
  }));
  return { kind: "definition", placeholder, results, settledByTests: true, tied };
}

function asFragment(old: Lines, { lines, quoted }: Listing, placeholder: string | undefined): PlacedListing {
  const labels = ["put the lines in the place that they mark", "added the lines below that place"];
  const results = placeFragment(old, lines, quoted).map((version, at) => ({
    lines: version,
    label: labels[at] ?? "added the lines above that place",
  }));
  return { kind: "definition", placeholder, results, settledByTests: true, tied: results.length > 1 };
}

/** A listing that repeats much of its file, with its placeholders filled; unless that would define something twice. */
function filledIn(file: Source, { path, lines }: Listing, syntax: Syntax): Source | undefined {
  const [filled] =
    shareOf(file.lines, lines) >= THRESHOLDS.wholeFileShareWithEnds ? fillPlaceholders(file.lines, lines).versions : [];
  const source = filled && sourceOf(path, filled, syntax);
  const doubled =
    source &&
    lackedBy(file.pieces, source.pieces).some(({ name }) => flatten(file.pieces).some((piece) => piece.name === name));
  return source && !source.hasError && !doubled && extentOf(file, source, true) === "whole" ? source : undefined;
}

/** Statements from inside a function, whose variables only look like top-level definitions. */
function isExcerpt(file: Source, listed: Source, written: Lines): boolean {
  const known = new Set(file.pieces.map(({ id }) => id));
  const loose = listed.pieces.filter(
    ({ kind, id }) => (kind === "statement" || kind === "variable") && !(id && known.has(id)),
  );
  if (loose.some(({ lines }) => /^(?:return|yield|break|continue|self\.|this\.)/.test(lines[0] ?? ""))) return true;
  if (loose.length === 0 || listed.pieces.some((piece) => isDefinition(piece) && !loose.includes(piece))) return false;
  const looksLocal = ({ lines }: Piece): boolean => /^(?:(?:const|let|var) )?[a-z]\w* :?= /.test(lines[0] ?? "");
  if (!listed.bareMembers && listed.pieces.every(looksLocal) && written.every((line) => !/^\S/.test(line))) return true;
  const locals = new Set(file.lines.flatMap((line) => /^\s+(?:(?:const|let|var) )?(\w+) :?= /.exec(line)?.[1] ?? []));
  return (
    loose.some(({ kind, name }) => kind === "statement" || locals.has(name)) || shareOf(listed.lines, file.lines) > 0
  );
}

/** A JSON value that has most of the file's keys is all of it, however it is laid out. */
function hasMostKeys(path: string, old: Lines, lines: Lines): boolean {
  if (extensionOf(path) !== "json") return false;
  try {
    const before = Object.keys(JSON.parse(old.join("\n")));
    const after = Object.keys(JSON.parse(lines.join("\n")));
    return before.filter((key) => after.includes(key)).length > before.length / 2;
  } catch {
    return false;
  }
}
