import { plainText } from "../base/plain-text.js";
import { type Part, type Table, textOf } from "./parts.js";

/** Parts as GitHub's Markdown. The first heading is the title. */
export function markdown(parts: readonly Part[]): string {
  return `${parts.map((part, index) => renderPart(part, index === 0)).join("\n\n")}\n`;
}

function renderPart(part: Part, first: boolean): string {
  switch (part.kind) {
    case "heading":
      return `${first ? "#" : "##"} ${inline(part.text)}`;
    case "note":
      return `> ${paragraph(part.text)}`;
    case "text":
      return part.tone === "strong" ? `**${inline(part.text.trim())}**` : paragraph(part.text);
    case "table":
      return table(part);
    case "code": {
      const longest = (part.text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
      const fence = "`".repeat(longest + 1);
      return `${fence}${part.language ?? ""}\n${plainText(part.text).replace(/\n$/, "")}\n${fence}`;
    }
  }
}

function table({ header, rows, align = "" }: Table): string {
  const line = (cells: readonly string[]): string => `| ${header.map((_, index) => cells[index] ?? "").join(" | ")} |`;
  const indented = (text: string): string => (text.startsWith(" ") ? "&emsp;" : "") + inline(text.trimStart());
  return [
    line(header.map((text) => inline(text.replaceAll("\n", " ")))),
    line(header.map((_, index) => (align[index] === "r" ? "--:" : "---"))),
    ...rows.map((row) =>
      line(typeof row === "string" ? [`**${inline(row.trim())}**`] : row.map((cell) => indented(textOf(cell)))),
    ),
  ].join("\n");
}

/** At the start of a line, these would open a heading or a list. */
function paragraph(text: string): string {
  return inline(text.trimStart()).replace(/^(\d*)([#+.)=-])/, "$1\\$2");
}

/** An underscore between letters starts no emphasis, and is left readable. */
function inline(text: string): string {
  return plainText(text)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/[\\`*|~$[\]]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&")
    .replaceAll("\n", "<br>");
}
