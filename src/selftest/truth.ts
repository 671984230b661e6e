import type { Blobs } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import type { Verdict } from "../schema/vocabulary.js";
import { shownLines } from "../scripted/change.js";
import { definitionsOf } from "../scripted/definitions.js";
import { landed, type Normalize, textOf } from "./meaning.js";
import type { Sent } from "./script.js";

/** A reply, and the whole repository as it was on disk afterwards. */
export interface Played extends Sent {
  after: Tree;
}

export interface Facts {
  blobs: Blobs;
  /** Whether patchbench put the code in place. It chooses where a new definition goes, and keeps those left out. */
  raw: boolean;
  /** The reply was to be a file's text, with nothing around it. */
  asksForBareFile?: boolean;
  start: Tree;
  passes(files: Tree): Promise<boolean>;
}

/**
 * The verdicts that are true of these rounds, from what was meant and what is on disk. Nothing here reads a reply.
 * There are two where the files differ from those meant only in the whitespace around lines, or in a comment that
 * names the file, or in blank lines where an edit was about those alone: that may count as landed or as lost.
 */
export async function trueVerdicts(rounds: readonly Played[], facts: Facts): Promise<Verdict[]> {
  const meant = rounds.findLast((round) => round.meant)?.meant ?? {};
  const ordered: Normalize = (lines, path) => {
    if (!facts.raw) return lines;
    const [old = [], fresh = []] = [facts.start, meant].map((files) => shownLines(textOf(files, path, facts.blobs)));
    const remaining = definitionsOf(fresh).map(({ name }) => name);
    const leftOut = definitionsOf(old).flatMap((definition) =>
      remaining.includes(definition.name) ? [] : definition.lines,
    );
    return lines.filter((line) => !leftOut.includes(line)).toSorted();
  };
  const trimmed: Normalize = (lines, path) => {
    const code = lines.filter((line) => line !== `# ${path}` && line !== `// ${path}`);
    return ordered(
      code.map((line) => line.trim()),
      path,
    );
  };
  const verdicts = new Set([await verdictBy(ordered, rounds, facts), await verdictBy(trimmed, rounds, facts)]);
  const linesIn = (files: Tree, path: string): string => shownLines(textOf(files, path, facts.blobs)).join("\n");
  const differs = (path: string): boolean => linesIn(rounds.at(-1)?.after ?? {}, path) !== linesIn(meant, path);
  const mayLackBlankLines = rounds.some((round) => round.editsBlankLines) && Object.keys(meant).some(differs);
  if (verdicts.has("logic") && mayLackBlankLines) verdicts.add("both");
  return [...verdicts];
}

async function verdictBy(
  reading: Normalize,
  rounds: readonly Played[],
  { blobs, passes, raw, asksForBareFile }: Facts,
): Promise<Verdict> {
  const last = rounds.at(-1);
  if (!last) return "error";
  if (await passes(last.after)) return "pass";
  // No tool can lose a raw reply, so its right code must pass, by whichever reading. Only a bare file has a format.
  if (raw && !asksForBareFile && last.meant && last.finish === "stop" && (await passes(last.meant))) return "pass";
  for (const { meant, finish, after } of rounds) {
    if (!meant || finish !== "stop" || !(await passes(meant))) continue;
    if (!landed(after, meant, reading, blobs) || !(await passes(after))) return "format";
  }
  if (last.finish !== "stop") return "truncated";
  const meant = rounds.findLast((round) => round.meant)?.meant;
  if (!meant) return "no-edit";
  return landed(last.after, meant, reading, blobs) ? "logic" : "both";
}
