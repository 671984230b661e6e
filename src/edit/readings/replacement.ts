import type { Evidence } from "../../schema/block.js";
import { definedName } from "../../syntax/names.js";
import { isBlank, joinLines, keyOf, type Lines, occurrences, sameLines } from "../lines.js";
import { decode } from "../match/decode.js";
import { contrast } from "../match/evidence.js";
import { findPlaces, RANKS } from "../match/matchers.js";
import { nearestPlaces } from "../match/nearest.js";
import type { Edit, Rewrite } from "../parse/edit.js";
import { isComment, isRealCode } from "../placeholder.js";
import { applyAtPlaces } from "./at-place.js";
import { addText, replaceDefinitions } from "./by-definition.js";
import { applyToEarlierText, findAlreadyMade } from "./earlier.js";
import { candidatesOf, protectionOf, resolveName, type Target } from "./names.js";
import { targetOfNewText } from "./target.js";
import { dividerFaults, hasDivider, UNEVEN_HUNK, versionThatFits, withoutSpareDividers } from "./versions.js";
import { currentOf, type Effect, type Outcome, type Result, textIn, type Workspace } from "./workspace.js";

/** What a block does to one file, by the version of its text that fits that file best. */
interface Attempt extends Effect, Rewrite {
  path: string;
  /** The rank of the matcher that found it, or one beyond the last if none did. */
  rank: number;
}

const NOT_FOUND = RANKS.near + 1;
const MAX_SEARCHED = 20;

/** What a SEARCH/REPLACE block or a hunk means. */
export function resolveReplacement(workspace: Workspace, edit: Edit): Outcome {
  const creates = edit.versions.some(({ search }) => search.every(isBlank));
  const onlyAdds = edit.versions[0].search.every(isBlank);
  const target = onlyAdds ? targetOfNewText(workspace, edit) : resolveName(edit.name, creates, workspace);
  const outcome = (effect: Effect & Rewrite, path: string | undefined, evidence = target.evidence): Outcome => {
    const quotesOnly =
      effect.search.length > 0 &&
      sameLines(effect.search, effect.replace) &&
      effect.results.every(({ lines }) => sameLines(lines, currentOf(workspace, path ?? "")));
    const noChange: Evidence[] = quotesOnly ? [{ cause: "no-change", note: "REPLACE is the same as SEARCH." }] : [];
    const kind = edit.kind === "hunk" ? "hunk" : "search-replace";
    return {
      ...effect,
      kind,
      path: path ?? edit.name?.text ?? null,
      evidence: [...evidence, ...effect.evidence, ...noChange],
    };
  };
  const unplaced = {
    ...edit.versions[0],
    match: onlyAdds ? ("empty" as const) : ("none" as const),
    evidence: [],
    results: [],
  };
  const protection = target.path === undefined ? undefined : protectionOf(workspace.context, target.path);
  const named =
    target.path === undefined || (protection && !target.known) ? undefined : attempt(workspace, target.path, edit);

  if (named?.results[0] && named.rank === RANKS.near && !protection) {
    const rivals = exactlyElsewhere(workspace, edit, named.path);
    if (rivals.length > 0) return outcome({ ...named, results: [...named.results, ...rivals], tied: true }, named.path);
  }
  const isSettled = named && named.rank <= (edit.name?.source === "previous" ? RANKS.elided : RANKS.near);
  const elsewhere = isSettled || onlyAdds ? undefined : findElsewhere(workspace, edit, target);
  // A block that can be read for the file that it names moves only to a file that it quotes.
  const other = named?.results[0] && elsewhere?.rank === NOT_FOUND ? undefined : elsewhere;
  if (protection && !other)
    return outcome({ ...unplaced, match: named?.match ?? unplaced.match, evidence: [protection] }, target.path);
  if (!other) return outcome(named ?? unplaced, target.path);
  const moved: Evidence = { cause: "filename", note: `The block names ${edit.name?.text}, and quotes ${other.path}.` };
  return outcome(
    { ...other, match: target.known ? "none" : other.match },
    other.path,
    target.path ? [moved] : target.evidence,
  );
}

