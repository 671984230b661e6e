import { extensionOf } from "../../syntax/languages.js";
import type { Syntax } from "../../syntax/parser.js";
import { placeDefinitions } from "../apply/definitions.js";
import { placeFragment } from "../apply/fragment.js";
import { fillPlaceholders } from "../apply/placeholders.js";
import { flatten, isDefinition, listedSource, type Source, sourceOf } from "../apply/source.js";
import { extentOf, lackedBy, looksWhole } from "../apply/wholeness.js";
import { isBlank, keyOf, type Lines, sameLines, shareOf } from "../lines.js";
import { isComment, isPlaceholder } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import type { Effect, Result } from "./workspace.js";

export interface Listing {
  path: string;
  lines: Lines;
  /** The reply gives it as the file, where whole files are welcome. */
  declared: boolean;
  /** Only whole files were asked for; or definitions alone were allowed, so that what it lacks is kept. */
  wholeAsked?: boolean;
  partsAllowed?: boolean;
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
  const whole = (): PlacedListing => {
    const filled = fillPlaceholders(old, lines);
    const labelOf = (version: Lines): string =>
      version === lines ? WHOLE : `${WHOLE}, with the old code in place of each placeholder`;
    return {
      kind: "whole-file",
      placeholder: filled.placeholder,
      results: filled.versions.map((version) => ({ lines: version, label: labelOf(version) })),
    };
  };
  const fragment = (): PlacedListing => {
    const label = (at: number): string =>
      ["put the lines in the place that they mark", "added the lines below that place"][at] ??
      "added the lines above that place";
    const results = placeFragment(old, lines, listing.quoted).map((version, at) => ({
      lines: version,
      label: label(at),
    }));
    return { kind: "definition", placeholder, results, settledByTests: true, tied: results.length > 1 };
  };
  const file = sourceOf(path, old, syntax);
  const listed = file && listedSource(path, lines, syntax);
  if (!file || !listed?.pieces.some((piece) => isDefinition(piece) || piece.kind === "import")) {
    const isGiven = declared && !placeholder && !file?.pieces.some(isDefinition);
    return looksWhole(old, lines, isGiven) || (isGiven && hasMostKeys(path, old, lines)) ? whole() : fragment();
  }
  // Code that does not parse hides some of its definitions, and is the model's to answer for all the same.
  if (listed.hasError && !listed.bareMembers && !placeholder && looksWhole(old, lines, false)) return whole();

  const complete = placeholder ? filledIn(file, listing, syntax) : undefined;
  const extent = extentOf(file, complete ?? listed, listing.wholeAsked ?? false);
  const asWhole = extent === "part" ? undefined : whole();
  if (extent === "whole" && asWhole?.results[0] && !listing.partsAllowed) return asWhole;
  if (extent === "part" && isExcerpt(file, listed)) return fragment();
  const placed = placeDefinitions(path, file, listed);
  const part: Result[] = placed.map((version, at) => ({
    lines: version,
    label: placed.length > 1 ? `put the methods in class ${at + 1} of the ${placed.length} that they fit` : PART,
  }));
  if (!asWhole?.results[0]) {
    const isBrokenFile =
      placed.length === 0 && listed.hasError && listing.wholeAsked && !placeholder && looksWhole(old, lines, declared);
    return isBrokenFile
      ? whole()
      : { kind: "definition", placeholder, results: part, settledByTests: true, tied: part.length > 1 };
  }
  if (!listing.partsAllowed) return { ...asWhole, results: [...asWhole.results, ...part] };
  const deletes = extent === "either" || lackedBy((complete ?? listed).pieces, file.pieces).length > 0;
  return deletes && placed.length > 0
    ? { kind: "definition", placeholder, results: [...part, ...asWhole.results], settledByTests: true }
    : asWhole;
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
function isExcerpt(file: Source, listed: Source): boolean {
  const known = new Set(file.pieces.map(({ id }) => id));
  const loose = listed.pieces.filter(
    ({ kind, id }) => (kind === "statement" || kind === "variable") && !(id && known.has(id)),
  );
  if (loose.some(({ lines }) => /^(?:return|yield|break|continue|self\.|this\.)/.test(lines[0] ?? ""))) return true;
  if (loose.length === 0 || listed.pieces.some((piece) => isDefinition(piece) && !loose.includes(piece))) return false;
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
