import { count, plainText } from "../../base/plain-text.js";
import type { ReadBlock } from "../../edit/types.js";
import { describeBlock } from "../../render/trial/diagnosis.js";
import type { Explanation } from "./explain.js";

/** Each block, with the steps that its extraction took. Safe for a terminal. */
export function blocksText(blocks: readonly ReadBlock[]): string[] {
  return blocks.map((block, at) => {
    const description = describeBlock(block, at, blocks.length);
    const isMended = block.extracted && block.causes.length > 0 && block.steps.length > 0;
    return isMended ? `${description}\n${plainText(`  Extraction: ${block.steps.join("; ")}.`)}` : description;
  });
}

/** What could be extracted, and how to get it. */
export function extractionSummary({ blocks, readings, request }: Explanation): string {
  const [likeliest] = readings;
  if (blocks.length === 0) return "The reply holds no edit.";
  if (!likeliest) return whyNothingWasExtracted(blocks);
  const paths = [...new Set(readings.flatMap((reading) => Object.keys(reading)))];
  if (paths.length === 0) return "The reply changes none of the files.";
  const sentences = [`The extracted code changes ${paths.join(", ")}.`];
  if (readings.length === 1) sentences.push("--format patch prints it for git apply.");
  else sentences.push(`It has ${readings.length} readings: --format patch --reading N prints one for git apply.`);
  if (request) sentences.push("patchbench fix applies it.");
  return plainText(sentences.join(" "));
}

function whyNothingWasExtracted(blocks: readonly ReadBlock[]): string {
  const unclear = blocks.flatMap((block, at) => (block.extracted ? [] : at + 1));
  if (unclear.length === 0) return "No code was extracted: the blocks do not add up to one version of each file.";
  const rest = blocks.length - unclear.length;
  const which = `${unclear.length === 1 ? "block" : "blocks"} ${unclear.join(", ")}`;
  const partial = rest > 0 ? ` --format patch --partial prints the other ${count(rest, "block")}.` : "";
  return `No code was extracted: what ${which} meant cannot be told.${partial}`;
}
