import type { Evidence } from "../../schema/block.js";
import type { EditFormat } from "../../schema/vocabulary.js";
import type { ReplyContext } from "../types.js";
import type { Edit } from "./edit.js";
import type { Fence } from "./fences.js";

const OPENINGS = ["```", "````", "<source>", "<code>", "<pre>", "<codeblock>", "<sourcecode>"];

/** How Aider told the model to open a listing: with the first fence that starts no line of a file in the chat. */
export function askedFence({ files, editable, readOnly }: ReplyContext): string | undefined {
  if (editable.length === 0) return undefined;
  const texts = [...editable, ...readOnly].map((path) => `\n${Object.hasOwn(files, path) ? files[path] : ""}`);
  const starts = (mark: string) => texts.some((text) => text.includes(`\n${mark}`));
  return OPENINGS.find((open) => !starts(open) && !starts(open.replace("<", "</")));
}

/** What Aider would trip over in the fence of a hunk or a listing. `above` is the line before the fence. */
export function fenceFaults(
  { format, asked }: { format: EditFormat; asked: string | undefined },
  { kind, name, readings }: Edit,
  fence: Fence,
  above: string,
): Evidence[] {
  const faults: Evidence[] = [];
  if (
    format === "udiff" &&
    kind === "hunk" &&
    (!fence.info.startsWith("diff") || fence.mark !== "```" || fence.indent)
  ) {
    faults.push({ cause: "markers", note: "The diff's fence does not start a line with ```diff." });
  }
  if (format !== "whole" || kind !== "listing") return faults;
  if (fence.mark.startsWith("~") || fence.indent || fence.before) {
    faults.push({ cause: "markers", note: "The fence is of tildes, or does not start its line." });
  } else if (asked && !(/^\w/.test(fence.mark) ? `<${fence.mark}>` : fence.mark).startsWith(asked)) {
    const reason = asked === "```" ? "" : ", as a file in the chat has fences of its own";
    faults.push({ cause: "markers", note: `Aider asked for ${asked} as the fence${reason}, and reads no other.` });
  }
  if (name && !name.decorated && !above.includes(name.text)) {
    faults.push({ cause: "filename", note: "The name is not on the line just above the fence." });
  }
  if (readings[0].replace.some((line) => line.startsWith(fence.mark) && !/^\w/.test(fence.mark))) {
    faults.push({ cause: "marker-in-content", note: "A line of the file reads as the end of the fence." });
  }
  return faults;
}
