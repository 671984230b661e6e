import { parseInline } from "../inline.js";

const DEFAULT_WIDTH = 72;
const NARROWEST = 10;
const UNDERLINES = ["=", "-", "~"];
const BULLETS = ["•", "◦", "‣"];
const CALLOUT_SIGNS = { note: "ℹ", tip: "★", warning: "⚠" };

/**
 * Renders blocks as plain text, for terminals and for the offline manual.
 * Links are numbered in the text and listed at the end.
 *
 * @param {object[]} blocks
 * @param {{ width?: number }} [options] `width` is in columns.
 */
export function render(blocks, options = {}) {
  const context = { width: DEFAULT_WIDTH, ...options, depth: 0, links: [] };
  const lines = renderBlocks(blocks, context);
  if (context.links.length > 0) {
    lines.push("", ...context.links.map((href, index) => `[${index + 1}] ${href}`));
  }
  return lines.map((line) => `${line.trimEnd()}\n`).join("");
}

/** The manual's front page: each title, a row of dots and its file. */
export function renderIndex(title, pages, { width = DEFAULT_WIDTH } = {}) {
  const rows = pages.map((page) => {
    const dots = Math.max(2, width - columnsOf(page.title) - columnsOf(page.href) - 2);
    return `${page.title} ${".".repeat(dots)} ${page.href}`;
  });
  return [title, UNDERLINES[0].repeat(columnsOf(title)), "", ...rows, ""].join("\n");
}

// From here on everything returns lines, so that a container can indent what is in it.
function renderBlocks(blocks, context) {
  return separated(blocks.map((block) => renderBlock(block, context)));
}

function renderBlock(block, context) {
  switch (block.type) {
    case "heading":
      return renderHeading(block, context);
    case "paragraph":
      return wrap(renderInline(block.text, context), context.width);
    case "code":
      return renderCode(block);
    case "quote":
      return indent(renderBlocks(block.children, narrower(context, 2)), "│ ");
    case "callout":
      return renderCallout(block, context);
    case "list":
      return renderList(block, context);
    case "table":
      return renderTable(block, context);
    case "rule":
      return ["─".repeat(context.width)];
    default:
      throw new TypeError(`Unknown block: ${block.type}`);
  }
}

/*
Levels 1 to 3 are underlined as far as their longest line. Deeper ones get a “§”.

Überblick
=========

§ Details
*/
function renderHeading(block, context) {
  const text = renderInline(block.text, context);
  const character = UNDERLINES[block.level - 1];
  if (!character) return wrap(`§ ${text}`, context.width);
  const lines = wrap(text, context.width);
  return [...lines, character.repeat(Math.max(...lines.map((line) => line.length)))];
}

// Code is never wrapped: a broken command is worse than a long line.
function renderCode(block) {
  const lines = indent(block.text.split("\n"), "    ");
  return block.title ? [`${block.title}:`, ...lines] : lines;
}

function renderCallout(block, context) {
  const inner = narrower(context, 2);
  const title = wrap(renderInline(block.title, context), inner.width);
  const body = renderBlocks(block.children, inner);
  return hang([...title, ...body], `${CALLOUT_SIGNS[block.kind]} `);
}

function renderList(block, context) {
  const markers = block.items.map((_, index) =>
    block.ordered ? `${block.start + index}.` : BULLETS[context.depth % BULLETS.length],
  );
  const markerWidth = Math.max(...markers.map(columnsOf));
  const items = block.items.map((item, index) => {
    let marker = `${pad(markers[index], markerWidth, "right")} `;
    if (item.checked !== undefined) {
      marker = `[${item.checked ? "x" : " "}] `;
    }
    return renderItem(item, marker, block.loose, context);
  });
  return block.loose ? separated(items) : items.flat();
}

function renderItem(item, marker, loose, context) {
  const inner = { ...narrower(context, columnsOf(marker)), depth: context.depth + 1 };
  const parts = item.children.map((child) => renderBlock(child, inner));
  return hang(loose ? separated(parts) : parts.flat(), marker);
}

/*
Option  Default
======  =======
width        72
*/
function renderTable(block, context) {
  const [head, ...rows] = [block.head, ...block.rows].map((cells) =>
    cells.map((cell) => renderInline(cell, context)),
  );
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((cells) => columnsOf(cells[column]))));
  const totalWidth = widths.reduce((total, width) => total + width + 2, -2);
  if (totalWidth > context.width && rows.length > 0) return renderRecords(head, rows, context);

  const renderRow = (cells) => cells.map((cell, column) => pad(cell, widths[column], block.align[column])).join("  ");
  return [renderRow(head), renderRow(widths.map((width) => "=".repeat(width))), ...rows.map(renderRow)];
}

// A table that does not fit becomes one "Header: value" record for each row.
function renderRecords(head, rows, context) {
  const records = rows.map((cells) =>
    cells.flatMap((cell, column) => {
      if (cell === "") return [];
      const label = `${head[column]}: `;
      return hang(wrap(cell, narrower(context, columnsOf(label)).width), label);
    }),
  );
  return separated(records);
}

function renderInline(source, context) {
  return renderSpans(parseInline(source), context);
}

function renderSpans(spans, context) {
  return spans.map((span) => renderSpan(span, context)).join("");
}

function renderSpan(span, context) {
  switch (span.type) {
    case "text":
      return span.text;
    case "code":
      return `‘${span.text}’`;
    case "strong":
      return `*${renderSpans(span.children, context)}*`;
    case "emphasis":
      return `_${renderSpans(span.children, context)}_`;
    case "image":
      return span.text === "" ? "" : `(image: ${span.text})`;
    case "link":
      return renderLink(span, context);
    default:
      throw new TypeError(`Unknown span: ${span.type}`);
  }
}

function renderLink(span, context) {
  const label = renderSpans(span.children, context);
  let href = span.href;
  if (!/^([a-z][a-z0-9+.-]*:|\/\/)/i.test(href)) {
    // Text files have no anchors.
    href = href.replace(/#.*/, "");
    href = href.replace(/^([^?#]*)\.md(?=[?#]|$)/, "$1.txt");
  }
  if (href === "" || href === label) return label;
  if (!context.links.includes(href)) context.links.push(href);
  return `${label}[${context.links.indexOf(href) + 1}]`;
}

function narrower(context, columns) {
  return { ...context, width: Math.max(NARROWEST, context.width - columns) };
}

/** Joins groups of lines with one empty line between them. */
function separated(groups) {
  return groups.flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}

function indent(lines, prefix) {
  return lines.map((line) => prefix + line);
}

/** Puts `marker` before the first line, and lines the others up under the text. */
function hang(lines, marker) {
  const [first = "", ...rest] = lines;
  return [marker + first, ...indent(rest, " ".repeat(columnsOf(marker)))];
}

function pad(text, width, align) {
  const spare = Math.max(0, width - columnsOf(text));
  const before = { left: 0, center: Math.floor(spare / 2), right: spare }[align];
  return " ".repeat(before) + text + " ".repeat(spare - before);
}

/** Breaks at spaces. A word that is too long gets a line to itself. */
function wrap(text, width) {
  const lines = [];
  let current = "";
  for (const word of text.split(/ +/)) {
    if (current === "") {
      current = word;
    } else if (columnsOf(current) + 1 + columnsOf(word) <= width) {
      current += ` ${word}`;
    } else {
      lines.push(current);
      current = word;
    }
  }
  return [...lines, current];
}

/** How many columns the text takes in a terminal. */
function columnsOf(text) {
  return text.length;
}
