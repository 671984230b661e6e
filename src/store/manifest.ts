import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../base/errors.js";
import { FORMAT_VERSION, type Manifest, manifestSchema } from "../schema/run.js";
import { isPlainFile, writeAtomically } from "./files.js";

export function isRunFolder(folder: string): boolean {
  try {
    return isPlainFile(manifestPath(folder));
  } catch {
    return false;
  }
}

export function readManifest(folder: string): Manifest {
  const path = manifestPath(folder);
  let data: { formatVersion?: unknown } | null;
  try {
    data = JSON.parse(readFileSync(path, "utf8").trim());
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${messageOf(error)}`);
  }
  if (typeof data?.formatVersion === "number" && data.formatVersion > FORMAT_VERSION) {
    throw new UserError(
      `${folder} is in run format ${data.formatVersion}, and this patchbench reads up to ${FORMAT_VERSION}. Upgrade patchbench to open it.`,
    );
  }
  const parsed = manifestSchema.safeParse(data);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0];
  throw new UserError(`${path} is damaged: ${issue?.path.join(".")}: ${issue?.message}`);
}

export function writeManifest(folder: string, manifest: Manifest): void {
  writeAtomically(manifestPath(folder), `${JSON.stringify(manifest, null, 2)}\n`);
}

export function manifestPath(folder: string): string {
  return join(folder, "run.json");
}
