import type { TextFiles } from "../../edit/types.js";
import { commitFiles } from "./commit-files.js";
import { type FileSource, overlay } from "./file-source.js";
import { requireCommit } from "./git.js";
import { workingFiles } from "./working-files.js";

/** The files that a reply is read against, and where they come from. */
export interface Basis {
  kind: "working-tree" | "commit" | "llm-log";
  source: FileSource;
  /** The commit that has the files, apart from those in `overlaid`. With none, the working tree does. */
  commit?: string;
  /** Those that an LLM log shows, or that were worked out from the replies. */
  overlaid: TextFiles;
  /** They may differ from what the model saw. */
  tentative: boolean;
}

/** The commit that `--at` names, or else the files as they are now. `hidden` files are left out of searches. */
export function givenBasis(root: string, revision: string | undefined, hidden: readonly string[] = []): Basis {
  if (revision !== undefined) return commitBasis(root, requireCommit(root, revision), false);
  return { kind: "working-tree", source: workingFiles(root, hidden), overlaid: {}, tentative: false };
}

export function commitBasis(root: string, commit: string, tentative: boolean): Basis {
  return { kind: "commit", source: commitFiles(root, commit), commit, overlaid: {}, tentative };
}

/** The basis with these files in front of its own. */
export function withOverlay(basis: Basis, files: TextFiles): Basis {
  return { ...basis, source: overlay(files, basis.source), overlaid: { ...basis.overlaid, ...files } };
}