/** A block that misquotes its file, and quotes another exactly, has either the wrong text or the wrong name. */
function exactlyElsewhere(workspace: Workspace, edit: Edit, named: string): Result[] {
  const quotes = (path: string): boolean =>
    occurrences(currentOf(workspace, path), edit.versions[0].search).length === 1;
  const others = workspace.context.editable.filter((path) => path !== named).slice(0, MAX_SEARCHED);
  return others.filter(quotes).flatMap((path) => {
    const [result] = attempt(workspace, path, edit).results;
    return result ? { path, lines: result.lines, label: `made the change to ${path}`, settledByTests: true } : [];
  });
}

/** The one other file that has the text. With no usable name, likeness is enough, and so is being the only file in the chat. */
function findElsewhere(workspace: Workspace, edit: Edit, target: Target): Attempt | undefined {
  const [{ search }] = edit.versions;
  if (target.known && search.join("").replace(/\W/g, "").length < 6) return undefined;
  const all = candidatesOf(workspace).filter((path) => path !== target.path);
  if (target.known && all.length > MAX_SEARCHED) return undefined;
  const longest = search.reduce((best, line) => (line.trim().length > best.length ? line.trim() : best), "");
  const paths =
    all.length > MAX_SEARCHED ? all.filter((path) => textIn(workspace.context.files, path)?.includes(longest)) : all;
  if (paths.length > MAX_SEARCHED) return undefined;
  const attempts = paths.map((path) => attempt(workspace, path, edit));
  const isOnlyFile = target.path === undefined && workspace.context.editable.length === 1;
  const found = attempts.filter(({ rank, results }) =>
    target.known ? rank <= RANKS.elided : rank < NOT_FOUND || results.length > 0 || isOnlyFile,
  );
  const best = found.filter(({ rank }) => found.every((rival) => rank <= rival.rank));
  const chosen =
    best.length > 1
      ? best.filter(({ path }) => edit.mentioned?.before.some((name) => `/${path}`.endsWith(`/${name}`)))
      : best;
  return chosen.length === 1 ? chosen[0] : undefined;
}

function attempt(workspace: Workspace, path: string, edit: Edit): Attempt {
  const file = currentOf(workspace, path);
  const hunk = edit.kind === "hunk" ? versionThatFits(edit, file) : undefined;
  const versions = hunk ? [hunk] : edit.versions.flatMap((version) => withoutSpareDividers(version) ?? []);
  const attempts: Attempt[] = [];
  for (const version of versions) {
    const { rewrite, evidence } = decode(version, file);
    const { rank, ...effect } = findAndApply(workspace, path, edit, rewrite);
    const literal = evidence.length === 0 && !edit.crlf && (edit.kind !== "hunk" || version === edit.versions[0]);
    if (hunk && hunk !== edit.versions[0]) evidence.push(UNEVEN_HUNK);
    const match = literal || effect.match === "empty" ? effect.match : "none";
    const faults = edit.kind === "hunk" ? [] : dividerFaults(edit, version);
    attempts.push({ ...effect, ...version, path, rank, match, evidence: [...faults, ...evidence, ...effect.evidence] });
    // Any text after an underline may be in the file, so finding REPLACE there shows no divider to be the right one.
    const isLopsided = hasDivider(version.search) && !hasDivider(version.replace);
    const provesNothing = isLopsided && rank > RANKS.elided && effect.results[0]?.lines === file;
    if (rank < NOT_FOUND && !provesNothing) return attempts.at(-1) as Attempt;
  }
  const undivided: Effect = {
    match: "none",
    results: [],
    evidence: [{ cause: "markers", note: "The block has several dividers." }],
  };
  const fallback =
    attempts.find(({ search }) => !hasDivider(search)) ?? (edit.versions.length > 1 ? undefined : attempts[0]);
  return fallback ?? { ...(attempts[0] ?? { ...edit.versions[0], path, rank: NOT_FOUND }), ...undivided };
}

