const COMMENT = /^(?:\/\/+|#+(?![\w[!])|\{?\/\*+|\*(?=\s|\/|$)|<!--|--(?=\s)|;+(?=\s|;)|%+(?=\s)|\(\*)/;
const COMMENT_END = /(?:\*\/\}?|-->|\*\))$/;
const MAX_LENGTH = 120;
const ONE_LINE_BODY = /(?:(?:\{|[:=] \[)(.*)[}\]][;,]?|\)(?:\s*->[^:]+)?:(?:\s*(?:pass|\.\.\.)(?=\s+#))?(.+))$/;
const MAX_ONE_LINE_BODY = 300;

/** Words that say that something was left as it was. */
const LEFT_ALONE =
  /\b(?:unchanged|unmodified|untouched|omitted|elided|snip|brevity|same|rest|remainder|remaining|existing|previous|original|other|everything else|etc|as (?:before|above|is|it is|it was)|no (?:\w+ )?changes?)\b/i;
/** Words that say nothing of what a program does. */
const ABOUT_CODE = new Set(
  (
    "a all and are as be below above continues content contents code class classes definition definitions file " +
    "follows for function functions go goes here body helper helpers implementation import imports in is it keep " +
    "leave left line lines logic method methods module more needed of remain remains required stay stays test tests " +
    "the this to your"
  ).split(" "),
);
const ENDS_UNCHANGED = /(?:\b(?:unchanged|for brevity)|(?:remains?|stays?) (?:the same|as before|as is))$/i;

/**
 * Whether a line is worded as a stand-in for code that was left out, as `// ... rest unchanged` is. It is one only
 * where code is missing: see apply/placeholders.ts.
 */
export function isPlaceholder(line: string): boolean {
  if (line.length > MAX_LENGTH + 80) return false;
  const inner = line.trim().replace(COMMENT, "").replace(COMMENT_END, "").replaceAll("…", "...").trim();
  const text = inner.replace(/^[[(<{]\s*|\s*[\])>}]$/g, "");
  if (/^(?:\.{3,}|\. \. \.|⋮)[,;]?$/.test(text)) return true;
  const commented = isComment(line);
  // `...rest` is a spread, and `... print(x)` continues a doctest.
  if (!commented && !text.startsWith("... ") && !/^[[(<][\w .]+ [\w .]+[\])>]$/.test(inner)) return false;
  if (text.startsWith("...") && text.endsWith("...")) return true;
  const words = text.replace(/[^\p{L}\p{N}_]+/gu, " ").trim();
  if (!LEFT_ALONE.test(words)) return false;
  if (
    commented &&
    (/^\[.*\]$/.test(inner) || text.startsWith("...") || text.endsWith("...") || ENDS_UNCHANGED.test(words))
  )
    return true;
  const otherWords = words.toLowerCase().replace(new RegExp(LEFT_ALONE, "gi"), "").match(/\S+/g) ?? [];
  return otherWords.every((word) => ABOUT_CODE.has(word));
}

/** Whether a line is a definition or an entry whose body is a placeholder, as in `function on(name) { ... }`. */
export function hasPlaceholderBody(line: string): boolean {
  if (line.length > MAX_ONE_LINE_BODY) return false;
  const [, braces, colon] = ONE_LINE_BODY.exec(line.trimEnd()) ?? [];
  return isPlaceholder(braces ?? colon ?? "");
}

/** A comment that could be a placeholder or an ordinary remark: "keep the existing entries", or one in another language. */
export function mayBePlaceholder(line: string): boolean {
  const isRemark = isComment(line.replace(/^\s*pass\b/, ""));
  return isRemark && line.length <= MAX_LENGTH && (LEFT_ALONE.test(line) || /[^\P{L}a-zA-Z]/u.test(line));
}

/** Whether a line is a comment in one of the common languages. */
export function isComment(line: string): boolean {
  return COMMENT.test(line.trimStart());
}

export function isDecorator(line = ""): boolean {
  return /^\s*@/.test(line);
}

/** Whether a line is code that does something. A comment is not, and neither is the body of a stub. */
export function isRealCode(line: string): boolean {
  return (
    /\w/.test(line) && !isComment(line) && !/^\s*(?:pass\b|raise NotImplemented|throw .*not implemented)/i.test(line)
  );
}
