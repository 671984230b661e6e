import type { Evidence } from "../../schema/block.js";
import { BASE_FORMATS } from "../../schema/vocabulary.js";
import { extensionOf, languageOf } from "../../syntax/languages.js";
import { definedName, definedNames, namesUsedIn, outermostNames, wordsIn } from "../../syntax/names.js";
import { DEMONSTRATION } from "../apply/definitions.js";
import { isQuotation } from "../apply/fragment.js";
import { isBlank, keyOf, type Lines, sameLines, shareOf } from "../lines.js";
import { decodeNewCode } from "../match/decode.js";
import type { Edit } from "../parse/edit.js";
import { isNameComment } from "../parse/names.js";
import { isRealCode } from "../placeholder.js";
import { earlierTexts } from "./earlier.js";
import { fitsLanguage, isShell, isTranscript } from "./language.js";
import { baseOf, candidatesOf, protectionOf, resolveName } from "./names.js";
import { exportsNewCode, needsEarlierEdit, needsFor } from "./needed.js";
import { type Listing, type PlacedListing, placeListing } from "./place-listing.js";
import { imports, isWanted, NAMES_TEST, targetOfNewText } from "./target.js";
import { currentOf, newTextOf, type Outcome, originalOf, type Workspace } from "./workspace.js";

/** What plain code means; `undefined` if it is no edit. Only the code decides that, never the words around it. */
export function resolveListing(workspace: Workspace, edit: Edit): Outcome | undefined {
  const written = newTextOf(edit);
  const { path, evidence } = targetOfNewText(workspace, edit);
  const unplaced: Outcome = {
    kind: "unread",
    path: path ?? edit.name?.text ?? null,
    match: null,
    search: [],
    replace: written,
    evidence,
    results: [],
  };
  const isCommand = isShell(edit) || isTranscript(edit);
  if (isCommand && (path === undefined || (!fitsLanguage(edit, path) && extensionOf(path) !== ""))) return undefined;
  if (path === undefined) return isUnreadCode(workspace, edit) ? unplaced : undefined;
  const protection = protectionOf(workspace.context, path);
  if (protection) {
    const quotes = workspace.context.readOnly.includes(path) && isQuotation(originalOf(workspace, path), written);
    return quotes ? undefined : { ...unplaced, kind: "definition", evidence: [protection] };
  }

  const format = BASE_FORMATS[workspace.context.format];
  const current = currentOf(workspace, path);
  const decoded = decodeNewCode(path, written, current, current);
  const previous = workspace.edits[workspace.edits.indexOf(edit) - 1];
  const followsQuotation =
    previous?.kind === "listing" && isQuotation(originalOf(workspace, path), newTextOf(previous));
  const isOneOfSeveral = isOneOfSeveralParts(workspace, edit, current);
  const listing: Listing = {
    path,
    lines: withoutNameComment(edit, decoded.lines, path, current, format === "whole"),
    declared: edit.name !== undefined || (!workspace.changed.has(path) && workspace.context.editable.length === 1),
    wholeAsked: format === "whole" || edit.syntax === "other",
    partsAllowed: format === "raw",
    isPart: isOneOfSeveral || needsEarlierEdit(written, originalOf(workspace, path), current),
    quoted: followsQuotation && !isOneOfSeveral ? newTextOf(previous) : undefined,
  };
  const role = edit.syntax === "fence" || edit.syntax === "bare" ? roleOf(workspace, edit, listing) : "edit";
  if (role === "shown") return undefined;
  const placed = place(workspace, edit, listing);
  const isPart = placed.kind === "definition";
  const changesNothing = placed.results.length > 0 && placed.results.every(({ lines }) => sameLines(lines, current));
  if (changesNothing && (workspace.changed.has(path) || (isPart && !placed.placeholder && edit.syntax !== "blocks")))
    return undefined;
  if (placed.results.length === 0 && !edit.name && !isUnreadCode(workspace, edit)) return undefined;

  const faults: Evidence[] = [...evidence, ...decoded.evidence];
  if (placed.placeholder)
    faults.push({ cause: "elision", note: `The listing has "${placed.placeholder.trim()}" in place of code.` });
  if (format === "whole" && isPart)
    faults.push({ cause: "wrong-format", note: "The reply gives part of the file, where the format is whole." });
  if (format === "whole" && !isPart && workspace.changed.has(path))
    faults.push({ cause: "overlap", note: "The reply has listed this file before, and Aider takes the first." });
  if (changesNothing) faults.push({ cause: "no-change", note: "The listing is the same as the file." });
  const outcome = { ...unplaced, ...placed, evidence: faults };
  if (role === "edit" || placed.results.length === 0) return outcome;
  const shown = { lines: current, label: "took the listing for an illustration", settledByTests: false };
  return role === "second-version"
    ? { ...outcome, results: [...placed.results, shown], lastWord: true }
    : { ...outcome, results: [shown, ...placed.results], settledByTests: false, tied: false };
}

