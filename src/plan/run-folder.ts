import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { findRun, RESULTS } from "../store/find.js";
import { isRunFolder } from "../store/manifest.js";
import type { RunRequest } from "./request.js";

/** The run that the request resumes. One that was killed before it wrote anything starts anew, from the same command. */
export function resumedFolder({ out, resume, model }: RunRequest): string | undefined {
  if (!resume) return undefined;
  const neverStarted = out !== undefined && !isRunFolder(out) && !isRunFolder(join(RESULTS, out));
  return neverStarted && model !== undefined ? undefined : findRun(out);
}

/** The absolute path for a new run. */
export function unusedFolder(out: string): string {
  if (isRunFolder(out)) {
    throw new UserError(
      `${out} already holds a run, and a run is never overwritten. Add --resume, or choose another --out.`,
    );
  }
  const taken = ["run.json", "trials.jsonl", "report.html"].find((name) => existsSync(join(out, name)));
  if (taken) throw new UserError(`${out} already has a ${taken}. Choose another --out.`);
  return resolve(out);
}
