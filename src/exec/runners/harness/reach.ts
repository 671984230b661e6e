import { posix } from "node:path";
import { blobText } from "../../../schema/blobs.js";
import { languageOf } from "../../../syntax/languages.js";
import type { Project } from "../command.js";
import { packageScripts } from "../package-scripts.js";

/** What a test command goes through on its way to the tests. */
export interface Reach {
  /** Shell scripts and build files that it runs. */
  scripts: Set<string>;
  /** Those of the shell scripts that only another shell script runs. They may be the code under test. */
  innerScripts: Set<string>;
  /** Other files that it names, as a program to run or as data. */
  named: Set<string>;
  /** The names of the scripts in package.json that it runs, or would run if they were there. */
  packageScripts: Set<string>;
  /** The command, with the text of all the above. */
  text: string;
}

const PACKAGE_MANAGER = /\b(npm|pnpm|yarn|bun)\b/;
const SHELL_SCRIPT = /\.(sh|bash|mk)$/;
/** The word after one of these is a file that is run, and not one that is compiled or measured. */
const RUNS_NEXT_WORD = /^(node|tsx|python[\d.]*|-r|-c|--(require|import|config|file|reporter|test-reporter))$/;
const BUILD_FILES: [tool: RegExp, files: RegExp][] = [
  [/\bmake\b/, /(^|\/)(GNUm|M|m)akefile$/],
  [/\bjust\b/, /(^|\/)\.?[Jj]ustfile$/],
  [/\b(cmake|ctest)\b/, /(^|\/)CMakeLists\.txt$/],
  [/\bmvnw?\b/, /(^|\/)(pom\.xml|\.mvn\/.*)$/],
  [/\bgradlew?\b/, /\.gradle(\.kts)?$/],
];

/**
 * Follows a command by its words, without running it. From `make check` it reaches the Makefile, from a line
 * `npm test` there the scripts `pretest`, `test` and `posttest`, and from `node run.js` in one of those the file.
 */
export function reachOf(command: string, { files, blobs, cwd = "" }: Project): Reach {
  const reach: Reach = {
    scripts: new Set(),
    innerScripts: new Set(),
    named: new Set(),
    packageScripts: new Set(),
    text: "",
  };
  const manifests = Object.keys(files)
    .filter((path) => posix.basename(path) === "package.json")
    .map((path) => packageScripts(files, path, blobs));
  const textOf = (path: string): string => (files[path] ? blobText(blobs, files[path].blob) : "");

  const pending = [{ text: command, isShellScript: false }];
  const addScript = (path: string): void => {
    if (!reach.scripts.has(path))
      pending.push({ text: textOf(path).replace(/^\s*#.*$/gm, ""), isShellScript: SHELL_SCRIPT.test(path) });
    reach.scripts.add(path);
  };
  const addPackageScript = (name: string): void => {
    const text = manifests.flatMap((scripts) => scripts.get(name) ?? []).join("\n");
    if (!reach.packageScripts.has(name)) pending.push({ text, isShellScript: false });
    reach.packageScripts.add(name);
  };

  for (const { text, isShellScript } of pending) {
    reach.text += `${text}\n`;
    const words = text.split(/[\s;&|<>()'"=]+/);
    for (const [index, word] of words.entries()) {
      const path = posix.join(cwd, word);
      const entry = Object.hasOwn(files, path) ? files[path] : undefined;
      if (!entry) continue;
      const isRun = entry.mode === "executable" || RUNS_NEXT_WORD.test(previousWord(words, index));
      if (isShellScript && SHELL_SCRIPT.test(path) && !reach.scripts.has(path)) reach.innerScripts.add(path);
      if (SHELL_SCRIPT.test(path)) addScript(path);
      else if (isRun || (text === command && !languageOf(path))) reach.named.add(path);
    }
    for (const [tool, pattern] of BUILD_FILES) {
      if (tool.test(text)) for (const path of Object.keys(files)) if (pattern.test(path)) addScript(path);
    }
    if (!PACKAGE_MANAGER.test(reach.text)) continue;
    for (const name of scriptsNamedBy(words, manifests)) {
      for (const each of [`pre${name}`, name, `post${name}`]) addPackageScript(each);
    }
  }
  reach.text += [...reach.named].map(textOf).join("\n");
  return reach;
}

/** Options between a program and its file are passed over, as in `python3 -u check.py`. */
function previousWord(words: string[], index: number): string {
  return words.slice(0, index).findLast((word) => RUNS_NEXT_WORD.test(word) || !word.startsWith("-")) ?? "";
}

/** `npm t` is `npm test`, and `run-s test:*` names several. */
function scriptsNamedBy(words: string[], manifests: Map<string, string>[]): string[] {
  const names = manifests.flatMap((scripts) => [...scripts.keys()]);
  const isNamed = (name: string, word: string): boolean =>
    word === name ||
    (word === "t" && name === "test") ||
    (/:\*+$/.test(word) && name.startsWith(word.replace(/\*+$/, "")));
  return names.filter((name) => words.some((word) => isNamed(name, word)));
}
