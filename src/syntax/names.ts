const KEYWORD =
  /^\s*(?:(?:export|default|async|pub(?:\(\w+\))?|public|private|protected|static|abstract|final) )*(?:def|class|function\*?|func(?: \([^()]*\))?|fn|struct|interface|enum|trait|impl)\s+(\w+)/;
const ARROW =
  /^\s*(?:export )?(?:const|let|var) (\w+)(?::[^=]+)? = (?:async )?(?:function\b|\(.*\)(?::[^=]+)? =>|\w+ =>)/;
const METHOD = /^\s*(?:[\w<>[\]]+ )*(?!(?:if|for|while|switch|catch|function)\b)(#?\w+)\([^()]*\)[^;=()]{0,80}\{\s*$/;
const TEXT = /"""[\s\S]*?(?:"""|$)|\/\*[\s\S]*?(?:\*\/|$)|(?:\bf)?(?:"(?!"")[^"\n]*"|'[^'\n]*')|`[^`]*`|(?:#|\/\/).*/g;
const MAX_LENGTH = 300;

/** The function, method or type whose header this line is. It goes by pattern, so it needs no grammar and no whole file. */
export function definedName(line: string): string | undefined {
  if (line.length > MAX_LENGTH) return undefined;
  return (KEYWORD.exec(line) ?? ARROW.exec(line) ?? METHOD.exec(line))?.[1];
}

/** The innermost definition that the last of these lines is indented under. */
export function definitionAround(lines: readonly string[]): string | undefined {
  const [last = "", ...above] = lines.filter((line) => /\w/.test(line)).reverse();
  let margin = depthOf(last);
  for (const line of above) {
    if (depthOf(line) >= margin) continue;
    margin = depthOf(line);
    const name = definedName(line);
    if (name) return name;
  }
  return undefined;
}

/** The names that some lines define, top-level constants included. */
export function definedNames(lines: readonly string[]): Set<string> {
  const constant = /^(?:export )?(?:const|let|var) (\w+)|^([A-Z][A-Z_\d]*)(?::[^=]+)? =/;
  return new Set(lines.flatMap((line) => definedName(line) ?? constant.exec(line)?.slice(1).join("") ?? []));
}

/** The same, without the members of a class that the lines show: any two classes may share `__init__`. */
export function outermostNames(lines: readonly string[]): Set<string> {
  const margin = lines.filter(definedName).reduce((least, line) => Math.min(least, depthOf(line)), Infinity);
  return definedNames(lines.filter((line) => depthOf(line) <= margin));
}

/** The words of some code, which are all the names that it could use. */
export function wordsIn(lines: readonly string[]): Set<string> {
  return new Set(lines.join("\n").match(/#?[\w$]+/g));
}

/** The words outside comments and strings, with those that a string interpolates. A member keeps the dot before it. */
export function codeWordsIn(lines: readonly string[]): string[] {
  const interpolated = (text: string): string => (/^[f`]/.test(text) && text.match(/\{[^{}]*\}/g)?.join("")) || " ";
  const code = lines.join("\n").replace(TEXT, interpolated);
  return code.match(/(?:(?<!\.)\.)?[\w$]+/g) ?? [];
}

/** The same words, with no regard to whether they are members. */
export function namesUsedIn(lines: readonly string[]): string[] {
  return codeWordsIn(lines).map((word) => word.replace(".", ""));
}

function depthOf(line: string): number {
  return line.search(/\S/);
}
