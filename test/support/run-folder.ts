import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

/** All the text in a folder, with compressed files unpacked. */
export function storedText(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => {
      const bytes = readFileSync(join(entry.parentPath, entry.name));
      return (entry.name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
    })
    .join("\n");
}

/** The ids in a run's log that have an entry of this type, once for each entry. */
export function loggedIds(folder: string, type: "reply" | "recording" | "scoring"): string[] {
  const lines = readFileSync(join(folder, "trials.jsonl"), "utf8").split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line)).flatMap((entry) => (entry.type === type ? entry.id : []));
}