/** Another listing under the same name has none of this one's definitions, and has some of the file's. */
function isOneOfSeveralParts({ edits }: Workspace, edit: Edit, file: Lines): boolean {
  const siblings = edits.filter(
    (other) => other !== edit && other.kind === "listing" && edit.name && other.name?.text === edit.name.text,
  );
  const own = outermostNames(newTextOf(edit));
  if (siblings.length === 0 || own.size === 0) return false;
  const existing = outermostNames(file);
  return siblings.some((other) => {
    const names = [...outermostNames(newTextOf(other))];
    return names.some((name) => existing.has(name)) && !names.some((name) => own.has(name));
  });
}

/** A second version of code that the reply has listed is more likely a correction than an aside. */
type Role = "edit" | "shown" | "either" | "second-version";

/** Whether a listing for a file is an edit of it, is only shown, or could be either. */
function roleOf(workspace: Workspace, edit: Edit, { path, lines, wholeAsked }: Listing): Role {
  const { edits, context, changed } = workspace;
  const current = currentOf(workspace, path);
  const original = originalOf(workspace, path);
  const others = edits.filter((other) => other !== edit);
  const isFor = (other: Edit): boolean =>
    other.name !== undefined && resolveName(other.name, false, workspace).path === path;
  const patches = others.filter(({ kind }) => kind === "search-replace" || kind === "hunk");
  const names = [...definedNames(lines)].filter((name) => name !== "main");
  const existing = definedNames(current);
  const redefines = names.some(
    (name) => existing.has(name) || patches.some((other) => definedNames(newTextOf(other)).has(name)),
  );
  const callables = lines.flatMap((line) => definedName(line) ?? []).filter((name) => name !== "main");
  const uses = (other: Edit): boolean => namesUsedIn(newTextOf(other)).some((name) => callables.includes(name));
  const isUsed = !redefines && callables.length > 0 && others.some((other) => other.name && uses(other));
  const hasOtherEdits = changed.size > 0 || others.some(({ name, kind }) => name || kind !== "listing");

  // The old code, quoted to show what is wrong with it. A listing that only deletes is longer than a quotation of one stretch.
  const mayQuote = changed.has(path) || (!edit.name && others.length > 0 && !sameLines(lines, original));
  if (mayQuote && isQuotation(original, lines) && shareOf(lines, original) === 1) return "shown";
  if (!edit.name && isQuotation(current, lines) && shareOf(current, lines) < 1) return "shown";
  if (current.every(isBlank)) {
    const isExpected = context.editable.includes(path) || isWanted(workspace, edit, path);
    if (edit.name) return "edit";
    // Beside blocks, plain text is as likely to be a quoted log as a new file.
    if (isExpected && patches.length > 0 && !languageOf(path)) return "either";
    return (isExpected ? !others.some(isFor) && looksLikeText(edit, path) : !hasOtherEdits && names.length > 0)
      ? "edit"
      : "shown";
  }
  const isTheAnswer = wholeAsked && edit.name && others.length === 0;
  if (isExample(lines, current, path) && !isTheAnswer) return "shown";
  if (needsFor(workspace, edit).length > 0 || exportsNewCode(lines, original, others)) return "edit";
  if (patches.some((other) => isFor(other) || !other.name)) return isUsed ? "edit" : "shown";
  if (edit.name || !hasOtherEdits || isUsed) return "edit";
  if (edits.slice(edits.indexOf(edit)).some(isFor) || others.some((other) => isQuotation(newTextOf(other), lines)))
    return "shown";
  if (!redefines)
    return others.some(({ name }) => name) && (patches.length > 0 || others.some(isFor)) ? "shown" : "edit";
  if (patches.length > 0) return "either";
  const earlier = edits.slice(0, edits.indexOf(edit)).filter((other) => !isQuotation(original, newTextOf(other)));
  const isListedAgain = earlier.some(
    (other) => names.some((name) => outermostNames(newTextOf(other)).has(name)) || isFor(other),
  );
  return isListedAgain && !workspace.isDraft ? "second-version" : "edit";
}

