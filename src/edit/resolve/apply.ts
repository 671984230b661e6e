import type { Evidence } from "../../schema/block.js";
import { extensionOf, languageOf } from "../../syntax/languages.js";
import { type Document, isBlank, replaceLines, textsOf } from "../document.js";
import { unescapeHtml, unfence, unnumber } from "../match/decode.js";
import type { Location } from "../match/rows.js";
import { rewriteLines } from "../merge.js";
import { carryChange } from "../place/carry.js";
import { displacesCode, expandPlaceholders, newPlaceholder } from "../place/expand.js";
import { isComment } from "../placeholder.js";
import type { Reading } from "../reply/edit.js";
import type { Outcome } from "./workspace.js";

export type Applied = Pick<Outcome, "document" | "evidence" | "steps" | "placeholder">;

/** Makes the change where SEARCH stands byte for byte. */
export function applyExactly(path: string, document: Document, reading: Reading, start: number): Applied {
  const { replace, ...applied } = cleanReplace(path, document, reading, false);
  const end = start + reading.search.length;
  const lines = replace && rewriteLines(document.lines.slice(start, end), replace);
  return { ...applied, document: lines && replaceLines(document, start, end, lines) };
}

/** Makes the change at a place that SEARCH only resembles. */
export function applyAt(path: string, document: Document, location: Location): Applied {
  const { start, end, rows, reading } = location;
  const elided = rows.some(({ kind }) => kind === "elided");
  const { replace, ...applied } = cleanReplace(path, document, reading, elided);
  const indentMatters = /^(?:py|pyi|ya?ml)$/.test(extensionOf(path));
  const lines =
    replace && carryChange({ ...location, reading: { ...reading, replace } }, document.lines, indentMatters);
  const leftOver =
    elided && lines ? newPlaceholder(textsOf(document.lines.slice(start, end)), textsOf(lines)) : undefined;
  if (!lines || leftOver !== undefined) return { ...applied, document: undefined };
  return {
    ...applied,
    steps: [...applied.steps, "carried the change over to the file's text"],
    document: replaceLines(document, start, end, lines),
  };
}

/** REPLACE without the faults that SEARCH gives no sign of; `undefined` if a placeholder in it cannot be filled. */
export function cleanReplace(
  path: string,
  document: Document,
  { search, replace: written }: Reading,
  elided: boolean,
): Omit<Applied, "document"> & { replace: string[] | undefined } {
  const evidence: Evidence[] = [];
  const steps: string[] = [];
  let replace = written;
  const undo = (cause: Evidence["cause"], note: string, step: string, cleaned: string[]) => {
    evidence.push({ cause, note });
    steps.push(step);
    replace = cleaned;
  };
  const language = languageOf(path);
  const fileHas = (pattern: RegExp) => document.lines.some(({ text }) => pattern.test(text));
  if (language && unfence(replace) !== replace && !fileHas(/```/)) {
    undo("markers", "REPLACE has a fence of its own.", "removed the inner fence", unfence(replace));
  }
  if (language && unnumber(replace) !== replace) {
    undo("line-prefixes", "The new lines start with line numbers.", "removed the line numbers", unnumber(replace));
  }
  const quoted = new Set(search);
  const added = replace.filter((text) => !quoted.has(text) && !isBlank(text));
  if (
    language &&
    added.some((text) => text.startsWith("+")) &&
    added.every((text) => /^(?:\+(?!=|\+\w)|-)/.test(text)) &&
    !fileHas(/^[-+]/)
  ) {
    const cleaned = replace.filter((text) => !text.startsWith("-")).map((text) => text.replace(/^\+/, ""));
    undo("line-prefixes", "The new lines start with diff marks.", "removed the diff marks", cleaned);
  }
  if (
    language &&
    !/sx$/.test(path) &&
    !replace.some((text) => /[<>]/.test(text)) &&
    added.some((text) => hasEscapedOperator(text) || quoted.has(unescapeHtml(text))) &&
    !fileHas(/&(?:lt|gt|amp);/)
  ) {
    undo("escaping", "REPLACE is HTML-escaped.", "undid the escaping", replace.map(unescapeHtml));
  }
  const placeholder = elided ? undefined : newPlaceholder(search, replace);
  if (placeholder === undefined || !displacesCode(search, replace)) return { evidence, steps, replace };
  evidence.push({ cause: "elision", note: `REPLACE has "${placeholder.trim()}" in place of code.` });
  steps.push("kept the code that the placeholder stands for");
  return { evidence, steps, placeholder, replace: expandPlaceholders(search, replace) };
}

function hasEscapedOperator(text: string): boolean {
  return !isComment(text) && / (?:&[lg]t;=?|=&gt;|-&gt;|&amp;&amp;) /.test(text.replace(/["'`].*["'`]/, ""));
}
