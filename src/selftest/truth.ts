import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import type { Verdict } from "../schema/vocabulary.js";
import { landed, type Reading } from "./meaning.js";
import type { Sent } from "./script.js";

/** A reply, and the whole repository as it was on disk afterwards. */
export interface Played extends Sent {
  after: Tree;
}

export interface Facts {
  blobs: Blobs;
  /** Whether the code was put in place by patchbench, which is free to choose where a new definition goes. */
  raw: boolean;
  passes(files: Tree): Promise<boolean>;
}

/**
 * The verdicts that are true of these rounds, from what was meant and what is on disk. Nothing here reads a reply.
 * There are two where the files differ from those meant only in the whitespace around lines, or in a comment that
 * names the file: that may count as landed or as lost.
 */
export async function trueVerdicts(rounds: readonly Played[], facts: Facts): Promise<Verdict[]> {
  const ordered: Reading = (lines) => (facts.raw ? lines.toSorted() : lines);
  const trimmed: Reading = (lines, path) => {
    const code = lines.filter((line) => line !== `# ${path}` && line !== `// ${path}`);
    return ordered(
      code.map((line) => line.trim()),
      path,
    );
  };
  return [...new Set([await verdictBy(ordered, rounds, facts), await verdictBy(trimmed, rounds, facts)])];
}

async function verdictBy(reading: Reading, rounds: readonly Played[], { blobs, passes }: Facts): Promise<Verdict> {
  const last = rounds.at(-1);
  if (!last) return "error";
  if (await passes(last.after)) return "pass";
  for (const { meant, finish, after } of rounds) {
    if (!meant || finish !== "stop" || !(await passes(meant))) continue;
    if (!landed(after, meant, reading, blobs) || !(await passes(after))) return "format";
  }
  if (last.finish !== "stop") return "truncated";
  const meant = rounds.findLast((round) => round.meant)?.meant;
  if (!meant) return "no-edit";
  return landed(last.after, meant, reading, blobs) ? "logic" : "both";
}
