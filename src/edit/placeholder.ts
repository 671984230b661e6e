const COMMENT = /^(?:\/\/+|#+(?![\w[!])|#(?=\.)|\{?\/\*+|\*(?=\s|\/|$)|<!--|--(?=\s)|;+(?=\s|;)|%+(?=\s)|\(\*)/;
const COMMENT_END = /(?:\*\/\}?|-->|\*\))$/;
const CODE =
  "(?:code|implementations?|logic|functions?|methods?|class(?:es)?|file|module|body|imports?|content|lines?|definitions?|" +
  "fields|properties|members|helpers?|exports|tests|cases|loop|constructor|sections?|operations|entries|stuff|parts?)";
const SAME =
  "(?:unchanged|unmodified|untouched|omitted|elided|not shown|as before|as is|as-is|as it is|as it was|as they are|as above|intact|the same|(?:remains?|stays?|is|are) the same)";
const FILLER = "(?:[\\w`'()./,-]+ ){0,4}";
/** Each phrase is the whole comment, so that a comment which only uses one of its words is left alone. */
const PHRASES = [
  `(?:the |keep (?:the )?)?(?:rest|remainder) of ${FILLER}${CODE}(?: ${FILLER}(?:${SAME}|here|follows|continues|same))?`,
  `(?:the )?(?:rest|remainder|everything else|all else)(?: of)? ${FILLER}${SAME}`,
  `(?:keep |your |all |the )*(?:existing|previous|original|remaining|unchanged) ${FILLER}${CODE}(?: ${FILLER}(?:${SAME}|here|above|below|continues))?`,
  `(?:all )?(?:other|more|same) ${FILLER}${CODE} ${FILLER}(?:${SAME}|here)`,
  `(?:[\\w\`()]+ ){0,2}${CODE} (?:(?:remains?|stays?|is|are|left) )?${SAME}`,
  `(?:[\\w\`().]+,? ){1,4}(?:remains?|stays?) (?:unchanged|the same|as before|as is)`,
  `(?:${SAME}|same as (?:before|above)|no (?:other |further )?changes?(?: here| below| above| needed)?|same|etc|snip)`,
  `(?:keep|leave) (?:the )?(?:rest|everything else)(?: ${FILLER}${SAME})?`,
  `no changes (?:to|in|for) ${FILLER}${CODE}`,
  `${FILLER}(?:omitted|truncated|elided) for brevity`,
].map((phrase) => new RegExp(`^${phrase}(?: for brevity)?$`, "i"));
const HINT = new RegExp(`\\b(?:${CODE}|${SAME}|rest|existing|other|same|previous|remaining|more|etc|so on)\\b`, "i");

/** Whether a line stands for code that was left out, as `// ... rest unchanged` does. */
export function isPlaceholder(line: string): boolean {
  const text = line.trim();
  if (text.length > 120) return false;
  const commented = COMMENT.test(text);
  const inner = text.replace(COMMENT, "").replace(COMMENT_END, "").replaceAll("…", "...").trim();
  const bare = inner.replace(/^[[(<{]\s*|\s*[\])>}]$/g, "");
  if (/^(?:\.{3,}|\. \. \.|⋮)[,;]?$/.test(bare)) return true;
  const words = bare
    .replace(/\.{3,}|[()[\]]/g, " ")
    .replace(/[\s.:]+$|^\s+/g, "")
    .replace(/\s+/g, " ");
  // `...rest` is a spread, and `... print(x)` continues a doctest.
  if (!commented) {
    if (/^\.{3} .* \.{3}$/.test(bare)) return HINT.test(words);
    return (
      (bare.startsWith("... ") || /^[[(<].* .*[\])>]$/.test(inner)) && PHRASES.some((phrase) => phrase.test(words))
    );
  }
  if (bare.startsWith("...") && (bare.endsWith("...") || HINT.test(words))) return true;
  if (bare.endsWith("...") && /^(?:the )?(?:rest|existing|other|more|remaining|previous|same)\b/i.test(words))
    return true;
  return PHRASES.some((phrase) => phrase.test(words));
}

/** Whether a line is a comment in one of the common languages. */
export function isComment(line: string): boolean {
  return COMMENT.test(line.trimStart());
}

/** Whether a line is code that a placeholder could have displaced: a stub's `pass` is not. */
export function isWorthKeeping(line: string): boolean {
  return /\w/.test(line) && !isComment(line) && !/^\s*(?:pass\b|raise NotImplemented)/.test(line);
}
