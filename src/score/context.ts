import { isUtf8 } from "node:buffer";
import type { ReplyContext, TextFiles } from "../edit/types.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import type { Round } from "../schema/recording.js";
import type { Scenario } from "../schema/scenario.js";
import { applyChanges, type Changes } from "../schema/tree.js";

/** A round's reply, with the files that it was written for. `earlier` are the rounds before it. */
export function contextOf(
  round: Round,
  scenario: Scenario,
  blobs: Blobs,
  earlier: readonly Round[] = [],
): ReplyContext {
  return {
    reply: blobText(blobs, round.reply),
    cutOff: round.finish !== "stop",
    format: round.format,
    files: textAt(round.before, round, scenario, blobs),
    editable: round.editable,
    readOnly: round.readOnly,
    earlier: earlier.map((other) => textAt(other.before, other, scenario, blobs)),
  };
}

const startingText = new WeakMap<Scenario, Map<string, string | undefined>>();

/** The repository's text files at one moment of a round, its documents among them. */
export function textAt(changes: Changes, round: Round, scenario: Scenario, blobs: Blobs): TextFiles {
  const known = startingText.get(scenario) ?? new Map<string, string | undefined>();
  startingText.set(scenario, known);
  const files: Record<string, string> = {};
  for (const [path, { blob, mode }] of Object.entries(applyChanges(scenario.files, round.documents, changes))) {
    if (mode === "symlink") continue;
    const text = known.has(blob) ? known.get(blob) : decode(blobs.get(blob));
    if (!Object.hasOwn(changes, path)) known.set(blob, text);
    if (text !== undefined) files[path] = text;
  }
  return files;
}

function decode(bytes: Buffer): string | undefined {
  return isUtf8(bytes) ? bytes.toString("utf8") : undefined;
}
