import { languageOf } from "./languages.js";

/** Strings and comments, once their escapes are gone. A string that is left open runs to its end, which keeps this linear. */
const TEXT = /("""|''')[\s\S]*?(?:\1|$)|"[^"\n]*"?|'[^'\n]*'?|(#.*)/g;

/** Whether a change to a Python file adds an `IndentationError`, which the grammar does not see. */
export function breaksIndentation(path: string, before: string, after: string): boolean {
  if (languageOf(path) !== "python") return false;
  const errors = indentationErrors(after);
  return errors > 0 && errors > indentationErrors(before);
}

function indentationErrors(text: string): number {
  const code = text
    .replace(/^\ufeff|\f/g, "")
    .replace(/\\(?:\r?\n|.)/g, "_")
    .replace(TEXT, (_text, _quotes, comment) => (comment ? "" : "_"));
  const levels = [0];
  let errors = 0;
  let openBrackets = 0;
  let opensBody = false;
  for (const line of code.split("\n").filter((each) => each.trim() !== "")) {
    if (openBrackets <= 0) {
      const depth = line.search(/\S/);
      const isDeeper = depth > (levels.at(-1) ?? 0);
      if (isDeeper) levels.push(depth);
      while (depth < (levels.at(-1) ?? 0)) levels.pop();
      if (isDeeper !== opensBody || depth !== levels.at(-1)) errors++;
    }
    openBrackets += line.split(/[([{]/).length - line.split(/[)\]}]/).length;
    opensBody = line.trimEnd().endsWith(":");
  }
  return errors;
}
