import { plainText } from "../../base/plain-text.js";
import { UNKNOWN } from "../../tools/aider/logs/logged-reply.js";
import { LOSSES } from "../losses.js";
import { fitsReport } from "../request/past-commits.js";
import type { Basis } from "./basis.js";
import type { LastLoss } from "./last-loss.js";

/** Which reply `--last` found, and which files it is read against. */
export function lastLossText({ history, exchange, loss, wasRetried }: LastLoss, basis: Basis): string {
  const { line, model, format, time, failure } = exchange;
  const details = [model, format, time].filter((detail) => detail !== undefined && detail !== UNKNOWN).join(", ");
  const lines = [
    `The reply at ${history}:${line}${details && ` (${details})`} was lost: ${LOSSES[loss]}.`,
    failure?.malformed && `Aider said: ${failure.malformed}`,
    failure?.othersApplied && "Aider applied its other blocks.",
    wasRetried && "A retry was applied, so the change may be in your files already.",
    `Files: ${filesText(basis)}`,
    !fitsReport(exchange, basis.source) &&
      "They do not fit what Aider reported then, so the diagnosis may be wrong. Name the right commit with --at.",
  ];
  return plainText(lines.filter(Boolean).join("\n"));
}

function filesText({ kind, commit = "", tentative }: Basis): string {
  if (kind === "llm-log") return "as the model saw them, from the LLM log.";
  if (kind === "working-tree") {
    return "the working tree as it is now, since the history does not show them. If they have changed, give --at REV.";
  }
  return `commit ${commit.slice(0, 7)}${tentative ? ", the nearest that the history names. You may have edited them in between" : ""}.`;
}
