import { posix } from "node:path";
import type { TextFiles } from "../../edit/types.js";
import { restoreHarness } from "../../exec/runners/harness/restore.js";
import { memoryBlobs } from "../../schema/blobs.js";
import { changesBetween, treeText, withText } from "../../schema/tree.js";
import { type FileSource, textAt } from "../repository/file-source.js";

/** The files through which a test command can reach others. */
const MAY_RUN_TESTS = /(?:^|\/)(?:package\.json|[Mm]akefile|[^/]+\.(?:sh|ini|toml|cfg))$/;

/** A reply's changes without those to the tests and to all that runs them, by the same rule as in a trial. */
export async function withOwnHarness(
  changed: TextFiles,
  source: FileSource,
  command: string,
): Promise<{ files: TextFiles; harness: string[] }> {
  const blobs = memoryBlobs();
  const named = command.split(/\s+/).map((word) => posix.normalize(word));
  const paths = [...Object.keys(changed), ...named, ...source.list().filter((path) => MAY_RUN_TESTS.test(path))];
  const texts: Record<string, string> = {};
  for (const path of paths) {
    const text = textAt(source, path);
    if (text !== undefined) texts[path] = text;
  }
  const start = withText({}, texts, blobs);
  const harness = { start, reference: {}, hiddenTests: {}, editable: [], command };
  const { files, setAside } = await restoreHarness(withText(start, changed, blobs), harness, blobs);
  return { files: treeText(changesBetween(start, files), blobs), harness: setAside.map(({ path }) => path) };
}
