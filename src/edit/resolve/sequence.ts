import { type Document, printDocument, textsOf } from "../document.js";
import { checkSize, LIMITS } from "../limits.js";
import { substanceOf } from "../listing/lines.js";
import { findExactly } from "../match/locate.js";
import { occurrences } from "../match/rows.js";
import type { Edit } from "../reply/edit.js";
import type { TextFiles } from "../types.js";
import { resolveBlock } from "./block.js";
import { changedSpan } from "./change.js";
import { envelopeOf } from "./envelope.js";
import { resolveListing } from "./listing.js";
import type { Surroundings } from "./purpose.js";
import { currentOf, type Outcome, originalOf, textIn, type Workspace } from "./workspace.js";

export interface Resolved {
  /** One for each edit; `undefined` for a listing that is no edit. */
  outcomes: (Outcome | undefined)[];
  /** The changed files. */
  files: TextFiles;
}

interface Sent {
  outcome: Outcome | undefined;
  /** The file just after it. */
  left: Document | undefined;
  times: number;
}

/** Resolves edits in order, each against the files as those before it left them. */
export function resolveAll(
  start: Workspace,
  edits: readonly Edit[],
  around: Surroundings,
  choices?: ReadonlyMap<Edit, number>,
): Resolved {
  const workspace: Workspace = { ...start, changed: new Map() };
  const sent = new Map<string, Sent>();
  const inserted = new Set<string>();
  let searched = 0;
  const outcomes = edits.map((edit) => {
    const key = JSON.stringify([edit.kind, edit.name?.text, edit.line, edit.readings[0]]);
    const earlier = sent.get(key);
    if (earlier && isRepeat(workspace, earlier))
      return earlier.outcome && repeatOf(workspace, earlier.outcome, earlier.left);
    checkSize("The reply", sent.size + (earlier ? 0 : 1), "or more different blocks", LIMITS.blocks);
    const found =
      edit.kind === "listing"
        ? resolveListing(workspace, edit, around)
        : resolveBlock(workspace, edit, choices?.get(edit) ?? 0);
    const once =
      found && isInsertedAgain(workspace, found, inserted) ? repeatOf(workspace, found, found.document) : found;
    const outcome = once && { ...once, evidence: [...envelopeOf(workspace, edit, once), ...once.evidence] };
    if (outcome?.path) {
      searched += workspace.originals.get(outcome.path)?.lines.length ?? 0;
      checkSize("The reply", searched, "or more lines to search, over all its blocks", LIMITS.searchedLines);
      if (outcome.document) workspace.changed.set(outcome.path, outcome.document);
    }
    sent.set(key, { outcome, left: outcome?.document, times: (earlier?.times ?? 0) + 1 });
    return outcome;
  });
  const files = [...workspace.changed].map(([path, document]) => [path, printDocument(document)] as const);
  return {
    outcomes,
    files: Object.fromEntries(files.filter(([path, text]) => text !== textIn(workspace.context.files, path))),
  };
}

/** A block that is sent again means nothing new, unless SEARCH has another match for it, or its change was undone. */
function isRepeat(workspace: Workspace, { outcome, left, times }: Sent): boolean {
  if (!outcome?.path || !left) return outcome === undefined || !workspace.changed.has(outcome.path ?? "");
  const current = currentOf(workspace, outcome.path);
  if (outcome.match === null || outcome.match === "empty") return current === left;
  if (times < findExactly(outcome.search, originalOf(workspace, outcome.path)).length) return false;
  return current === left || findExactly(outcome.replace, current).length > 0;
}

/** The same new lines at the same place, from a block that is worded or damaged differently. Notes them if not. */
function isInsertedAgain(workspace: Workspace, { path, document, match }: Outcome, inserted: Set<string>): boolean {
  if (!path || !document || match === null) return false;
  const old = new Set(currentOf(workspace, path).lines.filter(({ origin }) => origin < 0));
  const added = substanceOf(textsOf(document.lines.filter((line) => line.origin < 0 && !old.has(line))));
  if (added.length === 0) return false;
  const key = JSON.stringify([path, changedSpan(workspace, path, document).start, added.toSorted()]);
  const grows = document.lines.length >= currentOf(workspace, path).lines.length + added.length;
  const again = grows && inserted.has(key);
  inserted.add(key);
  return again;
}

function repeatOf(workspace: Workspace, outcome: Outcome, left: Document | undefined): Outcome {
  if (!left || !outcome.path) return outcome;
  const stillMatches =
    outcome.match === null || outcome.match === "empty" || occurrences(outcome.replace, outcome.search).length > 0;
  const { places: _, ...rest } = outcome;
  return {
    ...rest,
    match: stillMatches ? outcome.match : "none",
    evidence: [{ cause: "already-applied", note: "The reply has sent this block before." }],
    steps: ["took a repeated block once"],
    document: currentOf(workspace, outcome.path),
  };
}
