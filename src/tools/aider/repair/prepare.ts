import { z } from "zod";
import { decideRepair } from "./decide.js";
import { KEPT_TREES, parseAhead } from "./grammar-errors.js";

const filesSchema = z.record(z.string(), z.string());

/** A larger file would keep a quick model's reply waiting. */
const MOST_CHARACTERS = 1_000_000;

/**
 * Uses the time in which the model writes. It parses the chat's largest files, and decides on a made-up reply to each,
 * so that the engine has compiled the code that the real reply will need.
 */
export async function prepareFor(files: unknown): Promise<void> {
  const largest = Object.entries(filesSchema.parse(files))
    .filter(([, text]) => text.length <= MOST_CHARACTERS)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, KEPT_TREES);
  for (const [path, text] of largest) {
    await parseAhead(path, text);
    const lines = text.split("\n");
    const middle = Math.floor(lines.length / 2);
    const search = `${lines.slice(middle, middle + 20).join(" \n")}\n`;
    const reply = `${path}\n\`\`\`\n<<<<<<< SEARCH\n${search}=======\n\n${search}>>>>>>> REPLACE\n\`\`\`\n`;
    await decideRepair(
      { reply, format: "diff", cutOff: false, files: { [path]: text }, editable: [path], readOnly: [] },
      { outcome: "rejected", changes: {} },
    );
  }
}
