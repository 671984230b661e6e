/** A named piece of text in a tool call. `value` is `undefined` where its end cannot be found. */
export interface Field {
  role: "path" | "old" | "new" | "content" | "other";
  value: string | undefined;
}

/** A field's role follows from the words in its name, whichever tool it was meant for. */
const ROLES: [Field["role"], RegExp][] = [
  ["old", /^(?:old|search|find|original|before|from)(?:_?(?:str|string|text|code|content|block|lines))?$/i],
  [
    "new",
    /^(?:new|replace(?:ment)?|updated|modified|after|to|with)(?:_?(?:str|string|text|code|content|block|lines|with))?$/i,
  ],
  ["path", /path$|file(?:_?name)?$/i],
  ["content", /(?:contents?|text|code|code_edit|body|source|data)$/i],
];

const OPENING = new RegExp(
  [
    String.raw`<[^\s<>=/]*(?:param|arg)\w*(?:=|\s+name=)["']?(?<parameter>\w+)[^<>]*>`,
    String.raw`<arg_key>(?<key>\w+)</arg_key>\s*<arg_value>`,
    String.raw`<(?<tag>[\w-]+)(?<attributes>\s[^<>]*)?>`,
    String.raw`"(?<file>[\w./-]+\.\w+)"\s*:\s*(?="(?:[^"\\]|\\[^n])*\\n)"`,
    String.raw`(?:(?<name>\b\w+)["']?\s*[:=]|[[,(](?!\s*"[\w./-]+"\s*:))\s*(?<quote>"""|'''|"|(?<=[:=]\s*)')`,
  ].join("|"),
);
const PARAMETER_END = /<\/[^\s<>]*(?:param|arg)\w*>/;
const PATH_ATTRIBUTE = /\b\w*(?:path|file|filename|name)=["']([^"']+\.\w+)["']/i;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "", f: "\f", '"': '"', "'": "'", "\\": "\\", "/": "/" };
/** How much punctuation, and how many names and numbers, may stand between two fields of one call. */
const MAX_GAP = 300;

/**
 * Reads the run of fields that a text starts with, in XML, JSON or the syntax of a function call. All of
 * `<path>a.py</path>`, `<parameter=path>a.py</parameter>`, `"path": "a.py"` and `path='a.py'` give one field.
 * A key that is itself a path, with several lines as its value, gives a path and its content.
 */
export function readFields(text: string): { fields: Field[]; length: number } {
  const fields: Field[] = [];
  let at = 0;
  for (;;) {
    const ahead = text.slice(at, at + MAX_GAP);
    const found = OPENING.exec(ahead);
    if (!found || /```|<{5}/.test(ahead.slice(0, found.index))) return { fields, length: at };
    at += found.index + found[0].length;
    const { parameter, key, tag, attributes = "", name = "", file, quote = file && '"' } = found.groups ?? {};
    const rest = text.slice(at);
    const path = file ?? PATH_ATTRIBUTE.exec(attributes)?.[1];
    if (path) fields.push({ role: "path", value: path });
    const role = path && roleOf(tag ?? "") !== "old" ? "content" : roleOf(parameter ?? key ?? tag ?? name);
    // Other tags only hold fields, and so do those that go on with a tag that has a role.
    const holdsFields = roleOf(/^\s*<([\w-]+)/.exec(rest)?.[1] ?? "") !== "other";
    if (tag && (holdsFields || (role === "other" && !/diff|patch|command/i.test(tag)))) continue;
    const { value, length } = quote ? readString(rest, quote) : readElement(rest, tag);
    fields.push({ role, value });
    if (value === undefined) return { fields, length: at };
    at += length;
  }
}

export function startsField(line: string): boolean {
  return OPENING.test(line.slice(0, MAX_GAP));
}

/** Undoes the backslash escapes of a string literal. */
export function unescapeString(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (written, hex?: string, char = "") =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[char] ?? written),
  );
}

function roleOf(name: string): Field["role"] {
  return ROLES.find(([, pattern]) => pattern.test(name))?.[0] ?? "other";
}

/** A string ends at its first bare quote. If the call does not go on from there, the model forgot to escape one. */
function readString(text: string, quote: string): { value?: string; length: number } {
  let end = 0;
  while (end < text.length && !text.startsWith(quote, end)) end += text[end] === "\\" ? 2 : 1;
  const length = end + quote.length;
  const goesOn = end < text.length && /^(?:\s*[,})\]]|[ \t]*(?:\n|$))/.test(text.slice(length, length + MAX_GAP));
  return { value: goesOn ? unescapeString(text.slice(0, end)) : undefined, length };
}

function readElement(text: string, tag: string | undefined): { value?: string; length: number } {
  const closer = tag ? `</${tag}>` : PARAMETER_END.exec(text)?.[0];
  const end = closer ? text.indexOf(closer) : -1;
  if (end < 0) return { length: 0 };
  const inner = text.slice(0, end).replace(/^\s*<!\[CDATA\[(.*)\]\]>\s*$/s, "$1");
  return { value: inner.replace(/^[ \t]*\n/, "").replace(/\n[ \t]*$/, ""), length: end + (closer?.length ?? 0) };
}
