import { setImmediate } from "node:timers/promises";
import type { Exchange } from "../tools/aider/logs/exchange.js";
import type { Log } from "../tools/aider/logs/open.js";
import { type Finding, findCauses, type Reading, readLogged, textKey, unreported } from "./findings.js";
import { editsOf, type Loss } from "./reply-edits.js";
import { addTo, emptyTally, type Item, type Tally } from "./tally.js";

export interface Audit extends Tally {
  groups: (Tally & { model: string; format: string })[];
  /** The last replies whose edits were lost, in the order of the logs. */
  latest: { history: string; line: number; time?: string; model: string; loss: Loss; blocks: Finding[] }[];
}

export interface AuditOrder {
  logs: readonly Log[];
  /** LLM logs that only supply the files for the replies in `logs`. */
  witnesses?: readonly Log[];
  /** The repository that has the commits which the histories name. */
  root?: string;
}

/** A reply in an LLM log, waiting to be met again in a chat history. */
interface Logged {
  log: Log;
  item: Item;
  readings: Reading[];
  isMet: boolean;
}

const MOST_LISTED = 100;

/** Counts the replies and failed edits in Aider's logs. A reply that is in both kinds of log counts once. */
export async function auditLogs({ logs, witnesses = [], root }: AuditOrder): Promise<Audit> {
  const audit: Audit = { ...emptyTally(), groups: [], latest: [] };
  const logged: Logged[] = [];
  const byReply = new Map<string, Logged[]>();
  for (const log of [...logs, ...witnesses].filter(({ kind }) => kind === "llm")) {
    for await (const { exchange, item } of itemsOf(log)) {
      const readings = item.blocks > 0 ? await readLogged(exchange) : [];
      const inferred = item.loss ? [] : unreported(exchange, readings);
      if (inferred.length > 0) Object.assign(item, { loss: "unmatched", findings: inferred, isInferred: true });
      else item.findings = structuredClone(await findCauses(exchange, readings));
      const key = textKey(exchange.reply);
      const entry = { log, item, readings, isMet: false };
      logged.push(entry);
      if (!byReply.get(key)?.push(entry)) byReply.set(key, [entry]);
    }
  }
  for (const log of logs.filter(({ kind }) => kind === "chat")) {
    for await (const { exchange, item } of itemsOf(log)) {
      const twin = byReply.size > 0 ? byReply.get(textKey(exchange.reply))?.shift() : undefined;
      if (twin) twin.isMet = true;
      if (exchange.failure) item.findings = await findCauses(exchange, twin?.readings, root);
      record(audit, log, item);
    }
  }
  for (const { log, item, isMet } of logged) if (!isMet && logs.includes(log)) record(audit, log, item);
  audit.groups.sort((a, b) => b.blocks - a.blocks || b.replies - a.replies);
  return audit;
}

async function* itemsOf(log: Log): AsyncGenerator<{ exchange: Exchange; item: Item }> {
  let wasLost = false;
  let count = 0;
  for (const exchange of log.exchanges()) {
    const { model, format, line, time, usage, isReflection } = exchange;
    const { blocks, loss } = editsOf(exchange);
    const isRetry = wasLost && isReflection;
    yield {
      exchange,
      item: { model, format, line, time, usage, blocks, loss, isRetry, findings: [], isInferred: false },
    };
    wasLost = loss !== undefined && loss !== "no-verdict";
    // Reading never waits, so Ctrl-C would go unheard.
    if (++count % 100 === 0) await setImmediate();
  }
}

function record(audit: Audit, log: Log, item: Item): void {
  const { model, format, line, time, loss, findings } = item;
  let group = audit.groups.find((one) => one.model === model && one.format === format);
  if (!group) {
    group = { model, format, ...emptyTally() };
    audit.groups.push(group);
  }
  addTo(audit, item);
  addTo(group, item);
  if (loss) audit.latest.push({ history: log.path, line, time, model, loss, blocks: findings });
  if (audit.latest.length > MOST_LISTED) audit.latest.shift();
}
