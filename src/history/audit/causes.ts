import type { Cause, RoundCause } from "../../schema/vocabulary.js";
import { REPORT } from "../../tools/aider/logs/failure.js";
import type { FailedBlock, LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import { textKey } from "../compare-text.js";
import { inItsChat, type Loss } from "../losses.js";
import { type BlockSummary, blocksOf, summarizeBlocks } from "../read-logged.js";
import { textFiles } from "../repository/file-source.js";
import { earlierFiles, pastCommits } from "../request/past-commits.js";

/** Why one block failed. With no causes, that is unknown. */
export interface BlockFailure {
  path: string;
  causes: Cause[];
  /** What shows the cause. `report` is Aider's own word for it. */
  basis: "llm-log" | "commit" | "excerpt" | "report" | "none";
  tentative: boolean;
  /** Aider reported no failure. */
  silent?: boolean;
  /** Where an ambiguous block matches, counted from 1. */
  matchLines?: number[];
}

/** A damaged count must not fill the memory. */
const MOST_UNLISTED = 1000;

/**
 * A cause for each block that Aider reported, from the best evidence there is: the files in an LLM log (`logged`),
 * then the commits that the history names, then Aider's excerpt of the file.
 */
export async function findCauses(reply: LoggedReply, logged?: BlockSummary[], root?: string): Promise<BlockFailure[]> {
  const { blocks = [], count = 0, malformed = "" } = reply.failure ?? {};
  if (REPORT.noFileName.test(malformed)) return [{ path: "", causes: ["filename"], basis: "report", tentative: false }];
  const found = blocks.map((block) => logged && failureAmong(logged, block, "llm-log", false));
  if (root && found.includes(undefined)) await addFromCommits(found, reply, root);
  const failures: BlockFailure[] = [];
  for (const [at, block] of blocks.entries()) {
    failures.push(doubtSpacing(found[at] ?? (await fromExcerpt(block, reply)), reply));
  }
  const unlisted = Array.from({ length: Math.min(count - blocks.length, MOST_UNLISTED) }, () => unknownCause(""));
  return [...failures, ...unlisted];
}

/** Why Aider dropped a reply as a whole, where the log says. */
export function replyCauseOf({ failure }: LoggedReply, loss: Loss | undefined): RoundCause | undefined {
  if (loss === "file-mention" || loss === "cut-off") return loss;
  if (failure?.malformed === undefined) return undefined;
  return /filename/i.test(failure.malformed) ? "filename" : "markers";
}

/** Fills the places in `found` that have no cause yet. It has one for each block that Aider reported. */
async function addFromCommits(found: (BlockFailure | undefined)[], reply: LoggedReply, root: string): Promise<void> {
  const earlier = earlierFiles(reply, root);
  for (const { source, tentative } of pastCommits(reply, root)) {
    const read = await summarizeBlocks({ ...inItsChat(reply), files: textFiles(source), earlier });
    for (const [at, block] of reply.failure?.blocks.entries() ?? []) {
      const failure = failureAmong(read, block, "commit", tentative);
      // A file that git does not track is in no commit, and was there all the same.
      if (source.has(block.path) || failure?.causes.includes("filename")) found[at] ??= failure;
    }
    if (!found.includes(undefined)) return;
  }
}

function failureAmong(
  blocks: readonly BlockSummary[],
  { path, search, hint }: FailedBlock,
  basis: BlockFailure["basis"],
  tentative: boolean,
): BlockFailure | undefined {
  if (hint === "several-matches") return { path, causes: ["ambiguous"], basis, tentative: false };
  const key = textKey(search);
  const faulty = blocks.filter(({ causes }) => causes.length > 0);
  const block =
    faulty.findLast((each) => each.searchKey === key && each.path === path) ??
    faulty.findLast((each) => each.searchKey === key) ??
    // Aider ends SEARCH at the first line that looks like a divider, so its echo is of other text.
    faulty.find((each) => each.path === path && each.causes.includes("marker-in-content"));
  return block && { path, causes: block.causes, basis, tentative };
}

async function fromExcerpt(failed: FailedBlock, reply: LoggedReply): Promise<BlockFailure> {
  const { path, excerpt, hint } = failed;
  if (hint === "several-matches") return { path, causes: ["ambiguous"], basis: "excerpt", tentative: false };
  const seen = excerpt === undefined ? [] : await causesInExcerpt(await asWritten(failed, reply), excerpt);
  const isAlreadyThere = hint === "replace-is-there" && seen.every((cause) => cause === "not-in-file");
  const causes: Cause[] = isAlreadyThere ? ["already-applied"] : seen;
  return causes.length > 0 ? { path, causes, basis: "excerpt", tentative: true } : unknownCause(path);
}

async function causesInExcerpt({ path, search, replace = "" }: FailedBlock, excerpt: string): Promise<Cause[]> {
  const [block] = await blocksOf({
    reply: `${path}\n\`\`\`\n<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n\`\`\`\n`,
    files: { [path]: excerpt },
    editable: [path],
    readOnly: [],
    cutOff: false,
    format: "diff",
  });
  return block?.match === "none" ? block.causes : [];
}

/** A Markdown formatter spoils Aider's echo of a block, which has no fence. The reply's own copy is in one. */
async function asWritten(failed: FailedBlock, reply: LoggedReply): Promise<FailedBlock> {
  if (!reply.inChat?.isReformatted) return failed;
  const blocks = await blocksOf({ ...inItsChat(reply), files: {} });
  const written = blocks.find(({ search }) => textKey(search) === textKey(failed.search));
  return written ? { ...failed, search: written.search, replace: written.replace } : failed;
}

/** The editor that stripped the history may be the cause of a difference in trailing spaces. */
function doubtSpacing(failure: BlockFailure, { inChat }: LoggedReply): BlockFailure {
  const inDoubt = inChat?.isReformatted && failure.basis === "commit" && failure.causes.includes("trailing-space");
  return inDoubt ? { ...failure, tentative: true } : failure;
}

function unknownCause(path: string): BlockFailure {
  return { path, causes: [], basis: "none", tentative: false };
}
