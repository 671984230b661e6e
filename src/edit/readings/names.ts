import { isSafePath } from "../../base/paths.js";
import type { Evidence } from "../../schema/block.js";
import { editDistance } from "../difference.js";
import type { FileName } from "../parse/edit.js";
import { THRESHOLDS } from "../thresholds.js";
import type { ReplyContext } from "../types.js";
import type { Workspace } from "./workspace.js";

/** The file that a name means. */
export interface Target {
  /** `undefined` where the name is missing, or only a stand-in such as `path/to/file.js`. */
  path: string | undefined;
  /** The repository or the chat has it, or an earlier edit made it. */
  known: boolean;
  evidence: Evidence[];
}

const STAND_IN_FOLDER = /^\/?(?:(?:full\/)?path\/to\/(?:your\/|the\/)?|your[-_/]?(?:project|repo)\/|\.\.\.\/)/i;
const STAND_IN_NAME = /^(?:(?:your|the|my|some)[-_]?)?(?:file|file[-_]?name|path)\d?\.\w+$/i;

/** `creates`: the edit could start a new file, so a name that is only like an old one is taken at its word. */
export function resolveName(name: FileName | undefined, creates: boolean, { context, changed }: Workspace): Target {
  const target = (path: string | undefined, known: boolean, note?: string): Target => ({
    path,
    known,
    evidence: note && context.format !== "raw" ? [{ cause: "filename", note }] : [],
  });
  if (!name || (name.source === "previous" && protectionOf(context, name.text)))
    return target(undefined, false, "The block names no file.");
  const given = name.text.replaceAll("\\", "/").replace(/^(?:\.\/)+/, "");
  const written = name.decorated ?? (given === name.text ? undefined : name.text);
  const decorated = written && `The name is written as "${written}".`;
  if (isKnown(context, given) || changed.has(given)) return target(given, true, decorated);
  if (given.split("/").includes("..")) return target(given, false, decorated);

  const inner = given.replace(STAND_IN_FOLDER, "");
  const all = Object.keys(context.files);
  const folder = inner.slice(0, inner.indexOf("/") + 1);
  const isNewInRealFolder =
    creates && (/^tests?\//.test(inner) || (folder !== "" && all.some((path) => path.startsWith(folder))));
  const likenesses: ((path: string) => boolean)[] = [
    (path) => path.toLowerCase() === inner.toLowerCase(),
    (path) => path.toLowerCase().endsWith(`/${inner.toLowerCase()}`),
    (path) => inner.endsWith(`/${path}`) && !isNewInRealFolder,
    (path) => (!creates || inner !== given) && baseOf(path) === baseOf(inner),
    (path) => !creates && context.editable.includes(path) && editDistance(path, inner) <= THRESHOLDS.misspeltName,
  ];
  const chat = [...new Set([...context.editable, ...changed.keys(), ...context.readOnly])];
  for (const paths of creates && context.editable.length > 0 ? [chat] : [chat, all]) {
    const [path, ...others] = likenesses.map((isLike) => paths.filter(isLike)).find(({ length }) => length > 0) ?? [];
    if (others.length > 0) return target(undefined, false, `"${name.text}" could be several files.`);
    if (path !== undefined) return target(path, true, `The block names "${name.text}" for ${path}.`);
  }
  if (STAND_IN_NAME.test(inner)) return target(undefined, false, `"${name.text}" is no file's name.`);
  return target(inner, false, inner === given ? decorated : `"${name.text}" starts with a made-up folder.`);
}

export function isKnown({ files, editable, readOnly }: ReplyContext, path: string): boolean {
  return Object.hasOwn(files, path) || editable.includes(path) || readOnly.includes(path);
}

export function protectionOf({ readOnly }: ReplyContext, path: string): Evidence | undefined {
  if (readOnly.includes(path)) return { cause: "protected-path", note: `${path} is read-only.` };
  if (isSafePath(path) && !/^(?:[A-Za-z]:|~)\//.test(path)) return undefined;
  return { cause: "protected-path", note: `${path} is outside the repository's files.` };
}

/** The files that an edit may mean when its name is no help: those in the chat, or with none there, all. */
export function candidatesOf({ context, changed }: Workspace): string[] {
  const paths = context.editable.length > 0 ? context.editable : Object.keys(context.files);
  return [...new Set([...paths, ...changed.keys()])].filter((path) => !protectionOf(context, path));
}

export function baseOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The name by which other code imports a file. */
export function stemOf(path: string): string {
  return baseOf(path).replace(/\.\w+$/, "");
}
