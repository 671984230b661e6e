import { definedName, definedNames, wordsIn } from "../../syntax/names.js";
import { importedBy } from "../apply/imports.js";
import { indentOf, type Lines } from "../lines.js";
import type { Edit } from "../parse/edit.js";
import { isRealCode } from "../placeholder.js";
import { resolveName } from "./names.js";
import { newTextOf, originalOf, type Workspace } from "./workspace.js";

const ASSIGNED = /^\s*(?:(?:export|const|let|var) |self\.|this\.)*(\w+)\s*(?::[^=]+)?=(?![=>])/;

export interface Need {
  path: string;
  /** The name is used after a dot only, so it may belong to a class of another file. */
  asMember: boolean;
}

/**
 * The files whose edits use a name that only this plain code brings, as when a block calls `math.ceil` and a fence
 * below it holds `import math`. Code that is needed so is part of the change, and no illustration.
 */
export function needsFor(workspace: Workspace, edit: Edit): Need[] {
  const brought = namesBroughtBy(newTextOf(edit));
  if (brought.length === 0) return [];
  const { editable } = workspace.context;
  const written = new Map<string, string[]>();
  for (const other of workspace.edits) {
    if (other === edit || (other.kind === "listing" && !other.name)) continue;
    const path = resolveName(other.name, false, workspace).path ?? (editable.length === 1 ? editable[0] : undefined);
    if (path !== undefined) written.set(path, [...(written.get(path) ?? []), ...newTextOf(other).filter(isRealCode)]);
  }
  return [...written].flatMap(([path, lines]) => {
    const used = wordsIn(lines);
    const lacking = brought.filter((name) => used.has(name) && !lines.some((line) => mayBind(line, name)));
    if (lacking.length === 0) return [];
    const known = wordsIn(originalOf(workspace, path));
    const bare = wordsIn(lines.map((line) => line.replace(/\.\w+/g, "")));
    return lacking.filter((name) => !known.has(name)).map((name) => ({ path, asMember: !bare.has(name) }));
  });
}

/** What the outermost lines define, import or assign. */
function namesBroughtBy(lines: Lines): string[] {
  const code = lines.filter(isRealCode);
  const outermost = code.filter((line) => indentOf(line) === indentOf(code[0] ?? ""));
  return [
    ...definedNames(outermost),
    ...outermost.flatMap((line) => importedBy([line]).map(({ name }) => name)),
    ...outermost.flatMap((line) => ASSIGNED.exec(line)?.[1] ?? []),
  ];
}

/** The name stands where a line binds one: in a header or an import, or before `=`, `=>` or a loop's `in`. */
function mayBind(line: string, name: string): boolean {
  const isDeclaration = /^\s*(?:import|from|use)\b|\b(?:as|lambda)\b|=>/.test(line) || definedName(line) !== undefined;
  const target = /^([^=]*[^=!<>])=(?!=)/.exec(line)?.[1] ?? /\bfor\b(.*?)\b(?:in|of)\b/.exec(line)?.[1] ?? "";
  return wordsIn([isDeclaration ? line : target]).has(name);
}
