import { existsSync, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { UserError } from "../base/errors.js";
import { decodeText } from "../base/text.js";
import type { Blobs } from "../schema/blobs.js";
import { type Tree, treeSchema } from "../schema/tree.js";
import { isPrivateFile, MOST_BYTES, MOST_FILES } from "./read-folder.js";
import { shownPath } from "./user-text.js";

/**
 * Reads a repository that is kept as a JSON list of paths and SHA-256 sums. The contents are in the suite's `blobs/`,
 * so that scenarios from many commits of one project hold each version of a file once.
 */
export function readFileList(file: string, suiteFolder: string, blobs: Blobs): Tree {
  const entries = Object.entries(parse(file)).filter(([path]) => !isPrivateFile(path));
  let bytes = 0;
  for (const [path, { blob }] of entries) {
    const stored = blobFile(suiteFolder, blob);
    const stats = lstatSync(stored, { throwIfNoEntry: false });
    bytes += stats?.size ?? 0;
    if (entries.length > MOST_FILES || bytes > MOST_BYTES) {
      throw new UserError(`${shownPath(file)} lists more than ${MOST_FILES} files or 200 MiB.`);
    }
    if (stats?.isFile() && blobs.put(readFileSync(stored)) === blob) continue;
    throw new UserError(
      `${shownPath(stored)}, which holds ${path}, ${stats ? "has been changed" : "is missing"}. Copy a scenario together with its suite's blobs/ folder.`,
    );
  }
  return Object.fromEntries(entries);
}

export function writeFileList(file: string, suiteFolder: string, tree: Tree, blobs: Blobs): void {
  const attributes = join(suiteFolder, "blobs", ".gitattributes");
  mkdirSync(dirname(attributes), { recursive: true });
  // If the suite is committed, git must not convert the line ends of what is named by its bytes.
  if (!existsSync(attributes)) writeFileAtomic.sync(attributes, "* -text\n");
  for (const { blob } of Object.values(tree)) {
    const stored = blobFile(suiteFolder, blob);
    if (!existsSync(stored)) writeFileAtomic.sync(stored, blobs.get(blob), { fsync: false });
  }
  const lines = Object.entries(tree).map(([path, entry]) => `  ${JSON.stringify(path)}: ${JSON.stringify(entry)}`);
  writeFileAtomic.sync(file, `{\n${lines.join(",\n")}\n}\n`);
}

function parse(file: string): Tree {
  const text = decodeText(readFileSync(file));
  try {
    return treeSchema.parse(JSON.parse(text));
  } catch {
    throw new UserError(`${shownPath(file)} is not a list of files, as \`scenarios new --from-history\` writes one.`);
  }
}

function blobFile(suiteFolder: string, blob: string): string {
  return join(suiteFolder, "blobs", blob);
}
