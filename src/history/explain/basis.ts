import type { TextFiles } from "../../edit/types.js";
import { commitFiles } from "../repository/commit-files.js";
import type { FileSource } from "../repository/file-source.js";
import { requireCommit } from "../repository/git.js";
import { workingFiles } from "../repository/working-files.js";

/** The files that a reply is read against, and where they come from. */
export interface Basis {
  kind: "working-tree" | "commit" | "llm-log";
  source: FileSource;
  /** The commit that has them, or the rest of them beside `logged`. With none, the working tree does. */
  commit?: string;
  /** Those that an LLM log shows. */
  logged?: TextFiles;
  /** They may differ from what the model saw. */
  tentative: boolean;
}

/** The commit that `--at` names, or else the files as they are now. */
export function givenBasis(root: string, revision: string | undefined, hidden: readonly string[] = []): Basis {
  if (revision === undefined) return { kind: "working-tree", source: workingFiles(root, hidden), tentative: false };
  const commit = requireCommit(root, revision);
  return { kind: "commit", source: commitFiles(root, commit), commit, tentative: false };
}
