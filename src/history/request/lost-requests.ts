import type { LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import type { Log } from "../../tools/aider/logs/open.js";
import { textKey } from "../compare-text.js";
import type { FoundLogs } from "../find-logs.js";
import { countBlocks, isUnfinished, reportedLoss } from "../losses.js";
import { type Overrides, type RebuiltRequest, type RebuiltRound, rebuildRequest } from "./rebuild.js";
import { lostChanges } from "./remaining-changes.js";
import { type Request, requestsIn } from "./requests.js";

/** A request in which an edit was lost. A retry may have made up for it. */
export interface LostRequest extends RebuiltRequest {
  history: string;
  /** The last reply that lost an edit. */
  lastLoss: RebuiltRound;
}

/** A request that may have lost an edit, before any file is looked at. */
interface Candidate {
  log: Log;
  request: Request;
  isReported: boolean;
  /** For each reply, how many before it in its chat had the same text. */
  repeats: number[];
}

/** How far back it looks, in requests with a reported loss, and in others that only the files can judge. */
const MOST_KEPT = 200;

/** The requests in the logs that lost an edit, the latest first. Each is worked out when it is asked for. */
export async function* lostRequests(
  found: FoundLogs,
  root: string,
  overrides?: Overrides,
): AsyncGenerator<LostRequest> {
  const chats = found.logs.filter(({ kind }) => kind === "chat");
  const llmLogs = [...found.logs, ...found.fileLogs].filter(({ kind }) => kind === "llm");
  const candidates: Candidate[] = [];
  for (const log of chats.length > 0 ? chats : found.logs) candidates.push(...(await candidatesIn(log)));
  // The clock may have been set back, so only requests of different logs are put in order by it.
  if (found.logs.length > 1)
    candidates.sort((a, b) => (a.request[0].time ?? "").localeCompare(b.request[0].time ?? ""));

  for (const candidate of candidates.reverse()) {
    if (candidate.isReported && candidate.log.kind === "chat") addShownFiles(candidate, llmLogs);
    const rebuilt = await rebuildRequest(candidate.request, root, overrides);
    const lastLoss = rebuilt?.rounds.findLast(({ loss }) => loss !== undefined);
    if (rebuilt && lastLoss) yield { ...rebuilt, history: candidate.log.path, lastLoss };
  }
}

/** The latest requests that ended with an edit still lost, the latest first. */
export async function failedRequests(
  found: FoundLogs,
  root: string,
  most: number,
  overrides?: Overrides,
): Promise<LostRequest[]> {
  const failed: LostRequest[] = [];
  for await (const request of lostRequests(found, root, overrides)) {
    if (staysLost(request)) failed.push(request);
    if (failed.length === most) break;
  }
  return failed;
}

/** Whether something that a request meant never landed, not even by a retry. */
export function staysLost(request: RebuiltRequest): boolean {
  const { unreadable, readings } = request;
  return unreadable !== undefined || readings.some((reading) => lostChanges(request, reading).length > 0);
}

async function candidatesIn(log: Log): Promise<Candidate[]> {
  const reported: Candidate[] = [];
  const others: Candidate[] = [];
  let seen = { time: "", texts: new Map<string, number>() };
  for await (const request of requestsIn(log)) {
    const { time = "" } = request[0];
    if (time !== seen.time) seen = { time, texts: new Map() };
    const repeats = request.map(({ text }) => countUp(seen.texts, textKey(text)));
    const isReported = request.some((reply) => reportedLoss(reply) !== undefined && !isUnfinished(reply));
    if (!isReported && !request.some(mayHideLoss)) continue;
    const kept = isReported ? reported : others;
    kept.push({ log, request, isReported, repeats });
    if (kept.length > MOST_KEPT) kept.shift();
  }
  return [...reported, ...others].sort((a, b) => a.request[0].line - b.request[0].line);
}

function mayHideLoss(reply: LoggedReply): boolean {
  return reply.inChat ? reply.inChat.commits.own !== undefined : countBlocks(reply) > 0;
}

/** Gives each reply the files that an LLM log shows for it, and that log's text, which has its spacing and no seams. */
function addShownFiles({ request, repeats }: Candidate, llmLogs: readonly Log[]): void {
  const chatStart = request[0].time ?? "";
  const keys = request.map(({ text }) => textKey(text));
  for (const log of llmLogs) {
    const seen = new Map<string, number>();
    for (const { time = "", text, shown, editable, readOnly } of log.replies()) {
      const key = textKey(text);
      if (time < chatStart || !keys.includes(key)) continue;
      const repeat = countUp(seen, key);
      const same = request.find((_, at) => keys[at] === key && repeats[at] === repeat);
      if (same) Object.assign(same, { text, shown, editable, readOnly });
    }
  }
}

/** Counts one more of a key, and returns how many there were before. */
function countUp(counts: Map<string, number>, key: string): number {
  const before = counts.get(key) ?? 0;
  counts.set(key, before + 1);
  return before;
}
