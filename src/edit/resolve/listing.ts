import type { Evidence } from "../../record/block.js";
import { extensionOf, languageOf } from "../../syntax/languages.js";
import { isBlank, keyOf, sameTexts, textsOf } from "../document.js";
import { sharedNames } from "../listing/definitions.js";
import { isQuotation, shareOf } from "../listing/lines.js";
import { placeListing } from "../listing/place.js";
import { isCallable, listedSource, sourceOf } from "../listing/source.js";
import { findSimilar } from "../match/locate.js";
import { rewrite } from "../merge.js";
import { newPlaceholder } from "../place/expand.js";
import { isComment, isPlaceholder } from "../placeholder.js";
import type { Edit, FileName } from "../reply/edit.js";
import { nameOnLine, pathsIn } from "../reply/names.js";
import { cleanReplace } from "./apply.js";
import { changedSpan } from "./change.js";
import { fitsLanguage, namesIn, subjectsOf } from "./subject.js";
import { baseOf, isKnown, protectionOf, targetOf } from "./target.js";
import { currentOf, type Outcome, originalOf, type Workspace } from "./workspace.js";

/** What the rest of the reply says about a listing. */
export interface Surroundings {
  /** The files that other edits name. */
  named: ReadonlySet<string>;
  /** The files that blocks and hunks edit; `undefined` in a reply that has none. */
  patched: ReadonlySet<string> | undefined;
  /** The reply without its code. */
  prose: string;
}

const SHOWS =
  /\b(?:examples?|usage|e\.g\.|for instance|outputs?|prints?|results?|to (?:use|test|run|verify|check|call)|(?:use|test|run|call) (?:it|them)|run this|you can (?:now |then )?(?:use|test|run|call|verify))\b/i;
const LOOKS_BACK = /\b(?:original|before|current|currently|old|previous|buggy|existing)\b[^.]*$|\bproblem is\b/i;
const INSTRUCTS =
  /\b(?:add|change|replace|insert|update[ds]?|modif\w+|fix\w*|should (?:be|read)|instead|becomes?|with|to)\b[^.]*$/i;
