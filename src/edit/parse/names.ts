import type { Lines } from "../lines.js";
import { isComment } from "../placeholder.js";
import type { FileName } from "./edit.js";

type IsKnown = (path: string) => boolean;

const PATH = /^(?:[A-Za-z]:)?[\p{L}\p{N}_@~+$.\\/[\]-]+$/u;
const ENDS_LIKE_A_FILE =
  /\.[A-Za-z][\w+-]{0,11}$|^(?:.*\/)?(?:Makefile|Dockerfile|LICENSE|README|Gemfile)$|\/\.?\w[\w-]*$/;
/** As in `File: a.py`, `New file 2: a.py` and `Updated a.py`. */
const CAPTION = /^(?:(?:[\p{L}\p{N}]+ ){0,2}[\p{L}\p{N}]+[:：]\s*|\p{Lu}\p{Ll}+ )/u;
const REMARK = /\s*\(.*\)$|\s+[-–—] .*$|:\d+(?:-\d+)?$/;
const MAX_LENGTH = 300;

/** The file that a line names, if naming it is all that the line does. */
export function nameOnLine(line: string, isKnown: IsKnown): FileName | undefined {
  const written = line.trim();
  if (written === "" || written.length > MAX_LENGTH) return undefined;
  if (isKnown(written)) return { text: written, source: "line" };
  const bare = written
    .replace(/^<\w+ \w+=(.*)>$|^\[([^\]]+)\]\(.*\)$/, "$1$2")
    .replace(/<\/?\w+>|[*`"'“”]|\\(?=_)/g, "")
    .replace(/^(?:#+|\/\/|\/ |<!--|[-=>;+•]+ |\d+[.)] |\p{Extended_Pictographic}\ufe0f?|\s)+/u, "")
    .replace(/(?:-->| \/| [-=]{2,}|[:：\s])+$/, "");
  const text = [bare, bare.replace(CAPTION, "")]
    .flatMap((part) => [part, part.replace(REMARK, "")])
    .map((part) => part.replace(/^\[(.*)\]$|^<(.*)>$/, "$1$2"))
    .find((part) => isKnown(part) || isPathLike(part));
  if (text === undefined) return undefined;
  return text === written ? { text, source: "line" } : { text, source: "line", decorated: written };
}

/** Whether a line is a comment that only names a file. */
export function isNameComment(line: string, path: string): boolean {
  return isComment(line) && nameOnLine(line, (text) => text === path) !== undefined;
}

/** The name on the last line of some prose, or on a heading just before that line. */
export function labelIn(prose: Lines, isKnown: IsKnown): FileName | undefined {
  const recent = prose.slice(-8).filter((line) => !/^\s*(?:<\/?\w+>|\[\/?[A-Z]+\])?\s*$/.test(line));
  const heading = recent.at(-2) ?? "";
  const isHeading = isKnown(heading.trim()) || /^(?:#|\*\*)/.test(heading);
  return nameOnLine(recent.at(-1) ?? "", isKnown) ?? (isHeading ? nameOnLine(heading, isKnown) : undefined);
}

/** The file that a fence's own line names, as in ```` ```js title="src/a.js" ```` or ```` ```js:src/a.js ````. */
export function nameInInfo(info: string, isKnown: IsKnown): FileName | undefined {
  const text = info.split(/[\s:="'{}]+/).find((word) => isKnown(word) || isPathLike(word));
  return text === undefined ? undefined : { text, source: "line", decorated: info };
}

/** The words of a text that could be paths. */
export function pathsIn(prose: string): string[] {
  const words = prose.split(/[^\w@~+$.\\/-]+/).filter((word) => word.length <= MAX_LENGTH);
  const paths = words.map((word) => word.replace(/\.+$/, "").replace(/^\.\//, "")).filter(isPathLike);
  // Node.js is no file, and neither is an ending such as `.ts`.
  return [...new Set(paths.filter((path) => !/^(?:(?:Node|Vue|Next|React|Express)\.js|\.\w{1,2})$/i.test(path)))];
}

export function isPathLike(text: string): boolean {
  return PATH.test(text) && ENDS_LIKE_A_FILE.test(text) && !/^(?:e\.g|i\.e)$/i.test(text);
}
