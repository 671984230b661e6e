import { indentOf, isBlank } from "../document.js";
import { stepOf } from "../place/indentation.js";
import type { Source } from "./source.js";

/** Moves lines to a margin, and to the file's unit of indentation. Lines inside a long string stay as they are. */
export function fit(
  texts: readonly string[],
  margin: string,
  { file, listing }: Record<"file" | "listing", Source>,
): string[] {
  const own = indentOf(texts[0] ?? "");
  const unitOf = (all: readonly string[]) =>
    all.some((text) => text.startsWith("\t")) ? "\t" : " ".repeat(stepOf(all) ?? 0);
  const from = unitOf(listing.texts);
  const to = unitOf(file.texts.slice(0, 2000));
  let quote: string | undefined;
  let isDocumentation = false;
  return texts.map((text, at) => {
    const literal = quote !== undefined && !isDocumentation;
    for (const [mark] of text.replace(/\\.|\/\/.*|^\s*(?:#|\/?\*).*/g, "").matchAll(/"""|'''|`/g)) {
      if (!quote) isDocumentation = text.trimStart().startsWith(mark) && /:\s*$/.test(texts[at - 1] ?? "");
      quote = quote === mark ? undefined : (quote ?? mark);
    }
    if (literal || isBlank(text) || !text.startsWith(own)) return text;
    const indent = indentOf(text).slice(own.length);
    return margin + (from && to ? indent.replaceAll(from, to) : indent) + text.trimStart();
  });
}
