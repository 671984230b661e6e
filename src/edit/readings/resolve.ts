import { differences, followSpan } from "../difference.js";
import { checkSize, LIMITS } from "../limits.js";
import { isBlank, joinLines, type Lines, saveLike } from "../lines.js";
import type { Edit, Rewrite } from "../parse/edit.js";
import { fenceOn } from "../parse/fences.js";
import { markerOn } from "../parse/markers.js";
import type { Span, TextFiles } from "../types.js";
import { envelopeFaults } from "./envelope.js";
import { resolveListing } from "./listing.js";
import { isKnown, resolveName } from "./names.js";
import { resolveReplacement } from "./replacement.js";
import { unwrittenFiles } from "./target.js";
import { currentOf, type Outcome, originalOf, type Result, textIn, type Workspace } from "./workspace.js";

/** Which of its results each edit in doubt takes. The others take their first. */
export type Choices = ReadonlyMap<Edit, number>;

export interface Resolved {
  /** In order. A listing that is no edit has none. */
  outcomes: Map<Edit, Outcome>;
  /** The changed files. */
  files: TextFiles;
}

/** Resolves some of a reply's edits in order, each against the files as those before it left them. */
export function resolveEdits(start: Workspace, edits: readonly Edit[], choices: Choices): Resolved {
  const workspace: Workspace = { ...start, changed: new Map() };
  const outcomes = new Map<Edit, Outcome>();
  // A model may send one edit in a loop. While the files stay as they are, so does its outcome.
  const unchanging = new Map<string, Outcome | undefined>();
  let resolved = 0;
  let searched = 0;
  for (const edit of edits) {
    const key = JSON.stringify([edit.kind, edit.name?.text, edit.hint, edit.versions[0]]);
    const isRepeat = unchanging.has(key);
    if (!isRepeat) checkSize("The reply", ++resolved, "or more different blocks", LIMITS.blocks + unchanging.size);
    const outcome = isRepeat ? unchanging.get(key) : resolveEdit(workspace, edit);
    unchanging.set(key, outcome);
    if (!outcome) continue;
    outcomes.set(edit, outcome);
    const result = outcome.results[choices.get(edit) ?? 0];
    if (outcome.path === null || isRepeat) continue;
    searched += workspace.originals.get(outcome.path)?.length ?? 0;
    checkSize("The reply", searched, "or more lines to search, over all its blocks", LIMITS.searchedLines);
    const path = result?.path ?? outcome.path;
    if (!result || result.lines === currentOf(workspace, path)) continue;
    workspace.changed.set(path, result.lines);
    unchanging.clear();
  }
  const before = (path: string): string | undefined => textIn(workspace.context.files, path);
  const files = [...workspace.changed].map(([path, lines]) => [path, saveLike(before(path) ?? "", lines)] as const);
  return { outcomes, files: Object.fromEntries(files.filter(([path, text]) => text !== before(path))) };
}

function resolveEdit(workspace: Workspace, edit: Edit): Outcome | undefined {
  const resolve = {
    listing: resolveListing,
    unread: leaveUnread,
    hunk: resolveReplacement,
    "search-replace": resolveReplacement,
  };
  const outcome = resolve[edit.kind](workspace, edit);
  if (!outcome) return undefined;
  const evidence = [...envelopeFaults(workspace.context, edit, outcome), ...outcome.evidence];
  const [result] = outcome.results;
  const { path } = outcome;
  if (path === null || (!result && !outcome.span)) return { ...outcome, evidence };
  const current = currentOf(workspace, path);
  const changes = result && !outcome.span ? differences(current, result.lines) : [];
  const now = outcome.span ?? { start: changes[0]?.start ?? 0, end: changes.at(-1)?.end ?? 0 };
  // Lines are reported as they were before the reply.
  const span = followSpan(now, current, originalOf(workspace, path));
  const shift = span.start - now.start;
  const withChange = (each: Result): Result =>
    each.lines === current ? each : { ...each, change: each.path ? outcome : changeIn(now, current, each.lines) };
  const moved = {
    ...outcome,
    results: [...outcome.results.map(withChange), ...asNewFiles(workspace, edit, outcome)],
    span,
    nearest: outcome.nearest && { ...outcome.nearest, line: outcome.nearest.line + shift },
    evidence: evidence.map((each) =>
      each.line && !/stale|overlap/.test(each.cause) ? { ...each, line: each.line + shift } : each,
    ),
  };
  const stray = result && strayWrapper(workspace, path, outcome.replace, result.lines);
  if (!stray) return moved;
  return {
    ...moved,
    results: [],
    evidence: [...moved.evidence, { cause: "markers", note: `The new code holds "${stray.trim()}".` }],
  };
}

function changeIn({ start, end }: Span, before: Lines, after: Lines): Rewrite {
  return { search: before.slice(start, end), replace: after.slice(start, end + after.length - before.length) };
}

/** Text with no name may be a new file that was asked for, however much it resembles a file that is there. */
function asNewFiles(workspace: Workspace, edit: Edit, { path, search, replace, results }: Outcome): Result[] {
  const isForOldFile = path !== null && isKnown(workspace.context, path);
  if (edit.name || !isForOldFile || results.length === 0 || !search.every(isBlank)) return [];
  return unwrittenFiles(workspace, edit).map((other) => ({
    path: other,
    lines: replace,
    label: `took the code as ${other}`,
    settledByTests: true,
  }));
}

function leaveUnread(workspace: Workspace, edit: Edit): Outcome {
  return {
    ...edit.versions[0],
    kind: "unread",
    path: resolveName(edit.name, true, workspace).path ?? null,
    match: null,
    evidence: [],
    results: [],
  };
}

/** A marker, a fence or a token in a program, outside its strings and comments, was not meant as code: the reply was misread. */
function strayWrapper(workspace: Workspace, path: string, written: Lines, result: Lines): string | undefined {
  const isWrapper = (line: string): boolean =>
    markerOn(line)?.weak === false ||
    fenceOn(line) !== undefined ||
    /^<\/[\w:]+>$|^\*{3} |<[|｜]\S+[|｜]>\s*$/.test(line);
  const current = currentOf(workspace, path);
  const stray = written.find((line) => isWrapper(line) && result.includes(line) && !current.includes(line));
  if (stray === undefined) return undefined;
  const at = result
    .slice(0, result.indexOf(stray))
    .reduce((offset, line) => offset + line.length + 1, stray.length >> 1);
  const isText = workspace.syntax.withTree(path, joinLines(result), (root) =>
    /content|fragment|comment|text|literal/.test(root.descendantForIndex(at)?.type ?? ""),
  );
  return isText === false ? stray : undefined;
}
