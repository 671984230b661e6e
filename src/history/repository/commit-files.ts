import { LIMITS } from "../../edit/limits.js";
import { asText, type FileSource, type Obstacle, TOO_LARGE } from "./file-source.js";
import { askGit, entriesOf } from "./git.js";

export interface GitEntry {
  mode: string;
  id: string;
}

export const GIT_MODES = { executable: "100755", link: "120000", submodule: "160000" } as const;

/** The files of a commit, read from git's objects. The working tree and the index play no part. */
export function commitFiles(root: string, commit: string): FileSource {
  let listed: Map<string, GitEntry> | undefined;
  const entries = () => {
    listed ??= commitEntries(root, commit);
    return listed;
  };
  const isFile = (path: string): boolean => entries().get(path)?.mode.startsWith("100") ?? false;
  const texts = new Map<string, string | Obstacle>();
  return {
    list: () => [...entries().keys()].filter(isFile),
    has: (path) => entries().has(path),
    read(path) {
      const entry = entries().get(path);
      if (entry && isFile(path)) {
        if (!texts.has(path)) texts.set(path, blobText(root, entry.id));
        return texts.get(path);
      }
      const prefixes = path.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
      const blocked = prefixes.some((prefix) => entries().has(prefix));
      return blocked ? { reason: "is, or lies under, a link, a submodule or a file in that commit" } : undefined;
    },
  };
}

export function commitEntries(root: string, commit: string): Map<string, GitEntry> {
  return new Map(
    entriesOf(askGit(root, "ls-tree", ["-r", "-z", commit])).map((line) => {
      const tab = line.indexOf("\t");
      const [mode = "", , id = ""] = line.slice(0, tab).split(" ");
      return [line.slice(tab + 1), { mode, id }];
    }),
  );
}

function blobText(root: string, id: string): string | Obstacle {
  const bytes = askGit(root, "cat-file", ["blob", id]);
  if (!bytes) return { reason: "is missing from git's objects" };
  return bytes.length > LIMITS.fileCharacters ? TOO_LARGE : asText(bytes);
}
