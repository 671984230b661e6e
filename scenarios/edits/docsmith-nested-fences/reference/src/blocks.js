const ATX_HEADING = /^ {0,3}(#{1,6})(?: +(.*?))?(?: +#+)? *$/;
const UNDERLINE = /^ {0,3}(=+|-+) *$/;
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;
const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,}) *(.*)$/;
const QUOTE = /^ {0,3}> ?/;
const LIST_ITEM = /^( {0,3})([-*+]|\d{1,9}[.)]) (.*)$/;
const CALLOUT = /^(note|tip|warning)!(?: +(.*))?$/i;
const TABLE_DIVIDER = /^ *\|? *:?-+:? *(\| *:?-+:? *)*\|? *$/;

// Each gets the lines and a position, and returns { block, next } if the lines there are its own.
// The order matters: "* * *" is a rule before it is a list.
const READERS = [readFence, readHeading, readRule, readQuote, readList, readTable, readParagraph];

/** Parses Markdown into blocks. The text inside them is left for the inline parser. */
export function parseBlocks(source) {
  return parseLines(source.replace(/^\uFEFF/, "").replace(/\r?\n$/, "").split(/\r?\n/));
}

/** Every block, the nested ones too, in reading order. */
export function* walk(blocks) {
  for (const block of blocks) {
    yield block;
    if (block.children) yield* walk(block.children);
    for (const item of block.items ?? []) yield* walk(item.children);
  }
}

/** The pieces of inline Markdown that a block holds itself. */
export function inlineTextsOf(block) {
  switch (block.type) {
    case "heading":
    case "paragraph":
      return [block.text];
    case "callout":
      return [block.title];
    case "table":
      return [...block.head, ...block.rows.flat()];
    default:
      return [];
  }
}

function parseLines(lines) {
  const blocks = [];
  let position = 0;
  while (position < lines.length) {
    if (isBlank(lines[position])) {
      position += 1;
      continue;
    }
    for (const read of READERS) {
      const result = read(lines, position);
      if (result) {
        blocks.push(result.block);
        position = result.next;
        break;
      }
    }
  }
  return blocks;
}

/*
A fenced block, with an optional language and title:

```js title="server.js"
listen(8080);
```

A block that is never closed runs to the end of the document.
*/
function readFence(lines, start) {
  const opening = FENCE.exec(lines[start]);
  if (!opening) return undefined;
  const [, indent, marker, info] = opening;
  const body = [];
  let end = start + 1;
  while (end < lines.length && !closes(lines[end], marker)) {
    body.push(outdent(lines[end], indent.length));
    end += 1;
  }
  return { block: { type: "code", ...parseInfo(info), text: body.join("\n") }, next: end + 1 };
}

function closes(line, marker) {
  const fence = FENCE.exec(line);
  if (!fence) return false;
  return fence[2].startsWith(marker) && isBlank(fence[3]);
}

function parseInfo(info) {
  const language = /^[\w+#-]+(?=\s|$)/.exec(info)?.[0] ?? "";
  const title = /\btitle="([^"]*)"/.exec(info)?.[1] ?? "";
  return { language, title };
}

function readHeading(lines, start) {
  const match = ATX_HEADING.exec(lines[start]);
  if (!match) return undefined;
  return { block: { type: "heading", level: match[1].length, text: match[2] ?? "" }, next: start + 1 };
}

function readRule(lines, start) {
  if (!RULE.test(lines[start])) return undefined;
  return { block: { type: "rule" }, next: start + 1 };
}

/*
A quotation, or a callout if its first line says so:

> Warning! Back up first
> This cannot be undone.
*/
function readQuote(lines, start) {
  const inner = [];
  let end = start;
  while (end < lines.length && QUOTE.test(lines[end])) {
    inner.push(lines[end].replace(QUOTE, ""));
    end += 1;
  }
  if (end === start) return undefined;

  const callout = CALLOUT.exec(inner[0].trim());
  if (!callout) return { block: { type: "quote", children: parseLines(inner) }, next: end };
  const kind = callout[1].toLowerCase();
  const title = callout[2] ?? kind[0].toUpperCase() + kind.slice(1);
  return { block: { type: "callout", kind, title, children: parseLines(inner.slice(1)) }, next: end };
}

