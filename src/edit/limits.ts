import { UserError } from "../base/errors.js";

export const LIMITS = {
  replyCharacters: 2_000_000,
  /** A block that is sent again word for word counts once. */
  blocks: 500,
  /** These two hold only for the files that a reply edits. */
  fileCharacters: 10_000_000,
  fileLines: 200_000,
  /** The lines of each block's file, summed over the blocks. */
  searchedLines: 5_000_000,
} as const;

export class TooLargeError extends UserError {}

export function checkSize(subject: string, size: number, unit: string, limit: number): void {
  if (size <= limit) return;
  const [found, most] = [size, limit].map((count) => count.toLocaleString("en-US"));
  throw new TooLargeError(`${subject} is too large to analyse: it has ${found} ${unit}, and the limit is ${most}.`);
}
