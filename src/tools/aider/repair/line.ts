import { count, plainText } from "../../../base/plain-text.js";
import type { Repair, Unaided } from "./decide.js";

const START = "patchbench repaired the edit to ";

/** The one line that a repair prints. `tokens` are those of the request, which a retry would send again. */
export function repairLine({ paths, causes, leftOut }: Repair, unaided: Unaided, tokens: number): string {
  const skipped = leftOut > 0 ? ` It left out ${count(leftOut, "block")} for files that may not be edited.` : "";
  return plainText(`${START}${paths.join(", ")} (${causes.join(", ")}), ${gain(unaided, tokens)}.${skipped}`);
}

/** Those lines, in what Aider said of a reply. */
export function repairLinesIn(output: string): string[] {
  return output.split("\n").filter((line) => line.startsWith(START));
}

function gain({ outcome, changes }: Unaided, tokens: number): string {
  if (outcome === "rejected")
    return tokens > 0 ? `sparing a retry of about ${tokens.toLocaleString("en-US")} tokens` : "sparing a retry";
  return Object.keys(changes).length > 0 ? "which Aider would have written wrongly" : "which Aider would have dropped";
}
