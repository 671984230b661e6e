import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { UserError } from "../base/errors.js";
import { decodeText } from "../base/text.js";

const LARGEST_FILE = 1024 * 1024;

/** A settings file or a document, however it was saved: the result has LF line ends and no BOM. */
export function readUserText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UserError(`${shownPath(path)} ${stats ? "is not a file" : "does not exist"}.`);
  if (stats.size > LARGEST_FILE)
    throw new UserError(`${shownPath(path)} is larger than 1 MiB, the limit for settings and documents.`);
  const bytes = readFileSync(path);
  const text = decodeText(bytes).replace(/\r+\n|\r/g, "\n");
  // In valid UTF-8, a replacement character is one that the author wrote.
  const marks = isUtf8(bytes) ? ["\0"] : ["\0", "\ufffd"];
  const garbled = text.split("\n").findIndex((line) => marks.some((mark) => line.includes(mark)));
  if (garbled !== -1) {
    throw new UserError(`${shownPath(path)}:${garbled + 1}: this is not UTF-8 text. Save the file as UTF-8.`);
  }
  return text.replace(/^\ufeff+/, "");
}

/** From the working folder where it lies inside that. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith("..") || isAbsolute(near) ? path : near || ".";
}
