import { TooLargeError } from "../edit/limits.js";
import { readReply } from "../edit/read.js";
import type { ReadBlock, ReplyContext } from "../edit/types.js";
import { BASE_FORMATS, type Cause, type Match } from "../schema/vocabulary.js";
import type { LoggedReply } from "../tools/aider/logs/logged-reply.js";
import { editFormatNamed } from "../tools/aider/logs/wording.js";
import { textKey } from "./compare-text.js";
import { inItsChat } from "./losses.js";

/** A block, read against the files. It holds none of their text, so that those of a long log can all be kept. */
export interface BlockSummary {
  searchKey: string;
  path: string | null;
  match: Match | null;
  causes: Cause[];
}

/** Aider's own matching gets past none of these. */
const ALWAYS_FAILS: readonly Cause[] = [
  "not-in-file",
  "near-miss",
  "unicode",
  "skipped-lines",
  "already-applied",
  "stale",
];

/** The blocks of a reply in an LLM log, against the files in its request. */
export async function readAgainstShownFiles(reply: LoggedReply): Promise<BlockSummary[]> {
  const { files = {}, earlier } = reply.shown ?? {};
  const blocks = await summarizeBlocks({ ...inItsChat(reply), files, earlier });
  return blocks.filter(({ path }) => path !== null && Object.hasOwn(files, path));
}

/** An LLM log lacks the last report of a turn. That failure shows only in a SEARCH that cannot have matched. */
export function unreportedFailures({ format, outcome }: LoggedReply, blocks: readonly BlockSummary[]): BlockSummary[] {
  const syntax = BASE_FORMATS[editFormatNamed(format) ?? "raw"];
  const hasSearchBlocks = syntax === "diff" || syntax === "diff-fenced";
  if (outcome !== "none" || !hasSearchBlocks) return [];
  return blocks.filter(({ match, causes }) => match === "none" && causes.some((cause) => ALWAYS_FAILS.includes(cause)));
}

export async function summarizeBlocks(context: ReplyContext): Promise<BlockSummary[]> {
  return (await blocksOf(context)).map(({ search, path, match, causes }) => ({
    searchKey: textKey(search),
    // A slice of a string would keep all of it in memory.
    path: structuredClone(path),
    match,
    causes,
  }));
}

/** A reply's blocks. One that is past the size limits has none. */
export async function blocksOf(context: ReplyContext): Promise<ReadBlock[]> {
  try {
    return (await readReply(context)).blocks;
  } catch (error) {
    if (error instanceof TooLargeError) return [];
    throw error;
  }
}
