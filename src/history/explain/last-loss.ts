import { setImmediate } from "node:timers/promises";
import { UserError } from "../../base/errors.js";
import type { LoggedReply } from "../../tools/aider/logs/logged-reply.js";
import type { Log } from "../../tools/aider/logs/open.js";
import { countBlocks, type Loss, reportedLoss } from "../losses.js";
import { readAgainstShownFiles, unreportedFailures } from "../read-logged.js";
import { textKey } from "../text-key.js";

export interface LastLoss {
  history: string;
  exchange: LoggedReply;
  loss: Loss;
  /** Aider applied a retry before the user spoke again. */
  wasRetried: boolean;
}

/** The latest reply whose edits were lost, with the files that an LLM log shows for it. */
export async function findLastLoss(logs: readonly Log[], witnesses: readonly Log[]): Promise<LastLoss> {
  const chats = logs.filter(({ kind }) => kind === "chat");
  let last: LastLoss | undefined;
  for (const log of chats.length > 0 ? chats : logs) {
    const found = await lastIn(log);
    if (found && (found.exchange.time ?? "") >= (last?.exchange.time ?? "")) last = found;
  }
  if (!last) throw new UserError(`There is no failed edit in ${logs.map(({ path }) => path).join(" or ")}.`);
  if (last.exchange.shown) return last;
  const shown = shownFor(
    last.exchange,
    [...logs, ...witnesses].filter(({ kind }) => kind === "llm"),
  );
  return { ...last, exchange: { ...last.exchange, ...shown } };
}

async function lastIn(log: Log): Promise<LastLoss | undefined> {
  let last: LastLoss | undefined;
  let isSameTurn = false;
  let count = 0;
  for (const exchange of log.replies()) {
    const loss = await lossOf(exchange);
    isSameTurn &&= exchange.isReflection;
    if (last && isSameTurn && exchange.outcome === "applied") last.wasRetried = true;
    // With no count of tokens either, the reply was interrupted or is still being written: no news to the user.
    const isUnfinished = loss === "no-verdict" && !exchange.usage;
    if (loss && !isUnfinished) [last, isSameTurn] = [{ history: log.path, exchange, loss, wasRetried: false }, true];
    if (++count % 100 === 0) await setImmediate();
  }
  return last;
}

async function lossOf(exchange: LoggedReply): Promise<Loss | undefined> {
  const blocks = countBlocks(exchange);
  const loss = reportedLoss(exchange);
  if (loss || blocks === 0 || !exchange.shown) return loss;
  return unreportedFailures(exchange, await readAgainstShownFiles(exchange)).length > 0 ? "unmatched" : undefined;
}

/** The log's reply is taken too: it has its trailing spaces, and no seam where it was continued. */
function shownFor({ text, time = "" }: LoggedReply, logs: readonly Log[]): Partial<LoggedReply> {
  const key = textKey(text);
  let twin: LoggedReply | undefined;
  for (const log of logs) {
    for (const exchange of log.replies()) {
      if ((exchange.time ?? "") >= time && textKey(exchange.text) === key) twin = exchange;
    }
  }
  return twin ? { text: twin.text, shown: twin.shown, editable: twin.editable, readOnly: twin.readOnly } : {};
}
