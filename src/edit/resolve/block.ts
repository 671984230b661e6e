import type { Evidence } from "../../schema/block.js";
import { type Document, isBlank, keyOf, newLine, replaceLines, sameTexts } from "../document.js";
import { findInsideLines, findSimilar, findWholeLines, flawsOf } from "../match/locate.js";
import type { Edit, Reading } from "../reply/edit.js";
import { pathsIn } from "../reply/names.js";
import { cleanReplace } from "./apply.js";
import { type Attempt, type Change, changeByLikeness, changeByText, changedSpan, orByDefinition } from "./change.js";
import { applyEmptySearch } from "./definition.js";
import { baseOf, candidatesOf, protectionOf, type Target, targetOf } from "./target.js";
import { currentOf, type Outcome, textIn, type Workspace } from "./workspace.js";

const MAX_SEARCHED_CLOSELY = 20;

/** What a SEARCH/REPLACE block or a hunk means. */
export function resolveBlock(workspace: Workspace, edit: Edit, choice: number): Outcome {
  const empty = edit.readings.find(({ search }) => search.every(isBlank));
  const target = targetOf(edit.name, empty !== undefined, workspace);
  const attemptOn = (path: string): Attempt => ({
    workspace,
    path,
    edit,
    choice,
    readings: readingsFor(edit, currentOf(workspace, path)),
  });
  const outcome = (path: string | undefined, change: Change, reading: Reading, evidence = target.evidence): Outcome => {
    const all = [...evidence, ...change.evidence];
    if (sameTexts(reading.search, reading.replace) && reading.search.length > 0)
      all.push({ cause: "no-change", note: "REPLACE is the same as SEARCH." });
    const kind = edit.kind === "hunk" ? "hunk" : "search-replace";
    return {
      ...change,
      ...reading,
      kind,
      path: path ?? edit.name?.text ?? null,
      evidence: all,
      document: edit.broken ? undefined : change.document,
    };
  };
  const unplaced = (evidence: Evidence[]): Change => ({
    match: empty ? "empty" : "none",
    evidence,
    steps: [],
    document: undefined,
  });

  const protection = target.path === undefined ? undefined : protectionOf(workspace.context, target.path);
  if (protection && target.path !== undefined) {
    const match = target.known && !empty ? changeByText(attemptOn(target.path))?.match : undefined;
    return outcome(target.path, { ...unplaced([protection]), ...(match && { match }) }, edit.readings[0]);
  }
  const named = target.path === undefined ? undefined : attemptOn(target.path);
  if (empty && (named?.readings ?? edit.readings)[0] === empty) {
    const path = target.path ?? fileForNewText(workspace, edit);
    return outcome(path, path === undefined ? unplaced([]) : addText(attemptOn(path), empty), empty);
  }
  const direct = named && changeByText(named);
  if (named && direct) return outcome(named.path, orByDefinition(named, direct), named.readings[0]);

  const like = named && changeByLikeness(named);
  if (named && like?.change.evidence.some(({ cause }) => cause === "already-applied"))
    return outcome(named.path, like.change, named.readings[0]);
  const elsewhere = findElsewhere(workspace, edit, target, attemptOn);
  if (elsewhere && (!like?.found || edit.name?.source === "previous")) {
    const { attempt, change } = elsewhere;
    const moved: Evidence = {
      cause: "filename",
      note: `The block names ${edit.name?.text}, and quotes ${attempt.path}.`,
    };
    return outcome(
      attempt.path,
      { ...change, ...(target.known && { match: "none" }) },
      attempt.readings[0],
      target.path ? [moved] : target.evidence,
    );
  }
  if (!named || !like) return outcome(undefined, unplaced([]), edit.readings[0]);
  if (!target.known || currentOf(workspace, named.path).lines.every(({ text }) => isBlank(text))) {
    return outcome(named.path, fillEmptyFile(named, like.change, target), named.readings[0]);
  }
  return outcome(named.path, orByDefinition(named, like.change), named.readings[0]);
}

/** Settles which line is the divider, by what the file holds. A hunk's readings all stay open. */
function readingsFor(edit: Edit, document: Document): Attempt["readings"] {
  if (edit.kind === "hunk" || edit.readings.length === 1) return edit.readings;
  const possible = edit.readings.filter(
    ({ search, replace }) => search.includes("=======") || !hasStrayDivider(replace),
  );
  const found =
    possible.find((reading) => findWholeLines([reading], document).length > 0) ??
    possible.find((reading) => findInsideLines([reading], document).length > 0) ??
    closestOf(possible.slice(0, 3), document);
  return [found ?? possible.find(({ search }) => search.length === 0) ?? edit.readings[0]];
}

function closestOf(readings: readonly Reading[], document: Document): Reading | undefined {
  const close = readings.flatMap((reading) => {
    const nearest = findSimilar(reading, document);
    return nearest?.close ? [{ reading, flaws: flawsOf(nearest) }] : [];
  });
  return close.sort((a, b) => a.flaws - b.flaws)[0]?.reading;
}

