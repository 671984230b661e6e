import type { ReadBlock } from "../edit/types.js";
import type { Recording } from "../schema/recording.js";
import { applyChanges, treeText } from "../schema/tree.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import { readRound } from "../score/read-round.js";

/**
 * Aider tries a block that misses its own file on the other files in the chat, in an order that follows from their
 * absolute paths. That order decides the result where two of them hold the SEARCH text.
 */
export async function dependsOnFileOrder({ rounds }: Recording, { scenario, blobs }: ScoringTools): Promise<boolean> {
  for (const round of rounds) {
    if (!round.aider || round.editable.length < 2) continue;
    const before = applyChanges(scenario.files, round.before);
    const files = treeText(Object.fromEntries(round.editable.map((path) => [path, before[path] ?? null])), blobs);
    const { analysis } = await readRound(round, scenario, blobs);
    if (analysis.blocks.some((block) => hasTwoOtherHomes(block, files))) return true;
  }
  return false;
}

function hasTwoOtherHomes({ kind, search, path, causes }: ReadBlock, files: Record<string, string>): boolean {
  if (kind !== "search-replace" || search.trim() === "") return false;
  const homes = Object.keys(files).filter((name) => unindented(files[name] ?? "").includes(unindented(search)));
  // With a wrong name, `path` is the file that the block means, not the one that Aider tries first.
  const inOwnFile = path !== null && homes.includes(path) && !causes.includes("filename");
  return homes.length >= 2 && !inOwnFile;
}

function unindented(text: string): string {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return `\n${lines.map((line) => line.trimStart()).join("\n")}\n`;
}