/** Code that uses a file instead of changing it: it imports the file, or tests, or prints, and redefines nothing. */
function isExample(lines: Lines, file: Lines, path: string): boolean {
  const existing = definedNames(file);
  const importsItsNames = (line: string): boolean =>
    imports([line], path) && !file.includes(line) && [...wordsIn([line])].some((word) => existing.has(word));
  if (lines.some(importsItsNames) && shareOf(file, lines) < 0.5) return true;
  if (
    lines.some((line) => existing.has(definedName(line) ?? "") && definedName(line) !== "main") ||
    shareOf(file, lines) >= 0.5
  )
    return false;
  const isTest = (line: string): boolean =>
    /^\s*(?:def test_|(?:describe|it|test)\(|class \w*Test|func Test|#\[test\]|@Test)/.test(line);
  if (imports(lines, path) || (lines.some(isTest) && !file.some(isTest))) return true;
  const isCall = (line: string): boolean =>
    existing.has(/^(?:(?:(?:const|let|var) )?\w+ = )?(?:await |new )?(\w+)\(/.exec(line)?.[1] ?? "");
  const demonstrates = lines.some(
    (line) => /^>>> /.test(line) || (/^\S/.test(line) && (DEMONSTRATION.test(line) || isCall(line))),
  );
  return (
    demonstrates &&
    !lines.some(definedName) &&
    ![...definedNames(lines)].some((name) => existing.has(name) && /^[A-Z]/.test(name))
  );
}

/** Code with no place makes a failed trial undetermined, so output, data and examples must not count as such. */
function isUnreadCode(workspace: Workspace, edit: Edit): boolean {
  const lines = newTextOf(edit).filter(isRealCode);
  const others = workspace.edits.filter((other) => other !== edit);
  const files = candidatesOf(workspace).slice(0, 50);
  const texts = [...files.map((path) => currentOf(workspace, path)), ...others.map(newTextOf)];
  if (texts.some((text) => isQuotation(text, lines))) return false;
  if (lines.some((line) => /\bwrite_text\(|\bwriteFile|\bopen\(.*["']w/.test(line))) return true;
  if (isExample(lines, [], "") || files.some((path) => isExample(lines, currentOf(workspace, path), path)))
    return false;
  if (needsFor(workspace, edit).length > 0) return true;
  const isAlone = workspace.changed.size === 0 && !others.some(({ name, kind }) => name || kind !== "listing");
  const isProgram = lines.some(
    (line) => definedName(line) || /^\s*(?:return|if|for|while)\b.*[^.]$|^\s*[\w.[\]]+ [-+*]?= /.test(line),
  );
  return isProgram
    ? isAlone || !others.some(({ kind }) => kind !== "listing")
    : isAlone && lines.some((line) => /[=;{}]|\w\(|^\s*\w+: /.test(line));
}

/** In a file of a known language, the text of a new file has some code in it. */
function looksLikeText(edit: Edit, path: string): boolean {
  const lines = newTextOf(edit);
  const isForTests = NAMES_TEST.test(baseOf(path));
  return (
    !languageOf(path) || (lines.some((line) => /[=;{(]/.test(line)) && (isForTests || !isExample(lines, [], path)))
  );
}

function place(workspace: Workspace, edit: Edit, listing: Listing): PlacedListing {
  const { path, lines } = listing;
  const current = currentOf(workspace, path);
  if (lines.every(isBlank) && !current.every(isBlank)) {
    const empties = listing.wholeAsked || edit.syntax === "patch";
    return { kind: "whole-file", results: empties ? [{ lines: [], label: "emptied the file" }] : [] };
  }
  const placed = placeListing(current, listing, workspace.syntax);
  if (placed.kind === "whole-file" && placed.results.length === 1) return placed;
  const names = [...definedNames(lines)];
  const existing = definedNames(current);
  const onlyAdds = names.length > 0 && !names.some((name) => existing.has(name));
  if (listing.isPart || (workspace.changed.has(path) && onlyAdds)) return placed;
  // Of two complete listings the last is meant, and a file that an earlier round wrecked cannot show that a listing is complete.
  const earlier = earlierTexts(workspace, path)
    .filter((text) => !text.lines.every(isBlank))
    .slice(0, 1);
  const anew = earlier.map((text) => placeListing(text.lines, listing, workspace.syntax));
  return (
    anew.find(({ kind, results }) => kind === "whole-file" && results.length === 1 && results[0]?.lines === lines) ??
    placed
  );
}

/** A comment that only names the file is a label, unless the file has it too, or Aider would write it. */
function withoutNameComment(edit: Edit, lines: Lines, path: string, old: Lines, isWritten: boolean): Lines {
  const at = lines.findIndex((line) => !isBlank(line));
  const top = lines[at] ?? "";
  if (!isNameComment(top, path) || keyOf(top) === keyOf(old[0] ?? "")) return lines;
  const isLabel = extensionOf(path) === "json" || (edit.name?.source === "comment" && !isWritten);
  return isLabel ? lines.slice(isBlank(lines[at + 1] ?? "x") ? at + 2 : at + 1) : lines;
}
