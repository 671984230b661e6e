import { languageOf } from "../../syntax/languages.js";
import { codeWordsIn, definedName, definedNames, namesUsedIn, wordsIn } from "../../syntax/names.js";
import { importedBy } from "../apply/imports.js";
import { indentOf, type Lines } from "../lines.js";
import type { Edit } from "../parse/edit.js";
import { isDecorator, isRealCode } from "../placeholder.js";
import { fitsLanguage } from "./language.js";
import { resolveName } from "./names.js";
import { newTextOf, originalOf, type Workspace } from "./workspace.js";

const ASSIGNED = /^\s*(?:(?:export|const|let|var) |self\.|this\.)*(\w+)\s*(?::[^=]+)?=(?![=>])/;
const MEMBER = /^\s|^(?:self|this)\.|\(self\b/;
const EXPORTS = /^(?:module\.exports =|export \{)/;
const MAX_LENGTH = 300;

export interface Need {
  path: string;
  /** The name is used after a dot, so it may belong to a class of another file. */
  asMember: boolean;
}

/** The words of what a reply writes to one file. */
interface Written {
  path: string;
  bare: Set<string>;
  members: Set<string>;
  /** Those that the file had, or that the new lines may bind. */
  known: Set<string>;
  defined: Set<string>;
}

const writtenByEdits = new WeakMap<readonly Edit[], Written[]>();

/**
 * The files whose edits use a name that only this plain code brings, as when a block calls `math.ceil` and a fence
 * below it holds `import math`. Code that is needed so is part of the change, and no illustration.
 */
export function needsFor(workspace: Workspace, edit: Edit): Need[] {
  const code = newTextOf(edit).filter((line) => isRealCode(line) && !isDecorator(line));
  const outermost = code.filter((line) => indentOf(line) === indentOf(code[0] ?? ""));
  const brought = outermost.map(namesBroughtBy);
  if (brought.length === 0 || brought.some((names) => names.length === 0)) return [];
  const names = brought.flat();
  const mayBeMember = outermost.every((line) => MEMBER.test(line));
  return writtenBy(workspace).flatMap(({ path, bare, members, known, defined }): Need[] => {
    if (!fitsLanguage(edit, path) || names.some((name) => defined.has(name))) return [];
    const lacking = names.filter((name) => !known.has(name));
    if (lacking.some((name) => bare.has(name))) return [{ path, asMember: false }];
    return mayBeMember && lacking.some((name) => members.has(name)) ? [{ path, asMember: true }] : [];
  });
}

/** Whether a listing uses, and does not itself bring, a name that the reply has added to its file. Then it is only part of the file. */
export function needsEarlierEdit(lines: Lines, original: Lines, current: Lines): boolean {
  const old = new Set(original);
  const added = current.filter((line) => /^\S/.test(line) && !old.has(line)).flatMap(namesBroughtBy);
  if (added.length === 0) return false;
  const used = new Set(codeWordsIn(lines));
  const bound = new Set([...lines.flatMap(wordsBoundBy), ...lines.flatMap(namesBroughtBy)]);
  return added.some((name) => used.has(name) && !bound.has(name));
}

/** Whether some lines are a file's list of exports, with a definition in it that another edit adds and does not export. */
export function exportsNewCode(lines: Lines, file: Lines, others: readonly Edit[]): boolean {
  const [start] = EXPORTS.exec(lines.find(isRealCode) ?? "") ?? [];
  if (!start || !file.some((line) => line.startsWith(start)) || lines.some((line) => line.includes("...")))
    return false;
  const written = others.flatMap(newTextOf);
  const old = definedNames(file);
  const listed = wordsIn(lines);
  const isNew = [...definedNames(written)].some((name) => listed.has(name) && !old.has(name));
  return isNew && !written.some((line) => line.startsWith(start));
}

/** For each source file that the reply edits. Listings with no name count only where the reply has nothing else. */
function writtenBy(workspace: Workspace): Written[] {
  const { edits } = workspace;
  const cached = writtenByEdits.get(edits);
  if (cached) return cached;
  const aimed = edits.filter(({ kind, name }) => kind !== "listing" || name);
  const texts = new Map<string, Lines[]>();
  for (const edit of aimed.length > 0 ? aimed : edits) {
    const path = fileOf(workspace, edit);
    if (path !== undefined && languageOf(path)) texts.set(path, [...(texts.get(path) ?? []), newTextOf(edit)]);
  }
  const written = [...texts].map(([path, parts]) => {
    const lines = parts.flat();
    const file = originalOf(workspace, path);
    const used = parts.flatMap(codeWordsIn);
    return {
      path,
      bare: new Set(used),
      members: new Set(used.flatMap((word) => (word.startsWith(".") ? word.slice(1) : []))),
      known: new Set([...namesUsedIn(file), ...lines.flatMap(wordsBoundBy)]),
      defined: definedNames([...file, ...lines]),
    };
  });
  writtenByEdits.set(edits, written);
  return written;
}

/** The file that an edit names, or else the only one that it can be a change of. */
function fileOf(workspace: Workspace, edit: Edit): string | undefined {
  if (edit.name) return resolveName(edit.name, false, workspace).path;
  const names = newTextOf(edit).flatMap((line) => definedName(line) ?? []);
  const isRedefined = (line: string): boolean => names.includes(definedName(line) ?? "");
  const [path, ...others] = workspace.context.editable.filter(
    (each) => edit.kind !== "listing" || (names.length > 0 && originalOf(workspace, each).some(isRedefined)),
  );
  return others.length === 0 ? path : undefined;
}

/** What a line defines, imports or assigns. */
function namesBroughtBy(line: string): string[] {
  if (line.length > MAX_LENGTH) return [];
  const imported = importedBy([line]).map(({ name }) => name);
  return [...definedNames([line]), ...imported, ...(ASSIGNED.exec(line)?.slice(1) ?? [])];
}

/** The words that stand where a line may bind a name: in a header, an import or a list of parameters, or before `=` or `in`. */
function wordsBoundBy(line: string): string[] {
  const isDeclaration =
    line.length > MAX_LENGTH ||
    /^\s*(?:import|from|use)\b|\b(?:as|lambda)\b|=>|^\s*\**\w+(?::.*)?,$/.test(line) ||
    definedName(line) !== undefined;
  if (isDeclaration) return [...wordsIn([line])];
  const target = /^([^=]*[^=!<>])=(?!=)/.exec(line)?.[1] ?? "";
  return [...wordsIn([target, /\bfor\b(.*?)\b(?:in|of)\b/.exec(line)?.[1] ?? ""])];
}
