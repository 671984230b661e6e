import type { Edit } from "../parse/edit.js";
import { findEdits } from "../parse/edits.js";

/** @deprecated Use `findEdits`. */
export function scanReply(text: string, _format: string, isKnown: (path: string) => boolean): Edit[] {
  return findEdits(text, isKnown);
}
