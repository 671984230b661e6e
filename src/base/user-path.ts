import { homedir } from "node:os";
import { resolve } from "node:path";

/** A path as a user wrote it, which may start with `~`, made absolute from the folder `from`. */
export function userPath(written: string, from: string): string {
  const expanded = written.replace(/^~(?=\/|$)/, () => homedir());
  return resolve(from, expanded);
}
