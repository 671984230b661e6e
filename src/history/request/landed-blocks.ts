import type { ReadBlock, TextFiles } from "../../edit/types.js";
import type { LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import { textKey } from "../compare-text.js";
import { inItsChat } from "../losses.js";
import { blocksOf } from "../read-logged.js";
import { type FileSource, overlay, textAt, textFiles } from "../repository/file-source.js";

/** The indexes of the blocks that Aider says it wrote. This stands in where no commit or log shows the files. */
export function landedByReport(reply: LoggedReply, blocks: readonly ReadBlock[]): number[] {
  const { outcome, failure, shown, declined } = reply;
  // An LLM log reports only failures, and none for the last reply of a turn.
  const isUnreported = outcome === "none" && shown !== undefined && !reply.inChat;
  if (outcome !== "applied" && !failure?.othersApplied && !isUnreported) return [];
  const failed = new Set(failure?.blocks.map(({ search }) => textKey(search)));
  const isEchoFound = blocks.filter(({ search }) => failed.has(textKey(search))).length === (failure?.count ?? 0);
  return blocks.flatMap(({ path, search, match }, at) => {
    if (path !== null && declined.includes(path)) return [];
    const hasFailed = isEchoFound && !isUnreported ? failed.has(textKey(search)) : match === "none";
    return hasFailed ? [] : [at];
  });
}

/**
 * The files before some replies, worked out from the files after them: each block that landed is put back, the last
 * first. A block whose REPLACE text is no longer there, or is there twice, is left as it is. So is a whole file.
 */
export async function rewind(replies: readonly LoggedReply[], after: FileSource): Promise<TextFiles> {
  const files: Record<string, string> = {};
  const source = overlay(files, after);
  for (const reply of replies.toReversed()) {
    const blocks = await blocksOf({ ...inItsChat(reply), files: textFiles(source) });
    for (const at of landedByReport(reply, blocks).reverse()) {
      const block = blocks[at];
      if (!block?.path || block.kind === "whole-file") continue;
      const text = putBack(textAt(source, block.path) ?? "", block);
      if (text !== undefined) files[block.path] = text;
    }
  }
  return files;
}

function putBack(text: string, { search, replace }: ReadBlock): string | undefined {
  const withLineEnds = (lines: string): string => (text.includes("\r\n") ? lines.replace(/\r?\n/g, "\r\n") : lines);
  const written = withLineEnds(replace);
  const at = text.indexOf(written);
  if (written === "" || at === -1 || text.includes(written, at + 1)) return undefined;
  return text.slice(0, at) + withLineEnds(search) + text.slice(at + written.length);
}
