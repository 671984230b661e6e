import { extensionOf, languageOf } from "../../syntax/languages.js";
import { isBlank, keyOf } from "../document.js";
import { substanceOf } from "../listing/lines.js";
import type { Edit } from "../reply/edit.js";
import { pathsIn } from "../reply/names.js";
import { baseOf, candidatesOf } from "./target.js";
import { textIn, type Workspace } from "./workspace.js";

const EXTENSIONS: Readonly<Record<string, string>> = {
  javascript: "js",
  node: "js",
  typescript: "ts",
  python: "py",
  python3: "py",
  golang: "go",
  rust: "rs",
  "c++": "cpp",
  markdown: "md",
  yml: "yaml",
  jsonc: "json",
  json5: "json",
  bash: "sh",
  shell: "sh",
  zsh: "sh",
};
const DISTINCT = /^(?:md|json|yaml|toml|xml|html|css|sql|sh|ini|csv)$/;
const TRANSCRIPT =
  /^(?:console|output|terminal|shell-?session|cmd|bat|powershell|ps1|log|pycon|traceback|mermaid|math|latex)$/;
const PLAIN = /^(?:|text|txt|plain|plaintext|code)$/;
const COMMAND =
  /^\s*(?:[$>] |>>> |(?:npm|npx|node|pnpm|yarn|pip3?|python3?|pytest|git|cd|go|cargo|make|mvn|java|z3|aider) [^=(]*$|pytest$)/;
const DEFINES =
  /\b(?:def|class|function|func(?: \([^()]*\))?|fn|struct|interface|enum|type)\s+(\w+)|^(?:export )?(?:const|let|var) (\w+)|^([A-Z_]+) =|^[ \t]*(?:[\w<>[\]]+ )*(?!if|for|while|switch|catch)(\w+)\([^()\n]*\)[^;=\n]{0,80}\{$/gm;

/** Whether a fence's language could be that of a file. */
export function fitsLanguage({ language, readings }: Edit, path: string): boolean {
  const extension = normal(extensionOf(path));
  const given = normal(language);
  if (given === extension) return true;
  if (PLAIN.test(given)) return !COMMAND.test(readings[0].replace.find((text) => !isBlank(text))?.slice(0, 300) ?? "");
  const ours = familyOf(extension);
  const theirs = familyOf(given);
  return ours === theirs && !TRANSCRIPT.test(given);
}

/** The files that a listing with no name may be for, narrowed by language, by content and by the prose before it. */
export function subjectsOf(workspace: Workspace, edit: Edit): { paths: string[]; shares: boolean } {
  const [{ replace }] = edit.readings;
  const fitting = candidatesOf(workspace, false).filter((path) => fitsLanguage(edit, path));
  const textOf = (path: string) =>
    workspace.changed
      .get(path)
      ?.lines.map(({ text }) => text)
      .join("\n") ??
    textIn(workspace.context.files, path) ??
    "";
  const names = namesIn(replace.join("\n"));
  const lines = new Set(substanceOf(replace).filter((key) => key.length > 8));
  const scores = fitting.map((path) => {
    const text = textOf(path);
    const defined = [...names].some((name) => text.includes(name))
      ? [...namesIn(text)].filter((name) => names.has(name)).length
      : 0;
    const quoted =
      fitting.length <= 50 || defined > 0
        ? new Set(
            text
              .split("\n")
              .map(keyOf)
              .filter((key) => lines.has(key)),
          ).size
        : 0;
    return 5 * defined + quoted;
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const mentioned = pathsIn(edit.lead.split("\n").slice(-3).join("\n"));
  const isMentioned = (path: string) => mentioned.includes(path) || mentioned.includes(baseOf(path));
  const tag = edit.language.replace(/\W/g, "").slice(0, 3);
  const [pointed, ...others] = fitting.filter(isMentioned);
  if (pointed !== undefined && others.length === 0 && isBlank(textOf(pointed)))
    return { paths: [pointed], shares: false };
  const narrowings = [
    (path: string) => scores[fitting.indexOf(path)] === best,
    isMentioned,
    (path: string) => tag !== "" && extensionOf(path).startsWith(tag),
    (path: string) => isBlank(textOf(path)),
  ];
  const paths = narrowings.reduce(
    (left, test) => (left.length > 1 && left.some(test) ? left.filter(test) : left),
    fitting,
  );
  return { paths, shares: best > 0 };
}

/** Found by pattern, so that choosing among many files needs no grammar. */
export function namesIn(text: string): Set<string> {
  const short = text
    .split("\n")
    .filter((line) => line.length < 300)
    .join("\n");
  return new Set([...short.matchAll(DEFINES)].map((found) => found[1] ?? found[2] ?? found[3] ?? found[4] ?? ""));
}

function normal(word: string): string {
  return Object.hasOwn(EXTENSIONS, word) ? (EXTENSIONS[word] ?? word) : word;
}

/** Rare languages all count as one, as fences name them in many ways: `smt2`, `lisp`, `vdm`. */
function familyOf(extension: string): string {
  const language = languageOf(`.${extension}`);
  if (language === "typescript" || language === "tsx") return "javascript";
  return language ?? (DISTINCT.test(extension) ? extension : "other");
}
