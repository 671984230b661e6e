import { isSafePath } from "../../base/paths.js";
import type { Evidence } from "../../schema/block.js";
import { editDistance } from "../difference.js";
import type { FileName } from "../reply/edit.js";
import type { ReplyContext } from "../types.js";
import type { Workspace } from "./workspace.js";

/** The file that a name means. */
export interface Target {
  /** `undefined` where the name is missing, or only a stand-in such as `path/to/file.js`. */
  path: string | undefined;
  /** The repository or the chat has it, or an earlier block made it. */
  known: boolean;
  evidence: Evidence[];
}

const STAND_IN_FOLDER = /^\/?(?:(?:full\/)?path\/to\/(?:your\/|the\/)?|your[-_/]?(?:project|repo)\/|\.\.\.\/)/i;
const STAND_IN_NAME = /^(?:(?:your|the|my|some)[-_]?)?(?:file|file[-_]?name|path)\d?\.\w+$/i;
/** In a chat this small every file is worth searching. */
const MAX_SEARCHED = 50;

/** `creates`: the edit could start a new file, so a name that is only like an old one is taken at its word. */
export function targetOf(name: FileName | undefined, creates: boolean, { context, changed }: Workspace): Target {
  const fault = (note: string): Evidence[] => [{ cause: "filename", note }];
  const inheritsBan = name?.source === "previous" && protectionOf(context, name.text) !== undefined;
  if (!name || inheritsBan) return { path: undefined, known: false, evidence: fault("The block names no file.") };
  const given = name.text.replaceAll("\\", "/").replace(/^(?:\.\/)+/, "");
  const written = name.decorated ?? (given === name.text ? undefined : name.text);
  const decorated = written && context.format !== "raw" ? fault(`The name is written as "${written}".`) : [];
  if (isKnown(context, given) || changed.has(given)) return { path: given, known: true, evidence: decorated };
  if (given.split("/").includes("..")) return { path: given, known: false, evidence: decorated };

  const inner = given.replace(STAND_IN_FOLDER, "");
  const all = Object.keys(context.files);
  const lower = inner.toLowerCase();
  const folder = inner.slice(0, inner.indexOf("/") + 1);
  const isRealFolder = folder !== "" && all.some((path) => path.startsWith(folder));
  const tests: ((path: string) => boolean)[] = [
    (path) => path.toLowerCase() === lower,
    (path) => path.toLowerCase().endsWith(`/${lower}`),
    (path) => inner.endsWith(`/${path}`) && !(creates && (isRealFolder || /^tests?\//.test(inner))),
    (path) => (!creates || inner !== given) && baseOf(path) === baseOf(inner),
  ];
  const chat = [...context.editable, ...changed.keys(), ...context.readOnly];
  for (const paths of creates && context.editable.length > 0 ? [chat] : [chat, all]) {
    for (const test of tests) {
      const [path, ...others] = new Set(paths.filter(test));
      if (path !== undefined) {
        const note =
          others.length > 0 ? `"${name.text}" could be several files.` : `The block names "${name.text}" for ${path}.`;
        return { path: others.length > 0 ? undefined : path, known: others.length === 0, evidence: fault(note) };
      }
    }
  }
  if (STAND_IN_NAME.test(inner))
    return { path: undefined, known: false, evidence: fault(`"${name.text}" is no file's name.`) };
  const [misspelt, ...others] = context.editable.filter((path) => editDistance(path, inner) <= 2);
  if (!creates && misspelt && others.length === 0) {
    return { path: misspelt, known: true, evidence: fault(`The block names "${name.text}" for ${misspelt}.`) };
  }
  return {
    path: inner,
    known: false,
    evidence: inner === given ? decorated : fault(`"${name.text}" starts with a made-up folder.`),
  };
}

export function isKnown({ files, editable, readOnly }: ReplyContext, path: string): boolean {
  return Object.hasOwn(files, path) || editable.includes(path) || readOnly.includes(path);
}

export function protectionOf({ readOnly }: ReplyContext, path: string): Evidence | undefined {
  if (readOnly.includes(path)) return { cause: "protected-path", note: `${path} is read-only.` };
  if (isSafePath(path) && !/^(?:[A-Za-z]:|~)\//.test(path)) return undefined;
  return { cause: "protected-path", note: `${path} is outside the repository's files.` };
}

/** The files that an edit may mean when its name is no help. With a name, a whole repository is too much to search. */
export function candidatesOf({ context, changed }: Workspace, named: boolean): string[] {
  const paths = context.editable.length > 0 ? context.editable : Object.keys(context.files);
  if (named && paths.length > MAX_SEARCHED) return [];
  return [...new Set([...paths, ...changed.keys()])].filter((path) => !protectionOf(context, path));
}

export function baseOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
