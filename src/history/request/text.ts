import { plainText } from "../../base/plain-text.js";
import { UNKNOWN } from "../../tools/aider/logs/logged-reply.js";
import { LOSSES } from "../losses.js";
import type { Basis } from "../repository/basis.js";
import type { LostRequest } from "./lost-requests.js";
import { fitsReport } from "./past-commits.js";
import type { RebuiltRound } from "./rebuild.js";

const LONGEST_QUOTATION = 70;

/** Which request this is, and which files it is read against. */
export function requestText(request: LostRequest): string {
  const { start, rounds, lastLoss } = request;
  const { model, format, time, inChat } = lastLoss.reply;
  const details = [model, format, time].filter((detail) => detail !== undefined && detail !== UNKNOWN).join(", ");
  const lines = [`Request: ${quotedMessage(request)}${details && ` (${details})`}`, `Files: ${filesText(start)}`];
  if (rounds[0] && !fitsReport(rounds[0].reply, start.source)) {
    lines.push(
      "They do not fit what Aider reported then, so the diagnosis may be wrong. Name the right commit with --at.",
    );
  }
  if (inChat?.isReformatted && !lastLoss.reply.shown) {
    lines.push("An editor or a formatter has changed the history's spacing, and so perhaps that of the reply's code.");
  }
  return plainText(lines.join("\n"));
}

/** What became of one reply. */
export function lossText({ reply, loss }: RebuiltRound, history: string): string {
  const lines = [`The reply at ${history}:${reply.line} ${loss ? `was lost: ${LOSSES[loss]}` : "was applied"}.`];
  if (reply.failure?.malformed) lines.push(`Aider said: ${reply.failure.malformed}`);
  if (reply.failure?.othersApplied) lines.push("Aider applied its other blocks.");
  return plainText(lines.join("\n"));
}

/** The start of what the user asked for. */
export function quotedMessage({ lastLoss }: LostRequest): string {
  const message = lastLoss.reply.message.replace(/\s+/g, " ");
  return `"${message.length > LONGEST_QUOTATION ? `${message.slice(0, LONGEST_QUOTATION - 1).toWellFormed()}…` : message}"`;
}

function filesText({ kind, commit, tentative }: Basis): string {
  if (kind === "llm-log") return "as the model saw them, from the LLM log.";
  if (kind === "working-tree") {
    return "the working tree as it is now, since the history does not show them. If they have changed, give --at REV.";
  }
  if (commit === undefined) return "none, as it led to the first commit.";
  return `commit ${commit.slice(0, 7)}${tentative ? ", which fits the reply best. The model may have seen other text" : ""}.`;
}