function readList(lines, start) {
  const first = LIST_ITEM.exec(lines[start]);
  if (!first) return undefined;
  const ordered = isNumber(first[2]);
  const items = [];
  let loose = false;
  let end = start;

  for (;;) {
    const { item, next } = readItem(lines, end);
    items.push(item);
    end = next;
    const following = skipBlank(lines, end);
    const sibling = LIST_ITEM.exec(lines[following] ?? "");
    if (!sibling || RULE.test(lines[following]) || isNumber(sibling[2]) !== ordered) break;
    loose ||= following > end;
    end = following;
  }

  const firstNumber = ordered ? Number.parseInt(first[2], 10) : 1;
  return { block: { type: "list", ordered, start: firstNumber, loose, items }, next: end };
}

// An item goes on for as long as its lines are indented as far as its first word.
function readItem(lines, start) {
  const [, indent, marker, text] = LIST_ITEM.exec(lines[start]);
  const width = indent.length + marker.length + 1;
  const inner = [text];
  let end = start + 1;
  for (;;) {
    const following = skipBlank(lines, end);
    if (following === lines.length || indentOf(lines[following]) < width) break;
    while (end <= following) {
      inner.push(outdent(lines[end], width));
      end += 1;
    }
  }
  return { item: { children: parseLines(inner) }, next: end };
}

function isNumber(marker) {
  return /^\d/.test(marker);
}

function readTable(lines, start) {
  const divider = lines[start + 1] ?? "";
  if (!lines[start].includes("|") || !divider.includes("|") || !TABLE_DIVIDER.test(divider)) return undefined;
  const head = splitRow(lines[start]);
  const align = splitRow(divider).map(alignmentOf);
  if (align.length !== head.length) return undefined;

  const rows = [];
  let end = start + 2;
  while (end < lines.length && lines[end].includes("|")) {
    const cells = splitRow(lines[end]);
    rows.push(head.map((_, column) => cells[column] ?? ""));
    end += 1;
  }
  return { block: { type: "table", head, align, rows }, next: end };
}

function splitRow(line) {
  return line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));
}

function alignmentOf(cell) {
  if (!cell.endsWith(":")) return "left";
  return cell.startsWith(":") ? "center" : "right";
}

/*
A paragraph, or a heading if it turns out to be underlined:

Install
=======
*/
function readParagraph(lines, start) {
  const parts = [lines[start].trim()];
  let end = start + 1;
  while (end < lines.length && !isBlank(lines[end])) {
    const underline = UNDERLINE.exec(lines[end]);
    if (underline) {
      const level = underline[1].startsWith("=") ? 1 : 2;
      return { block: { type: "heading", level, text: parts.join(" ") }, next: end + 1 };
    }
    if (interrupts(lines[end])) break;
    parts.push(lines[end].trim());
    end += 1;
  }
  return { block: { type: "paragraph", text: parts.join(" ") }, next: end };
}

function interrupts(line) {
  // A sentence that wraps before "1984. " must not start a list.
  const item = LIST_ITEM.exec(line);
  if (item && (!isNumber(item[2]) || Number.parseInt(item[2], 10) === 1)) return true;
  return [FENCE, ATX_HEADING, RULE, QUOTE].some((pattern) => pattern.test(line));
}

function isBlank(line) {
  return line.trim() === "";
}

function skipBlank(lines, start) {
  let end = start;
  while (end < lines.length && isBlank(lines[end])) end += 1;
  return end;
}

function indentOf(line) {
  return /^ */.exec(line)[0].length;
}

function outdent(line, width) {
  return line.slice(Math.min(width, indentOf(line)));
}