function findAndApply(workspace: Workspace, path: string, edit: Edit, rewrite: Rewrite): Effect & { rank: number } {
  const file = currentOf(workspace, path);
  const { search, replace } = rewrite;
  // In a file with no text, a SEARCH that is only a comment or a stub can mean nothing but "here".
  const meansHere =
    file.every(isBlank) &&
    search.every((line) => !isRealCode(line) || replace.includes(line) || /^\s*[(<[]/.test(line));
  if (search.every(isBlank)) return { ...addText(workspace, path, edit, replace), rank: RANKS.exact };
  if (meansHere) return { ...addText(workspace, path, edit, replace), ...notFound(rewrite, file), rank: NOT_FOUND };

  const { places, rank } = findPlaces(rewrite, file);
  const earlier = applyToEarlierText(workspace, path, edit, rewrite, rank - 1);
  if (earlier) return { ...earlier, rank: RANKS.exact };
  const made = findAlreadyMade(workspace, path, rewrite, places, rank);
  if (made) return { ...made, rank: Math.min(rank, RANKS.near) };
  const effect =
    places.length > 0
      ? applyAtPlaces(workspace, path, edit, file, places, rank)
      : { ...notFound(rewrite, file), results: [] };
  if (sameLines(search, replace)) {
    const keys = new Set(file.map(keyOf));
    const quotation = { lines: file, label: "only quotes the file" };
    if (rank < RANKS.near || search.filter(isRealCode).every((line) => keys.has(keyOf(line))))
      return { ...effect, rank, tied: false, results: [quotation] };
    // Two equal halves that misquote code may be the new code, given twice.
    const asNew = replaceDefinitions(path, file, rewrite, workspace.syntax);
    return { ...effect, rank, tied: true, settledByTests: true, results: asNew[0] ? [...asNew, quotation] : [] };
  }
  if (effect.results.length > 0 || rank === RANKS.exact) return { ...effect, rank };
  const results = replaceDefinitions(path, file, rewrite, workspace.syntax);
  // A SEARCH that is only a remark, above new definitions, means what an empty one does.
  const isRemark =
    places.length === 0 && search.every((line) => isBlank(line) || isComment(line)) && replace.some(definedName);
  if (results.length === 0 && isRemark)
    return { ...addText(workspace, path, edit, replace), ...notFound(rewrite, file), rank };
  return { ...effect, rank, tied: false, settledByTests: true, results };
}

function notFound(rewrite: Rewrite, file: Lines): Omit<Effect, "results"> {
  const [place] = nearestPlaces(rewrite, file);
  const wrong = place?.rows.find(({ kind, quoted }) => (kind === "invented" || kind === "near") && !isBlank(quoted));
  const quoted = wrong?.quoted ?? rewrite.search.find((line) => !isBlank(line)) ?? "";
  const note =
    place && !wrong
      ? "The file has the lines of SEARCH, but not together."
      : `The file has no line "${quoted.trim()}"${place ? " here" : ""}.`;
  const real = wrong?.real[0];
  const evidence = [
    wrong && real !== undefined
      ? contrast("not-in-file", note, wrong.at, real, quoted)
      : { cause: "not-in-file" as const, note },
  ];
  if (!place) return { match: "none", evidence };
  // Lines at either end of SEARCH that resemble nothing still stand opposite lines of the file.
  const paired = place.rows.map(({ real }) => real.length > 0);
  const start = Math.max(0, place.start - paired.indexOf(true));
  const end = Math.min(file.length, place.end + paired.toReversed().indexOf(true));
  return {
    match: "none",
    evidence,
    span: { start, end },
    nearest: { line: start + 1, text: joinLines(file.slice(start, end)) },
  };
}
