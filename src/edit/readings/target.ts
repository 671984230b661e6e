import { definedNames, outermostNames, wordsIn } from "../../syntax/names.js";
import { isQuotation } from "../apply/fragment.js";
import { editDistance } from "../difference.js";
import { isBlank, type Lines, substanceOf } from "../lines.js";
import { decodeNewCode } from "../match/decode.js";
import type { Edit } from "../parse/edit.js";
import { pathsIn } from "../parse/names.js";
import { THRESHOLDS } from "../thresholds.js";
import { fitsLanguage, hasUsualEnding } from "./language.js";
import { baseOf, candidatesOf, isKnown, protectionOf, resolveName, stemOf, type Target } from "./names.js";
import { needsFor } from "./needed.js";
import { currentOf, newTextOf, originalOf, textIn, type Workspace } from "./workspace.js";

/** In a repository of more files than this, a file is read closely only if it has one of the listing's names. */
const MAX_READ = 50;
/** A task often names the tests that will judge it, and does not ask for them. */
export const NAMES_TEST = /(?:^|[._-])(?:tests?|spec|check)[._-]/;
const IMPORTED_MODULE = /(?:\bfrom |\brequire\(|^#include )["']([^"']+)|^\s*(?:import|from|use|mod) (\S+)/;

/**
 * The file that new text is for. In order: the one that its label or the prose just before it names; a new one that
 * other code imports it from; the one whose code it has; the one that the task and the spec point to. It is never a
 * file for being there.
 */
export function targetOfNewText(workspace: Workspace, edit: Edit): Target {
  // A program below the name of the spec is no new text for the spec.
  const isMisled = workspace.context.readOnly.some((path) => path === edit.name?.text && !fitsLanguage(edit, path));
  const labelled = resolveName(isMisled ? undefined : edit.name, true, workspace);
  // A module's dotted name stands for its file.
  const isModule = workspace.edits.some((other) =>
    newTextOf(other).some((line) => line.startsWith(`from ${labelled.path} import `)),
  );
  if (isModule && !labelled.known) {
    const evidence = [{ cause: "filename" as const, note: `"${labelled.path}" names a module, and not its file.` }];
    return {
      ...resolveName({ text: `${labelled.path?.replaceAll(".", "/")}.py`, source: "line" }, true, workspace),
      evidence,
    };
  }
  if (labelled.known || (labelled.path && protectionOf(workspace.context, labelled.path))) return labelled;
  const mentioned = (edit.mentioned?.before ?? [])
    .map((text) => resolveName({ text, source: "line" }, true, workspace))
    .filter(
      ({ path, known }) =>
        path && (known || hasUsualEnding(path)) && fitsLanguage(edit, path) && !protectionOf(workspace.context, path),
    );
  const existing = mentioned.flatMap(({ path, known }) => (known && path) || []);
  const newNames = mentioned.flatMap(({ path, known }) => (!known && path) || []);
  const given = labelled.path ?? newNames.find((path) => isWanted(workspace, edit, path)) ?? newNames[0];
  const found = (path: string | undefined): Target => {
    const note = `The block is named ${labelled.path}, and is the code of ${path}.`;
    const evidence =
      labelled.path && path !== labelled.path ? [{ cause: "filename" as const, note }] : labelled.evidence;
    return { path, known: path !== undefined && isKnown(workspace.context, path), evidence };
  };
  if (given !== undefined && isWanted(workspace, edit, given)) {
    const asked = askedFor(workspace, given) ?? "";
    return found(asked.endsWith(`/${given}`) && !isKnown(workspace.context, asked) ? asked : given);
  }

  if (given === undefined) {
    const imported = unwrittenFiles(workspace, edit).filter((path) => isImportedFrom(workspace, edit, path));
    if (imported.length === 1) return found(imported[0]);
  }

  const isEmpty = (path: string): boolean => currentOf(workspace, path).every(isBlank);
  const fitting = [...new Set([...candidatesOf(workspace), ...existing])].filter((path) => fitsLanguage(edit, path));
  const homes =
    existing[0] !== undefined && isEmpty(existing[0]) ? [existing[0]] : filesWithItsCode(workspace, edit, fitting);
  const [home, ...rivals] = homes.length > 1 ? homes.filter((path) => existing.includes(path)) : homes;
  if (given === undefined) {
    if (homes.length > 0) return found(rivals.length === 0 ? home : undefined);
    return found(expectedFile(workspace, edit, fitting, existing[0]));
  }
  // A made-up name, such as `solution.py`, on the code of a file in the chat that the reply does not otherwise edit.
  const inChat = fitting.filter((path) => workspace.context.editable.includes(path));
  const isItsCode = (path: string): boolean => {
    if (path !== home) return false;
    if (editDistance(given, path) <= THRESHOLDS.misspeltName) return true;
    const names = [...outermostNames(newTextOf(edit))];
    const file = currentOf(workspace, path);
    const defined = definedNames(file);
    const shared = names.filter((name) => defined.has(name)).length;
    return 2 * shared >= names.length || shared >= outermostNames(file).size;
  };
  const [meant, ...others] = inChat.filter(home === undefined || isEmpty(home) ? isEmpty : isItsCode);
  if (meant === undefined || others.length > 0) return found(given);
  // Code that imports a file is another file, unless the file shows that import itself, as its docstring may.
  if (imports(newTextOf(edit), meant) && !imports(currentOf(workspace, meant), meant)) return found(given);
  const isEdited = workspace.changed.has(meant) || workspace.edits.some(({ name }) => name?.text === meant);
  return found(isEdited && editDistance(given, meant) > THRESHOLDS.misspeltName ? given : meant);
}

/** Whether a file that does not exist is asked for by the task or the spec, or is imported by the reply's other code. */
export function isWanted(workspace: Workspace, edit: Edit, path: string): boolean {
  return askedFor(workspace, path) !== undefined || isImported(workspace, edit, path);
}

/** New files that the task, the spec or the prose after some text names, and that no edit of the reply is labelled with. */
export function unwrittenFiles(workspace: Workspace, edit: Edit): string[] {
  const labels = workspace.edits.flatMap(({ name }) => (name ? baseOf(name.text) : []));
  const existing = Object.keys(workspace.context.files);
  return newFilesNamed(workspace, edit).filter(
    (path) =>
      !NAMES_TEST.test(baseOf(path)) &&
      !labels.includes(baseOf(path)) &&
      !workspace.changed.has(path) &&
      !existing.some((other) => other.endsWith(`/${path}`)),
  );
}

function newFilesNamed(workspace: Workspace, edit: Edit): string[] {
  const { context } = workspace;
  const named = pathsIn([...instructionsOf(workspace), ...(edit.mentioned?.after ?? [])].join("\n")).filter(
    (path) =>
      !isKnown(context, path) && hasUsualEnding(path) && fitsLanguage(edit, path) && !protectionOf(context, path),
  );
  return named.filter((path) => !named.some((other) => other.endsWith(`/${path}`)));
}

/** The path by which the task or the spec knows a file of this name. */
function askedFor(workspace: Workspace, path: string): string | undefined {
  const named = pathsIn(instructionsOf(workspace).join("\n")).filter((each) => baseOf(each) === baseOf(path));
  return named.sort((a, b) => b.length - a.length)[0];
}

function isImported({ edits }: Workspace, edit: Edit, path: string): boolean {
  return edits.some((other) => other !== edit && imports(newTextOf(other), path));
}

/** Other code of the reply imports the file, and uses a name that only this text defines. */
function isImportedFrom({ edits }: Workspace, edit: Edit, path: string): boolean {
  const names = [...outermostNames(newTextOf(edit))];
  const importers = edits.filter((other) => other !== edit && imports(newTextOf(other), path)).map(newTextOf);
  const usesOne = (code: Lines): boolean =>
    names.some((name) => wordsIn(code).has(name) && !definedNames(code).has(name));
  return !imports(newTextOf(edit), path) && importers.some(usesOne);
}

export function imports(lines: Lines, path: string): boolean {
  const modules = lines.flatMap((line) => IMPORTED_MODULE.exec(line)?.slice(1) ?? []);
  return modules.some((module) => module?.split(/[^\w-]+/).includes(stemOf(path)));
}

/** The files that share most with the listing. A definition counts for more than a line. */
function filesWithItsCode(workspace: Workspace, edit: Edit, paths: readonly string[]): string[] {
  const { lines: code } = decodeNewCode(paths[0] ?? "", newTextOf(edit), [], []);
  const names = outermostNames(code);
  names.delete("main");
  const keys = new Set(
    substanceOf(code.filter((line) => !/^\s*(?:import|from|if __name__|return\b.{0,8}$)/.test(line))).filter(
      ({ length }) => length > 8,
    ),
  );
  const scores = paths.map((path) => {
    const text = textIn(workspace.context.files, path) ?? "";
    if (paths.length > MAX_READ && ![...names].some((name) => text.includes(name))) return 0;
    const lines = currentOf(workspace, path);
    const definitions = [...definedNames(lines)].filter((name) => names.has(name)).length;
    const shared = new Set(substanceOf(lines).filter((key) => keys.has(key))).size;
    // New definitions may happen to share a line or two with any file.
    return 5 * definitions + (definitions > 0 || names.size === 0 || 2 * shared > keys.size ? shared : 0);
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return paths.filter((_, at) => best > 0 && scores[at] === best);
}

/** For code that no file has yet, or that is only imports: the one file with the strongest claim. */
function expectedFile(
  workspace: Workspace,
  edit: Edit,
  fitting: readonly string[],
  mentioned: string | undefined,
): string | undefined {
  const { context, changed } = workspace;
  const instructions = instructionsOf(workspace);
  const sentences = instructions.flatMap((text) => text.split(/(?<=[.!?])\s+|\n\s*\n/));
  const names = [...definedNames(newTextOf(edit))];
  const inTask = pathsIn(context.task ?? "");
  const inChat = fitting.filter((path) => context.editable.includes(path) || changed.has(path) || path === mentioned);
  const named = newFilesNamed(workspace, edit).filter((path) => !inChat.some((other) => other.endsWith(`/${path}`)));
  const paths = [...inChat, ...named];
  const needing = needsFor(workspace, edit).flatMap(({ path, asMember }) => (asMember ? [] : [path]));
  const isQuoted = (path: string): boolean =>
    needing.length === 0 && (mentioned ?? path) === path && isQuotation(originalOf(workspace, path), newTextOf(edit));
  const claims: ((path: string) => boolean)[] = [
    isQuoted,
    (path) => needing.includes(path),
    (path) => isImported(workspace, edit, path),
    (path) =>
      sentences.some(
        (sentence) => sentence.includes(baseOf(path)) && names.some((name) => wordsIn([sentence]).has(name)),
      ),
    (path) => inTask.includes(path) && named.includes(path) && !changed.has(path),
    (path) => path === mentioned && context.editable.includes(path),
    (path) => inChat.includes(path) && currentOf(workspace, path).every(isBlank),
    (path) => inChat.includes(path),
  ];
  const left = claims.reduce((kept, holds) => (kept.some(holds) ? kept.filter(holds) : kept), paths);
  return left.length === 1 ? left[0] : undefined;
}

function instructionsOf({ context }: Workspace): string[] {
  return [context.task ?? "", ...context.readOnly.map((path) => textIn(context.files, path) ?? "")];
}
