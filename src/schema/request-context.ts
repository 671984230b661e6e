import type { Role } from "./recording.js";
import type { Tree } from "./tree.js";
import type { EditFormat } from "./vocabulary.js";

/** Where a trial stands when it asks for a reply. */
export interface RequestContext {
  /** Both counted from 1. */
  try: number;
  step: number;
  /** The rounds that this step has already had in this try. */
  round: number;
  role: Role;
  format: EditFormat;
  /** The whole repository, without the documents. */
  files: Tree;
  editable: string[];
}
