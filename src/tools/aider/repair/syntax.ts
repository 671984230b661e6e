import { extensionOf } from "../../../syntax/languages.js";
import { breaksIndentation } from "../../../syntax/python-indentation.js";
import { grammarErrors } from "./grammar-errors.js";

type CountErrors = (text: string) => number;

/** Any text is well formed in these. */
const PROSE = new Set(["md", "markdown", "rst", "txt", "adoc", "csv", "tsv"]);

/**
 * Whether a change adds a syntax error. Errors are counted, since a grammar also finds some in valid code, and a file
 * with one of those must not go unchecked.
 */
export async function breaksSyntax(path: string, before: string, after: string): Promise<boolean> {
  if (breaksIndentation(path, before, after)) return true;
  const errors = await grammarErrors(path, before, after);
  if (errors) return errors.after > errors.before;
  const countErrors = await errorCounterFor(path);
  const countNow = countErrors(withoutMark(after));
  return countNow > 0 && (before.trim() === "" || countNow > countErrors(withoutMark(before)));
}

async function errorCounterFor(path: string): Promise<CountErrors> {
  const extension = extensionOf(path);
  if (extension === "json" || extension === "ipynb") {
    // A tsconfig.json may have comments. Then only the second parser reads it.
    const { default: JSON5 } = await import("json5");
    return (text) => (failsTo(JSON.parse, text) ? 1 + Number(failsTo(JSON5.parse, text)) : 0);
  }
  if (extension === "yaml" || extension === "yml") {
    const { parseAllDocuments } = await import("yaml");
    return (text) => parseAllDocuments(text).reduce((sum, { errors }) => sum + errors.length, 0);
  }
  if (extension === "toml") {
    const { parse } = await import("smol-toml");
    return (text) => Number(failsTo(parse, text));
  }
  return PROSE.has(extension) ? () => 0 : unpairedBrackets;
}

function failsTo(parse: (text: string) => unknown, text: string): boolean {
  try {
    parse(text);
    return false;
  } catch {
    return true;
  }
}

/** All that can be checked in a language for which there is no parser. */
function unpairedBrackets(text: string): number {
  const occurrences = (character: string): number => text.split(character).length;
  const pairs = ["()", "[]", "{}"];
  return pairs.reduce((sum, pair) => sum + Math.abs(occurrences(pair.charAt(0)) - occurrences(pair.charAt(1))), 0);
}

function withoutMark(text: string): string {
  return text.replace(/^\ufeff/, "");
}
