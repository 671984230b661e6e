import { posix } from "node:path";
import { type Blobs, blobText } from "../../../schema/blobs.js";
import type { Tree } from "../../../schema/tree.js";

/** The languages in which a file uses another only by naming it. */
export const NAMES_ITS_IMPORTS = /\.(py|[cm]?[jt]sx?)$/;

const IMPORT_LINE = /^.*\b(import|from|require|include|mod)\b.*$/gm;
const PACKAGE_FILE = /^(__init__|index|mod)$/;

/** Those of the candidates that these files import, directly or through one another. Judged by their names. */
export function importedAmong(candidates: string[], importers: string[], files: Tree, blobs: Blobs): Set<string> {
  const imported = new Set<string>();
  const pending = candidates.length > 0 ? [...importers] : [];
  for (const importer of pending) {
    const entry = files[importer];
    const lines = (entry && blobText(blobs, entry.blob).match(IMPORT_LINE)) ?? [];
    const words = new Set(lines.flatMap(namesIn));
    const found = candidates.filter((path) => !imported.has(path) && words.has(moduleName(path)));
    for (const path of found) imported.add(path);
    pending.push(...found);
  }
  return imported;
}

/** `./lib/a.test.js` gives `lib`, `a.test` and more; `from tests.data import x` gives `tests`, `data` and more. */
export function namesIn(line: string): string[] {
  const words = line.split(/[^\w.-]+/);
  return words.flatMap((word) => [word, word.replace(/\.\w+$/, ""), ...word.split(".")]);
}

export function moduleName(path: string): string {
  const { name, dir } = posix.parse(path);
  return PACKAGE_FILE.test(name) ? posix.basename(dir) : name;
}
