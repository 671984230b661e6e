// Works out what a request meant in total, and what of that landed. Say the first reply changes a signature and a body
// and loses both, and a retry lands only the body. Each reply is judged against the files before and after it, and the
// replies are summed: what was meant holds both changes, what landed holds the body, and the signature is still owed.

import { isAbsolute } from "node:path";
import { mergeText } from "../../edit/merge.js";
import type { ReadBlock, TextFiles } from "../../edit/types.js";
import { BASE_FORMATS } from "../../schema/vocabulary.js";
import { type JudgedRound, judgeAnalysis } from "../../score/round.js";
import { sumReplies } from "../../score/sequence.js";
import { type LoggedReply, TALKS_ONLY } from "../../tools/aider/logs/logged-reply.js";
import { inItsChat, isUnfinished, type Loss, type ReplyInChat, reportedLoss } from "../losses.js";
import { readAgainstShownFiles, unreportedFailures } from "../read-logged.js";
import type { Basis } from "../repository/basis.js";
import { type FileSource, overlay, textAt } from "../repository/file-source.js";
import { gitRoot } from "../repository/git.js";
import { readInRepository } from "../repository/read-reply.js";
import { pathInside } from "../repository/working-files.js";
import { type OwnCommit, ownCommitOf, shownFiles } from "./known-files.js";
import { landedByReport } from "./landed-blocks.js";
import { earlierFiles } from "./past-commits.js";
import type { Request } from "./requests.js";
import { startFiles } from "./start-files.js";

export interface RebuiltRequest {
  /** The files before it. */
  start: Basis;
  /** Its replies that could hold edits. */
  rounds: RebuiltRound[];
  /** The files that Aider changed, as it left them. */
  landed: TextFiles;
  /** The changed files in each way that the request can be taken, the likeliest first. */
  readings: TextFiles[];
  /** The first reply with a lost edit whose meaning cannot be told. The readings then hold only the rest. */
  unreadable?: RebuiltRound;
}

export interface RebuiltRound {
  reply: LoggedReply;
  judged: JudgedRound;
  /** The files that Aider changed for it. */
  after: TextFiles;
  blocks: ReadBlock[];
  isBlocked: boolean;
  /** A commit shows just what Aider wrote for it. */
  isCertain: boolean;
  loss: Loss | undefined;
}

/** What the user knows better than the log. */
export interface Overrides {
  start?: Basis;
  chat?(reply: ReplyInChat): ReplyInChat;
}

/** `undefined` for a request in which no reply could hold an edit. */
export async function rebuildRequest(
  request: Request,
  root: string,
  overrides: Overrides = {},
): Promise<RebuiltRequest | undefined> {
  const [first, ...others] = request.filter((reply) => !TALKS_ONLY.includes(reply.format) && !isUnfinished(reply));
  if (!first) return undefined;
  const replies: Request = [first, ...others];
  const hasCommits = gitRoot(root) !== undefined;
  const commits: (OwnCommit | undefined)[] = [];
  for (const reply of hasCommits && !overrides.start ? replies : []) commits.push(await ownCommitOf(reply, root));
  const start = overrides.start ?? (await startFiles(replies, root, commits[0]));

  const rounds: RebuiltRound[] = [];
  const earlier = first.shown?.earlier ?? (hasCommits ? earlierFiles(first, root) : []);
  let files = start.source;
  for (const [at, reply] of replies.entries()) {
    if (at > 0) files = commits[at]?.before.source ?? overlay(shownFiles(reply, files), files);
    const inChat = withPathsFrom(root, inItsChat(reply));
    inChat.earlier = [...earlier, ...rounds.map(({ judged }) => judged.context.files)];
    const round = await rebuildRound(reply, overrides.chat?.(inChat) ?? inChat, files, commits[at]);
    rounds.push(round);
    files = overlay(round.after, files);
  }

  const sum = await sumReplies(rounds.map(({ judged }) => judged));
  const unreadable = rounds.find(({ isBlocked }, at) => isBlocked || at + 1 === sum.unreadable);
  return { start, rounds, landed: sumOfLanded(rounds, start.source), readings: sum.readings, unreadable };
}

/** Aider gives some of the files in the chat by their whole path. */
function withPathsFrom(root: string, reply: ReplyInChat): ReplyInChat {
  const fromRoot = (path: string): string => (isAbsolute(path) && pathInside(root, path)) || path;
  return { ...reply, editable: reply.editable.map(fromRoot), readOnly: reply.readOnly.map(fromRoot) };
}

async function rebuildRound(
  reply: LoggedReply,
  inChat: ReplyInChat,
  files: FileSource,
  commit: OwnCommit | undefined,
): Promise<RebuiltRound> {
  const { context, analysis, blocks, isBlocked } = await readInRepository(inChat, files);
  const landed = landedByReport(reply, analysis.blocks);
  const after = commit?.after ?? (landed.length > 0 ? analysis.extractOnly(landed) : {});
  const judged = judgeAnalysis(context, analysis, after);
  // Where the files before the commit had to be worked out, a difference may be that of the working out.
  const isCertain = commit !== undefined && !commit.before.tentative;
  const loss = reportedLoss(reply) ?? (isCertain ? silentLoss(reply, judged) : await unreportedLoss(reply));
  return { reply, judged, after, blocks, isBlocked, isCertain, loss };
}

/** What went wrong with a reply that Aider says it applied, going by its commit. */
function silentLoss({ wasRepaired }: LoggedReply, { context, analysis, delivery }: JudgedRound): Loss | undefined {
  if (wasRepaired) return undefined;
  const isAmbiguous = analysis.blocks.some(({ match }) => match === "ambiguous");
  if (isAmbiguous && analysis.readings.length > 1) return "ambiguous";
  // Aider takes a whole path where it lies in the project of that time. The reader cannot know that place.
  if (analysis.blocks.some(({ causes }) => causes.includes("protected-path"))) return undefined;
  // Where the meaning cannot be told, Aider may have understood it. A placeholder in the file is wrong in any case.
  if (!analysis.extracted && !analysis.blocks.some(({ placeholder }) => placeholder !== undefined)) return undefined;
  if (delivery.effect === "misapplied") return "misapplied";
  // Beside blocks that landed, code in another syntax is more often a quotation than an edit.
  const isEdit = ({ kind }: ReadBlock): boolean =>
    BASE_FORMATS[context.format] === "whole" ? kind === "whole-file" : kind === "search-replace" || kind === "hunk";
  return analysis.blocks.some((block, at) => isEdit(block) && !delivery.landed[at]) ? "misapplied" : undefined;
}

async function unreportedLoss(reply: LoggedReply): Promise<Loss | undefined> {
  if (!reply.shown || reply.inChat) return undefined;
  return unreportedFailures(reply, await readAgainstShownFiles(reply)).length > 0 ? "unmatched" : undefined;
}

/** Only the replies' own changes are summed. What a formatter did between two of them is not the request's. */
function sumOfLanded(rounds: readonly RebuiltRound[], start: FileSource): TextFiles {
  const landed: Record<string, string> = {};
  const soFar = overlay(landed, start);
  for (const round of rounds) {
    for (const [path, after] of Object.entries(round.after)) {
      const before = round.judged.context.files[path];
      const current = textAt(soFar, path);
      landed[path] = before === undefined || current === undefined ? after : mergeText(before, current, after);
    }
  }
  return landed;
}
