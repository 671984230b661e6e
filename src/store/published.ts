import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import { decodeText } from "../base/text.js";

/** Stands beside the runs, with one name on each line. A copy of a published run is then an ordinary run. */
const LIST = "published.txt";

export function isPublished(folder: string): boolean {
  if (!existsSync(folder)) return false;
  const real = realpathSync(folder);
  const list = join(dirname(real), LIST);
  if (!existsSync(list)) return false;
  const names = decodeText(readFileSync(list)).split(/[\r\n]+/);
  return names.some((name) => name.trim() === basename(real));
}

/** Whatever writes into a run's folder asks this first. */
export function refusePublished(folder: string): void {
  if (!isPublished(folder)) return;
  throw new UserError(
    `${basename(folder)} is a published run, as ${LIST} beside it says, and is never written to. Copy its folder, and name the copy.`,
  );
}
