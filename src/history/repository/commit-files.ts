import { LRUCache } from "lru-cache";
import { LIMITS } from "../../edit/limits.js";
import { asText, type FileSource, type Obstacle, TOO_LARGE } from "./file-source.js";
import { askGit, entriesOf } from "./git.js";

interface GitEntry {
  mode: string;
  id: string;
}

/** A history's replies name the same few commits and files in turn, and each question to git starts a process. */
const listings = new LRUCache<string, Map<string, GitEntry>>({ max: 8 });
const texts = new LRUCache<string, string>({ maxSize: 20_000_000, sizeCalculation: (text) => text.length + 1 });

/** The files of a commit, given by its id, read from git's objects. The working tree and the index play no part. */
export function commitFiles(root: string, commit: string): FileSource {
  const entries = (): Map<string, GitEntry> => commitEntries(root, commit);
  return {
    list: () => [...entries()].filter(([, entry]) => isRegularFile(entry)).map(([path]) => path),
    has: (path) => entries().has(path),
    read(path) {
      const entry = entries().get(path);
      if (entry && isRegularFile(entry)) return blobText(root, entry.id);
      const prefixes = path.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
      const isBlocked = prefixes.some((prefix) => entries().has(prefix));
      return isBlocked ? { reason: "is, or lies under, a link, a submodule or a file in that commit" } : undefined;
    },
  };
}

/** The regular files that a commit has, and that an earlier one has otherwise or not at all. */
export function changedPaths(root: string, earlier: string | undefined, commit: string): string[] {
  const before = earlier === undefined ? undefined : commitEntries(root, earlier);
  return [...commitEntries(root, commit)]
    .filter(([path, entry]) => isRegularFile(entry) && before?.get(path)?.id !== entry.id)
    .map(([path]) => path);
}

function commitEntries(root: string, commit: string): Map<string, GitEntry> {
  const key = `${commit} ${root}`;
  const known = listings.get(key);
  if (known) return known;
  const entries = new Map<string, GitEntry>();
  for (const line of entriesOf(askGit(root, "ls-tree", ["-r", "-z", commit]))) {
    const tab = line.indexOf("\t");
    const [mode = "", , id = ""] = line.slice(0, tab).split(" ");
    entries.set(line.slice(tab + 1), { mode, id });
  }
  listings.set(key, entries);
  return entries;
}

function isRegularFile({ mode }: GitEntry): boolean {
  return mode.startsWith("100");
}

function blobText(root: string, id: string): string | Obstacle {
  const known = texts.get(id);
  if (known !== undefined) return known;
  const bytes = askGit(root, "cat-file", ["blob", id]);
  if (!bytes) return { reason: "is missing from git's objects" };
  const text = bytes.length > LIMITS.fileCharacters ? TOO_LARGE : asText(bytes);
  if (typeof text === "string") texts.set(id, text);
  return text;
}
