import { plainText } from "../../base/plain-text.js";
import type { Part, Tone } from "../parts.js";
import { DEFAULT_WIDTH, paint, type TerminalOptions } from "./paint.js";
import { renderTable } from "./table.js";
import { wrap } from "./wrap.js";

/** Parts as a terminal shows them. Code keeps its lines; everything else is wrapped to the width. */
export function renderParts(parts: readonly Part[], options: TerminalOptions): string {
  return parts
    .map((part, index) => {
      const previous = parts[index - 1];
      const gap = previous && !belongTogether(previous, part) ? "\n" : "";
      return `${gap}${renderPart(part, options)}\n`;
    })
    .join("");
}

function belongTogether(previous: Part, part: Part): boolean {
  if (previous.kind === "heading") return part.kind !== "heading";
  if (previous.kind === "note") return part.kind === "note";
  const isCommand = part.kind === "code" && part.language === "sh";
  return previous.kind === "text" && (isCommand || previous.text.endsWith(":"));
}

function renderPart(part: Part, options: TerminalOptions): string {
  if (part.kind === "table") return renderTable(part, options);
  const width = options.width ?? DEFAULT_WIDTH;
  const text = plainText(part.text);
  if (part.kind === "code") {
    const lines = text.replace(/\n$/, "").split("\n");
    const toneOf = part.language === "diff" ? diffTone : () => undefined;
    return lines.map((line) => paint(line && `  ${line}`, toneOf(line), options)).join("\n");
  }
  if (part.kind === "note") {
    const lines = wrap(text, width - 2).map((line, index) => `${index === 0 ? "!" : " "} ${line}`);
    return lines.map((line) => paint(line, "lost", options)).join("\n");
  }
  const tone = part.kind === "heading" ? "strong" : part.tone;
  return wrap(text, width)
    .map((line) => paint(line, tone, options))
    .join("\n");
}

function diffTone(line: string): Tone | undefined {
  if (/^(@@|--- |\+\+\+ )/.test(line)) return "quiet";
  if (line.startsWith("+")) return "good";
  return line.startsWith("-") ? "bad" : undefined;
}
