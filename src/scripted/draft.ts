import type { EditFormat } from "../record/vocabulary.js";
import type { Change } from "./change.js";
import type { Fence } from "./fence.js";
import { hunksOf, type Line } from "./hunks.js";
import type { Random } from "./random.js";

/** One edit of a reply. A listing of a whole file has added lines only. */
export interface Piece {
  change: Change;
  format: EditFormat;
  /** The line that names the file; `null` leaves it out. */
  name: string | null;
  fence: Fence;
  lines: Line[];
}

/** A reply before it is written out. */
export interface Draft {
  opening: string;
  pieces: Piece[];
}

const OPENINGS = [
  "Here are the changes that the task asks for.",
  "I followed the specification. These are the edits:",
  "The following changes implement the requested behaviour.",
  "This should do it:",
];

export function draftOf(changes: Change[], format: EditFormat, fence: Fence, random: Random): Draft {
  const context = 1 + random.below(3);
  const pieces = changes.flatMap((change) => {
    const whole = format === "whole" || format === "raw" || change.before.length === 0;
    const hunks = whole ? [change.after.map((text): Line => ({ mark: "+", text }))] : hunksOf(change, context);
    return hunks.map((lines) => ({ change, format, name: change.path, fence, lines }));
  });
  return { opening: random.pick(OPENINGS), pieces };
}
