import type { Gap, LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import type { Log } from "../../tools/aider/logs/open.js";
import { textKey } from "../compare-text.js";
import { countBlocks, type Loss, reportedLoss } from "../losses.js";
import { type BlockSummary, readAgainstShownFiles, unreportedFailures } from "../read-logged.js";
import { type Request, requestsIn } from "../request/requests.js";
import { type BlockFailure, findCauses, replyCauseOf } from "./causes.js";
import { junkFiles } from "./junk-files.js";
import { type GroupRemedy, remediesFor } from "./remedies.js";
import { addSilentLosses } from "./silent-losses.js";
import { type AuditedReply, addTo, emptyTally, type Tally } from "./tally.js";

export interface Audit extends Tally {
  histories: number;
  groups: (Tally & { model: string; format: string })[];
  /** The last replies whose edits were lost, in the order of the logs. */
  latest: (Place & { time?: string; model: string; loss: Loss; blocks: BlockFailure[] })[];
  /** The last replies of the last requests that were left half applied. */
  halfApplied: Place[];
  junkFiles: (Place & { path: string })[];
  /** The parts of the logs that could not be read. With any, the counts may be too low. */
  gaps: (Place & Gap)[];
  remedies: GroupRemedy[];
}

export interface Place {
  history: string;
  line: number;
}

export interface AuditInput {
  logs: readonly Log[];
  /** LLM logs that only supply the files for the replies in `logs`. */
  fileLogs?: readonly Log[];
  /** The repository that has the commits which a history names. */
  rootOf?(log: Log): string | undefined;
}

/** A reply in an LLM log, which a chat history may hold too. */
interface LlmReply {
  log: Log;
  audited: AuditedReply;
  blocks: BlockSummary[];
  isInChatHistory: boolean;
}

/** The lists of lost replies and of half-applied requests keep this many of the latest. */
const MOST_LISTED = 100;

/** Counts the replies and failed edits in Aider's logs. A reply that is in both kinds of log counts once. */
export async function auditLogs({ logs, fileLogs = [], rootOf }: AuditInput): Promise<Audit> {
  const audit = emptyAudit(logs.length);
  const llmReplies = await readLlmLogs([...logs, ...fileLogs].filter(({ kind }) => kind === "llm"));
  for (const log of logs.filter(({ kind }) => kind === "chat")) {
    const root = rootOf?.(log);
    const onGap = (gap: Gap): void => void audit.gaps.push({ history: log.path, ...gap });
    for await (const request of requestsIn(log, onGap)) {
      for (const audited of await auditChatRequest(request, llmReplies, root)) record(audit, log, audited);
    }
  }
  const onlyInLlmLogs = [...llmReplies.values()].flat().filter(({ isInChatHistory }) => !isInChatHistory);
  for (const log of logs) {
    const own = onlyInLlmLogs.filter((reply) => reply.log === log).map(({ audited }) => audited);
    for (const audited of own.sort((a, b) => a.line - b.line)) record(audit, log, audited);
  }
  audit.groups.sort((a, b) => b.blocks - a.blocks || b.replies - a.replies);
  audit.remedies = remediesFor(audit.groups);
  return audit;
}

function emptyAudit(histories: number): Audit {
  return { ...emptyTally(), histories, groups: [], latest: [], halfApplied: [], junkFiles: [], gaps: [], remedies: [] };
}

/** The replies in LLM logs, by the key of their text. */
async function readLlmLogs(logs: readonly Log[]): Promise<Map<string, LlmReply[]>> {
  const replies = new Map<string, LlmReply[]>();
  for (const log of logs) {
    for await (const request of requestsIn(log)) {
      for (const { reply, audited } of asReported(request)) {
        const blocks = audited.blocks > 0 ? await readAgainstShownFiles(reply) : [];
        await addLoggedFailures(audited, reply, blocks);
        const key = textKey(reply.text);
        const alike = replies.get(key) ?? [];
        // The copy holds no slice of the log's text.
        alike.push({ log, audited: structuredClone(audited), blocks, isInChatHistory: false });
        replies.set(key, alike);
      }
    }
  }
  return replies;
}

async function addLoggedFailures(audited: AuditedReply, reply: LoggedReply, blocks: BlockSummary[]): Promise<void> {
  const unreported = audited.loss ? [] : unreportedFailures(reply, blocks);
  if (unreported.length === 0) {
    audited.failures = await findCauses(reply, blocks);
    return;
  }
  audited.loss = "unmatched";
  audited.isInferred = true;
  audited.failures = unreported.map(({ path, causes }) => ({
    path: path ?? "",
    causes,
    basis: "llm-log",
    tentative: false,
  }));
}

async function auditChatRequest(
  request: Request,
  llmReplies: Map<string, LlmReply[]>,
  root: string | undefined,
): Promise<AuditedReply[]> {
  const replies = asReported(request);
  for (const { reply, audited } of replies) {
    const alike = llmReplies.size > 0 ? llmReplies.get(textKey(reply.text)) : undefined;
    const same = alike?.find(({ isInChatHistory }) => !isInChatHistory);
    if (same) same.isInChatHistory = true;
    if (reply.failure) audited.failures = await findCauses(reply, same?.blocks, root);
  }
  const audited = replies.map((each) => each.audited);
  await addSilentLosses(request, audited, root);
  return audited;
}

/** Each reply of a request with what the log itself says of it. */
function asReported(request: Request): { reply: LoggedReply; audited: AuditedReply }[] {
  const losses = request.map(reportedLoss);
  return request.map((reply, at) => {
    const { model, format, line, time, usage } = reply;
    const previousLoss = losses[at - 1];
    const audited: AuditedReply = {
      model,
      format,
      line,
      time,
      usage,
      blocks: countBlocks(reply),
      loss: losses[at],
      failures: [],
      replyCause: replyCauseOf(reply, losses[at]),
      isInferred: false,
      isRetry: previousLoss !== undefined && previousLoss !== "no-verdict",
      wasRepaired: reply.wasRepaired ?? false,
      isUnchecked: reply.outcome === "applied",
      endsHalfApplied: false,
      junkFiles: junkFiles(reply),
    };
    return { reply, audited };
  });
}

function record(audit: Audit, log: Log, reply: AuditedReply): void {
  const { model, format, line, time, loss, failures } = reply;
  let group = audit.groups.find((each) => each.model === model && each.format === format);
  if (!group) {
    group = { model, format, ...emptyTally() };
    audit.groups.push(group);
  }
  addTo(audit, reply);
  addTo(group, reply);
  const place = { history: log.path, line };
  if (loss) addLatest(audit.latest, { ...place, time, model, loss, blocks: failures });
  if (reply.endsHalfApplied) addLatest(audit.halfApplied, place);
  for (const path of reply.junkFiles) audit.junkFiles.push({ ...place, path });
}

function addLatest<Item>(list: Item[], item: Item): void {
  list.push(item);
  if (list.length > MOST_LISTED) list.shift();
}
