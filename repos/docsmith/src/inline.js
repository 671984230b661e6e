// Tried in order at each position.
const PATTERNS = [
  [/^\\([!-/:-@[-`{-~])/, (match) => ({ type: "text", text: match[1] })],
  [/^(`+)(?!`)(.*?[^`])\1(?!`)/, (match) => ({ type: "code", text: match[2].trim() })],
  [/^!\[([^\]]*)\]\(([^\s)]+)\)/, (match) => ({ type: "image", text: match[1], src: match[2] })],
  [/^\[([^\]]+)\]\(([^\s)]+)\)/, (match) => ({ type: "link", children: parseInline(match[1]), href: match[2] })],
  [/^<(https?:[^\s>]+)>/, (match) => ({ type: "link", children: [{ type: "text", text: match[1] }], href: match[1] })],
  [/^\*\*(?=\S)(.*?\S)\*\*/, (match) => ({ type: "strong", children: parseInline(match[1]) })],
  [/^\*(?=[^\s*])(.*?[^\s*])\*/, (match) => ({ type: "emphasis", children: parseInline(match[1]) })],
  [/^(`+|.[^\\`![<*]*)/s, (match) => ({ type: "text", text: match[1] })],
];

/** Parses the text of one block into spans: text, code, image, link, strong and emphasis. */
export function parseInline(source) {
  const spans = [];
  let rest = source;
  while (rest !== "") {
    const [pattern, build] = PATTERNS.find(([candidate]) => candidate.test(rest));
    const match = pattern.exec(rest);
    const span = build(match);
    if (span.type === "text" && spans.at(-1)?.type === "text") spans.at(-1).text += span.text;
    else spans.push(span);
    rest = rest.slice(match[0].length);
  }
  return spans;
}

/** The words of some inline Markdown, without its markup. */
export function plainText(source) {
  const textOf = (span) => (span.children ? span.children.map(textOf).join("") : span.text);
  return parseInline(source).map(textOf).join("");
}

/** The target of every link, as written. */
export function linksIn(source) {
  const targets = (span) => (span.type === "link" ? [span.href] : (span.children ?? []).flatMap(targets));
  return parseInline(source).flatMap(targets);
}
