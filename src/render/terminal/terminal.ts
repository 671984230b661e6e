import { plainText } from "../../base/plain-text.js";
import type { Part, Tone } from "../parts.js";
import { paint, type TerminalOptions } from "./paint.js";
import { renderTable } from "./table.js";
import { wrap } from "./wrap.js";

/** Parts as a terminal shows them. Code keeps its lines; everything else is wrapped to the width. */
export function renderParts(parts: readonly Part[], options: TerminalOptions): string {
  return parts
    .map((part, index) => {
      const before = parts[index - 1];
      const close =
        before?.kind === "heading" ? part.kind !== "heading" : before?.kind === "note" && part.kind === "note";
      const caption = before?.kind === "text" && before.text.endsWith(":");
      return `${!before || close || caption ? "" : "\n"}${renderPart(part, options)}\n`;
    })
    .join("");
}

function renderPart(part: Part, options: TerminalOptions): string {
  if (part.kind === "table") return renderTable(part, options);
  const width = options.width ?? 80;
  const text = plainText(part.text);
  if (part.kind === "code") {
    const lines = text.replace(/\n$/, "").split("\n");
    return lines
      .map((line) => paint(line && `  ${line}`, part.language === "diff" ? diffTone(line) : undefined, options))
      .join("\n");
  }
  if (part.kind === "note") {
    return wrap(text, width - 2)
      .map((line, index) => paint(`${index === 0 ? "!" : " "} ${line}`, "lost", options))
      .join("\n");
  }
  return wrap(text, width)
    .map((line) => paint(line, part.kind === "heading" ? "strong" : part.tone, options))
    .join("\n");
}

function diffTone(line: string): Tone | undefined {
  if (/^(@@|--- |\+\+\+ )/.test(line)) return "quiet";
  if (line.startsWith("+")) return "good";
  return line.startsWith("-") ? "bad" : undefined;
}
