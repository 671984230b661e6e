import type { Evidence } from "../../schema/block.js";
import { extensionOf } from "../../syntax/languages.js";
import { isBlank, keyOf, sameTexts, textsOf } from "../document.js";
import { isQuotation } from "../listing/lines.js";
import { type Listing, type Placed, placeListing } from "../listing/place.js";
import { sourceOf } from "../listing/source.js";
import { rewrite } from "../merge.js";
import { newPlaceholder } from "../place/expand.js";
import { isComment } from "../placeholder.js";
import type { Edit } from "../reply/edit.js";
import { nameOnLine } from "../reply/names.js";
import { cleanReplace } from "./apply.js";
import { changedSpan } from "./change.js";
import { isEdit, isMisnamed, newFileInLead, type Surroundings } from "./purpose.js";
import { fitsLanguage, subjectsOf } from "./subject.js";
import { baseOf, isKnown, protectionOf, targetOf } from "./target.js";
import { currentOf, documentIn, type Outcome, originalOf, type Workspace } from "./workspace.js";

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

  const current = currentOf(workspace, path);
  const original = originalOf(workspace, path);
  const old = textsOf(current.lines);
  const first = textsOf(original.lines);
  const cleaned = cleanReplace(path, current, { search: old, replace: written }, true);
  const texts = withoutNameComment(workspace, edit, cleaned.replace ?? written, path, old);
  const welcome = context.format === "raw" || context.format === "whole";
  const declared =
    edit.name !== undefined || (welcome && !workspace.changed.has(path) && context.editable.length === 1);
  const listing = { path, texts, declared, wholeAsked: context.format === "whole", prose: around.prose };
  // Of two complete listings the last is meant, so each is measured against the file that the model was shown.
  const anew =
    current !== original && !first.every(isBlank) ? placeListing(first, listing, workspace.syntax) : undefined;
  const placed = anew?.kind === "whole-file" ? anew : placeInCurrent(workspace, old, listing);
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

/** A file that an earlier round has wrecked cannot show that a listing is complete, and the file before that can. */
function placeInCurrent({ context, syntax }: Workspace, old: readonly string[], listing: Listing): Placed {
  const placed = placeListing(old, listing, syntax);
  const { path, texts } = listing;
  const sound = context.earlier?.findLast((files) => Object.hasOwn(files, path) && files[path] !== context.files[path]);
  if (placed.kind === "whole-file" || !sound || !sourceOf(path, old, syntax)?.hasError) return placed;
  const before = textsOf(documentIn(sound, path).lines);
  const again = before.every(isBlank) ? placed : placeListing(before, listing, syntax);
  return again.kind === "whole-file" && sameTexts(again.texts ?? [], texts) ? again : placed;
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