const TESTS = /^\s*(?:def test_|(?:describe|it|test)\(|class \w*Test|func Test|#\[test\]|@Test)/;

/** What a fence of plain code means; `undefined` if it is no edit, such as an example or a quotation. */
export function resolveListing(workspace: Workspace, edit: Edit, around: Surroundings): Outcome | undefined {
  const { context } = workspace;
  const introduced = edit.name ? undefined : newFileInLead(workspace, edit);
  const target = targetOf(edit.name ?? introduced, true, workspace);
  const [{ replace: written }] = edit.readings;
  const unplaced = (path: string | undefined, evidence: Evidence[]): Outcome => ({
    kind: "definition",
    path: path ?? edit.name?.text ?? null,
    match: null,
    search: [],
    replace: written,
    evidence,
    steps: [],
    document: undefined,
  });
  if (
    target.path !== undefined &&
    !fitsLanguage(edit, target.path) &&
    /^(?:(?:ba|z)?sh|shell|console|output|text|)$/.test(edit.language) &&
    extensionOf(target.path) !== ""
  )
    return undefined;
  const protection = target.path === undefined ? undefined : protectionOf(context, target.path);
  if (protection)
    return target.known && isQuotation(textsOf(originalOf(workspace, target.path ?? "").lines), written)
      ? undefined
      : unplaced(target.path, [protection]);

  let { path, evidence } = target;
  if (path === undefined || !target.known) {
    const { paths, shares } = subjectsOf(workspace, edit);
    const [subject] = paths;
    if (path === undefined) {
      if (subject === undefined || !isEdit(workspace, edit, subject, shares, around)) return undefined;
      if (paths.length > 1) return unplaced(undefined, evidence);
      path = subject;
    } else if (
      subject !== undefined &&
      paths.length === 1 &&
      !(introduced && around.prose.includes(baseOf(subject))) &&
      isMisnamed(workspace, edit, path, subject, around)
    ) {
      evidence = [{ cause: "filename", note: `The listing is named ${path}, and is the code of ${subject}.` }];
      path = subject;
    }
  }
  if (around.patched?.has(path) && edit.wrapping !== "markers") return undefined;

  const [current, original] = [currentOf(workspace, path), originalOf(workspace, path)];
  const [old, first] = [textsOf(current.lines), textsOf(original.lines)];
  const cleaned = cleanReplace(path, current, { search: old, replace: written }, true);
  const texts = withoutNameComment(workspace, edit, cleaned.replace ?? written, path, old);
  const welcome = context.format === "raw" || context.format === "whole";
  const declared =
    edit.name !== undefined || (welcome && !workspace.changed.has(path) && context.editable.length === 1);
  const listing = { path, texts, declared, wholeAsked: context.format === "whole", prose: around.prose };
  // Of two complete listings the last is meant, so each is measured against the file that the model was shown.
  const anew =
    current !== original && !first.every(isBlank) ? placeListing(first, listing, workspace.syntax) : undefined;
  const placed = anew?.kind === "whole-file" ? anew : placeListing(old, listing, workspace.syntax);
  const isWhole = placed.kind === "whole-file";
  const repeats = (before: readonly string[], result = placed) =>
    result.kind === "whole-file"
      ? sameTexts(before, result.texts ?? [])
      : isQuotation(before, texts) && (!result.texts || sameTexts(before, result.texts));
  if (edit.wrapping !== "markers") {
    if (anew && repeats(first, anew)) return undefined;
    if (
      repeats(old) &&
      (current !== original || !welcome || edit.name === undefined) &&
      !(isWhole && current === original)
    )
      return undefined;
  }
  const emptied = texts.every(isBlank) && !old.every(isBlank);
  const result = edit.broken || (emptied && context.format !== "whole") ? undefined : emptied ? [] : placed.texts;
  const document = result && rewrite(current, result);
  const all = [...evidence, ...cleaned.evidence];
  const placeholder = old.every(isBlank) ? undefined : newPlaceholder(old, texts);
  if (placeholder !== undefined)
    all.push({ cause: "elision", note: `The listing has "${placeholder.trim()}" in place of code.` });
  if (edit.wrapping !== "markers" && (!welcome || (context.format === "whole" && !isWhole && !emptied))) {
    all.push({
      cause: "wrong-format",
      note: `The reply gives ${isWhole ? "the whole file" : "part of the file as plain code"}, where the format is ${context.format}.`,
    });
  }
  if (result && sameTexts(result, old)) all.push({ cause: "no-change", note: "The listing is the same as the file." });
  return {
    ...unplaced(path, all),
    kind: emptied ? "whole-file" : placed.kind,
    steps: [...cleaned.steps, placed.step],
    document,
    ...(placeholder !== undefined && { placeholder }),
    ...(document && { span: isWhole ? { start: 0, end: first.length } : changedSpan(workspace, path, document) }),
  };
}

/** The file in a sentence such as "Create `src/money.js`:". */
function newFileInLead({ context }: Workspace, edit: Edit): FileName | undefined {
  const sentence = edit.lead.split(/\n|\. /).at(-1) ?? "";
  const paths = pathsIn(sentence).filter((path) => languageOf(path) && fitsLanguage(edit, path) && path !== "Node.js");
  const [text] = paths;
  if (text === undefined || paths.length > 1 || isKnown(context, text) || SHOWS.test(sentence)) return undefined;
  return text.includes("/") || /\b(?:creat\w+|new|named|called)\b/i.test(sentence)
    ? { text, source: "line", decorated: sentence }
    : undefined;
}

/** Whether code with no name is meant for a file, or is only shown. */
function isEdit(workspace: Workspace, edit: Edit, path: string, shares: boolean, around: Surroundings): boolean {
  if (edit.wrapping === "markers") return true;
  const [{ replace }] = edit.readings;
  const document = currentOf(workspace, path);
  const old = textsOf(document.lines);
  const lead = edit.lead.split("\n").at(-1) ?? "";
  if (
    around.patched ||
    (LOOKS_BACK.test(lead) && !INSTRUCTS.test(lead) && !old.every(isBlank) && shareOf(replace, old) > 0.9)
  )
    return false;
  const shown = SHOWS.test(lead) || replace.slice(0, 1).some((text) => isComment(text) && SHOWS.test(text));
  const isFirst = !workspace.changed.has(path) && !around.named.has(path);
  const listed = languageOf(path) && listedSource(path, replace, workspace.syntax);
  const file = listed && sourceOf(path, old, workspace.syntax);
  if (!listed || !file) {
    if (old.every(isBlank)) return isFirst && !/\b(?:outputs?|prints?|usage)\b/i.test(lead);
    return (
      shareOf(old, replace) >= 0.5 || (!shown && (shares || (isFirst && !/^(?:text|plaintext)$/.test(edit.language))))
    );
  }
  const shared = sharedNames(file, listed);
  if (listed.pieces.some((piece) => isCallable(piece) && shared.includes(piece.name) && piece.name !== "main"))
    return true;
  const stem = baseOf(path).replace(/\.\w+$/, "");
  const importsIt = listed.pieces.some(
    ({ kind, texts }) =>
      kind === "import" &&
      texts
        .join(" ")
        .split(/[^\w-]+/)
        .includes(stem),
  );
  if ((importsIt && !shares) || (replace.some((text) => TESTS.test(text)) && !old.some((text) => TESTS.test(text))))
    return false;
  if (listed.pieces.some(isCallable)) return !shown || (isFirst && (old.every(isBlank) || shared.length > 0));
  if (shown || importsIt || replace.some((text) => /^(?:console\.log|print|assert)\b|^>>> /.test(text)))
    return shareOf(old, replace) >= 0.5;
  if (shared.length > 0 || replace.some(isPlaceholder) || listed.pieces.every(({ kind }) => kind === "import"))
    return true;
  const looksLikeCode = replace.some((text) => /[=;{(]|^\s*return\b/.test(text));
  const resembles = shares || findSimilar({ search: replace, replace }, document) !== undefined;
  return looksLikeCode && (INSTRUCTS.test(lead) || (isFirst && (resembles || edit.language !== "")));
}

/** A made-up name, such as `solution.py`, on the code of a file in the chat that the reply does not otherwise edit. */
function isMisnamed(workspace: Workspace, edit: Edit, given: string, path: string, around: Surroundings): boolean {
  if (around.named.has(path) || workspace.changed.has(path) || extensionOf(given) !== extensionOf(path)) return false;
  if (
    /(?:^|[/._-])(?:tests?|spec|examples?|usage|demo)[/._-]/i.test(given) ||
    !workspace.context.editable.includes(path)
  )
    return false;
  const old = textsOf(currentOf(workspace, path).lines);
  if (old.every(isBlank)) return around.named.size === 1;
  const [known, names] = [namesIn(old.join("\n")), [...namesIn(edit.readings[0].replace.join("\n"))]];
  const shared = names.filter((name) => known.has(name)).length;
  return (
    (shared > 0 && shared >= Math.min(names.length, known.size) / 2) || shareOf(old, edit.readings[0].replace) >= 0.5
  );
}

/** A comment that only names the file is a label, unless the file has it too, or Aider would write it. */
function withoutNameComment(
  { context }: Workspace,
  edit: Edit,
  replace: string[],
  path: string,
  old: readonly string[],
): string[] {
  const at = replace.findIndex((text) => !isBlank(text));
  const top = replace[at] ?? "";
  const name = isComment(top) ? nameOnLine(top, (text) => isKnown(context, text)) : undefined;
  if (!name || keyOf(top) === keyOf(old[0] ?? "")) return replace;
  const isLabel = extensionOf(path) === "json" || (edit.name?.source === "comment" && context.format !== "whole");
  return isLabel ? replace.slice(isBlank(replace[at + 1] ?? "x") ? at + 2 : at + 1) : replace;
}
