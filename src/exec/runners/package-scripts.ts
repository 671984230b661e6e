import { decodeText } from "../../base/text.js";
import type { Blobs } from "../../schema/blobs.js";
import type { Tree } from "../../schema/tree.js";

/** The scripts of a package.json, by name. One that is missing or cannot be read has none. */
export function packageScripts(files: Tree, path: string, blobs: Blobs): Map<string, string> {
  const entry = files[path];
  try {
    const scripts: unknown = entry && JSON.parse(decodeText(blobs.get(entry.blob))).scripts;
    return new Map(Object.entries(scripts ?? {}).map(([name, script]) => [name, String(script)]));
  } catch {
    return new Map();
  }
}
