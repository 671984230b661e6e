import { count, plainText } from "../../base/plain-text.js";
import type { ReadBlock } from "../../edit/types.js";
import { describeBlock } from "../../render/trial/diagnosis.js";
import type { Explanation } from "./explain.js";

/** Each block, then what can be rescued. Safe for a terminal. */
export function explanationText(explanation: Explanation): string {
  const { blocks } = explanation;
  const parts = blocks.map((block, at) => [describeBlock(block, at, blocks.length), ...stepsOf(block)].join("\n"));
  return [...parts, plainText(extractionSummary(explanation))].join("\n\n");
}

export function extractionSummary({ blocks, extracted }: Explanation): string {
  if (blocks.length === 0) return "The reply holds no edit.";
  if (extracted) {
    const paths = Object.keys(extracted);
    if (paths.length === 0) return "The reply changes none of the files.";
    return `The extracted code changes ${paths.join(", ")}. --format patch prints it for git apply.`;
  }
  const unclear = blocks.flatMap((block, at) => (block.extracted ? [] : at + 1));
  if (unclear.length === 0) return "No code was extracted: the reply edits one file under two names.";
  const rest = blocks.length - unclear.length;
  const which = `${unclear.length === 1 ? "block" : "blocks"} ${unclear.join(", ")}`;
  const partial = rest > 0 ? ` --format patch --partial prints the other ${count(rest, "block")}.` : "";
  return `No code was extracted: what ${which} meant cannot be told.${partial}`;
}

function stepsOf({ extracted, steps, causes }: ReadBlock): string[] {
  return extracted && causes.length > 0 && steps.length > 0 ? [plainText(`  Extraction: ${steps.join("; ")}.`)] : [];
}
