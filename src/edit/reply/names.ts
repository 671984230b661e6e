import type { FileName } from "./edit.js";

const PATH = /^(?:[A-Za-z]:)?[\p{L}\p{N}_@~+$.\\/[\]-]+$/u;
const ENDS_LIKE_A_FILE =
  /\.[A-Za-z][\w+-]{0,11}$|^(?:.*\/)?(?:Makefile|Dockerfile|LICENSE|README|Gemfile)$|\/\.?\w[\w-]*$/;
const LABEL =
  /^(?:(?:the |new |updated?|modified|modify|complete|full|final|revised|create|edit|in|for|changes (?:to|in|for)) ?)*(?:file ?(?:name|path)?|path)?(?: \d+)?(?::\s*|\s+)/i;
const MAX_LENGTH = 300;

/** The file that a line names, if naming it is all that the line does. */
export function nameOnLine(line: string, isKnown: (path: string) => boolean): FileName | undefined {
  const written = line.trim();
  if (written === "" || written.length > MAX_LENGTH) return undefined;
  if (isKnown(written)) return { text: written, source: "line" };
  const bare = written
    .replace(/^<(?:file|path|filename)(?: (?:path|name)=|>)(.*?)(?:<\/\w+)?>$/, "$1")
    .replace(/^\[([^\]]+)\]\(.*\)$/, "$1")
    .replace(/[*`"'“”]|\\(?=_)/g, "")
    .replace(/^(?:#+|\/\/|\/ |<!--|[-=>;+•]+ |\d+[.)] |\p{Extended_Pictographic}\ufe0f?|\s)+/u, "")
    .replace(/(?:-->| \/| [-=]{2,}|[:\s])+$/, "");
  const unlabelled = bare.replace(LABEL, "");
  const text = [bare, unlabelled]
    .flatMap((part) => [part, part.replace(/\s*\(.*\)$|\s+[-–—] .*$|:\d+(?:-\d+)?$| file$/, "").replace(/[.:]$/, "")])
    .map((part) => part.replace(/^\[(.*)\]$|^<(.*)>$/, "$1$2"))
    .find((part) => isKnown(part) || isPathLike(part));
  if (text === undefined) return undefined;
  return text === written ? { text, source: "line" } : { text, source: "line", decorated: written };
}

/** The file that a fence's first line names, as in ```` ```js title="src/a.js" ```` or ```` ```js:src/a.js ````. */
export function nameInInfo(info: string, isKnown: (path: string) => boolean): FileName | undefined {
  const text = info.split(/[\s:="'{}]+/).find((word) => isKnown(word) || isPathLike(word));
  return text === undefined ? undefined : { text, source: "line", decorated: info };
}

/** The words of a text that could be paths. */
export function pathsIn(prose: string): string[] {
  const words = prose.split(/[\s`"'*,;:()<>!?]+/).filter((word) => word.length <= MAX_LENGTH);
  return [...new Set(words.map((word) => word.replace(/\.+$/, "")).filter(isPathLike))];
}

function isPathLike(text: string): boolean {
  return PATH.test(text) && ENDS_LIKE_A_FILE.test(text) && !/^(?:e\.g|i\.e)$/i.test(text);
}
