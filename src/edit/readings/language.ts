import { extensionOf, languageOf } from "../../syntax/languages.js";
import { isBlank } from "../lines.js";
import type { Edit } from "../parse/edit.js";
import { newTextOf } from "./workspace.js";

const EXTENSIONS = new Map(
  (
    "javascript:js node:js typescript:ts python:py python3:py golang:go rust:rs c++:cpp markdown:md yml:yaml " +
    "jsonc:json json5:json bash:sh shell:sh zsh:sh"
  )
    .split(" ")
    .map((pair) => pair.split(":") as [string, string]),
);
const DISTINCT = /^(?:md|json|yaml|toml|xml|html|css|sql|sh|ini|csv)$/;
const PLAIN = /^(?:|text|txt|plain|plaintext|code)$/;
const TRANSCRIPT_LANGUAGE =
  /^(?:console|output|terminal|shell-?session|cmd|bat|powershell|ps1|log|pycon|traceback|mermaid|math|latex)$/;
const TRANSCRIPT_LINE =
  /^\s*(?:[$>] |>>> |Traceback |\w*Error\b|FAIL|E {3}|[=_-]{5}|pytest$|\d+ (?:passed|passing|failed|tests?)\b|(?:npm|npx|node|pnpm|yarn|pip3?|python3?|pytest|git|cd|go|cargo|make|mvn|java|z3|aider) [^=(]*$)/;

/** Whether a listing's language could be that of a file. */
export function fitsLanguage(edit: Edit, path: string): boolean {
  const extension = normal(extensionOf(path));
  const given = normal(edit.fence?.language ?? "");
  if (given === extension) return true;
  return !isTranscript(edit) && (PLAIN.test(given) || familyOf(extension) === familyOf(given));
}

/** Commands, and what they print. */
export function isTranscript(edit: Edit): boolean {
  const language = edit.fence?.language ?? "";
  const first = newTextOf(edit).find((line) => !isBlank(line)) ?? "";
  return TRANSCRIPT_LANGUAGE.test(language) || (PLAIN.test(language) && TRANSCRIPT_LINE.test(first.slice(0, 300)));
}

export function isShell(edit: Edit): boolean {
  return normal(edit.fence?.language ?? "") === "sh";
}

/** In prose, `os.path` looks as much like a file as `notes.rst` does. Only the usual endings are trusted there. */
export function hasUsualEnding(path: string): boolean {
  return (
    familyOf(normal(extensionOf(path))) !== "other" || /\.(?:txt|rst|cfg|conf|env|rb|php|lua|kt|cs|swift)$/.test(path)
  );
}

function normal(word: string): string {
  return EXTENSIONS.get(word) ?? word;
}

/** Rare languages all count as one, as fences name them in many ways: `smt2`, `lisp`, `vdm`. */
function familyOf(extension: string): string {
  const language = languageOf(`.${extension}`);
  if (language === "typescript" || language === "tsx") return "javascript";
  return language ?? (DISTINCT.test(extension) ? extension : "other");
}