/** A divider that underlines no title, and belongs to no quoted block or conflict. */
function hasStrayDivider(texts: readonly string[]): boolean {
  const quoted = texts.some((text) => text.startsWith("<<<<<"));
  return (
    !quoted &&
    texts.some(
      (text, at) =>
        text === "=======" && !/^[\p{L}\p{N}][\p{L}\p{N} '.?!-]*$/u.test(texts[at - 1] ?? "") && texts[at + 2] !== text,
    )
  );
}

function addText({ workspace, path, edit }: Attempt, reading: Reading): Change {
  const current = currentOf(workspace, path);
  const cleaned = cleanReplace(path, current, reading, true);
  const replace = cleaned.replace ?? reading.replace;
  // A hunk with no context has only its line number to go by.
  const at = edit.line && !workspace.changed.has(path) && edit.line <= current.lines.length ? edit.line : undefined;
  const applied =
    at === undefined
      ? applyEmptySearch(path, current, replace, workspace.syntax)
      : {
          document: replaceLines(current, at, at, replace.map(newLine)),
          evidence: [],
          steps: [`inserted the lines after line ${at}`],
        };
  const span = applied.document && { span: changedSpan(workspace, path, applied.document) };
  return {
    ...applied,
    ...span,
    match: "empty",
    evidence: [...cleaned.evidence, ...applied.evidence],
    steps: [...cleaned.steps, ...applied.steps],
  };
}

/** In a file with no text, a SEARCH that is only a comment or a stub can mean nothing but "here". */
function fillEmptyFile(attempt: Attempt, change: Change, { known }: Target): Change {
  const [{ search, replace }] = attempt.readings;
  const kept = new Set(replace.map(keyOf));
  const assumesCode = search.some((text) => /\w/.test(text) && !/^\s*(?:[#/;(<[*]|--|pass\b)/.test(text));
  if (!assumesCode || (known && search.every((text) => kept.has(keyOf(text))))) {
    const added = addText(attempt, { search: [], replace });
    return {
      ...added,
      match: "none",
      evidence: [...change.evidence, ...added.evidence],
      steps: ["took REPLACE as the text of the empty file"],
    };
  }
  return known
    ? change
    : { ...change, evidence: [{ cause: "filename", note: `${attempt.path} does not exist.` }, ...change.evidence] };
}

function fileForNewText(workspace: Workspace, edit: Edit): string | undefined {
  const candidates = candidatesOf(workspace, true);
  const mentioned = pathsIn(edit.lead.split("\n").at(-1) ?? "").filter(
    (path) => !protectionOf(workspace.context, path),
  );
  if (mentioned.length === 1) return candidates.find((path) => baseOf(path) === mentioned[0]) ?? mentioned[0];
  const blank = candidates.filter((path) => currentOf(workspace, path).lines.length === 0);
  return candidates.length === 1 ? candidates[0] : blank.length === 1 ? blank[0] : undefined;
}

/** The one other file that has the text. With no usable name, likeness is enough, and so is being the only file. */
function findElsewhere(workspace: Workspace, edit: Edit, target: Target, attemptOn: (path: string) => Attempt) {
  const [{ search }] = edit.readings;
  let paths = candidatesOf(workspace, target.known).filter((path) => path !== target.path);
  if (paths.length > MAX_SEARCHED_CLOSELY) {
    const longest = search.reduce((best, text) => (text.trim().length > best.length ? text.trim() : best), "");
    paths = paths.filter(
      (path) => workspace.changed.has(path) || textIn(workspace.context.files, path)?.includes(longest),
    );
  }
  if (paths.length > MAX_SEARCHED_CLOSELY || (target.known && search.join("").replace(/\W/g, "").length < 6))
    return undefined;
  const attempts = paths.map(attemptOn);
  const mentioned = pathsIn(edit.lead);
  const only = (changeIn: (attempt: Attempt) => Change | undefined) => {
    const found = attempts.flatMap((attempt) => {
      const change = changeIn(attempt);
      return change ? [{ attempt, change }] : [];
    });
    const narrowed =
      [found.filter(({ change }) => change.match !== "none"), found].find((list) => list.length > 0) ?? [];
    const named = narrowed.filter(
      ({ attempt }) => mentioned.includes(attempt.path) || mentioned.includes(baseOf(attempt.path)),
    );
    return narrowed.length === 0
      ? undefined
      : narrowed.length === 1
        ? narrowed[0]
        : named.length === 1
          ? named[0]
          : null;
  };
  const byText = only(changeByText);
  if (byText !== undefined || target.known) return byText;
  return only((attempt) => {
    const { change, found } = changeByLikeness(attempt);
    const final = orByDefinition(attempt, change);
    return found || final.document || (attempts.length === 1 && target.path === undefined) ? final : undefined;
  });
}
