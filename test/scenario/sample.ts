import { join } from "node:path";
import { folderWith } from "../support/folders.js";

export const YAML = "repo: ./repo\ntask: Make it two.\nedit: [value.txt]\ntest:\n  command: sh check.sh\n";

/** A scenario that runs in a few milliseconds. `null` takes a file out, and `../` puts one in the suite. */
export function sample(changes: Record<string, string | Uint8Array | null> = {}, name = "one") {
  const files = {
    "scenario.yaml": YAML,
    "spec.md": "# Two\n\nThe value is two.\n",
    "repo/value.txt": "1\n",
    "reference/value.txt": "2\n",
    "tests/check.sh": 'grep -q 2 value.txt && echo "ok - is two" || echo "not ok - is two"\n',
    ...changes,
  };
  const placed = Object.entries(files).flatMap(([path, content]) =>
    content === null ? [] : [[join("suite", name, path), content]],
  );
  return { suite: "suite", name, folder: join(folderWith(Object.fromEntries(placed)), "suite", name) };
}
