import { walk } from "../blocks.js";
import { parseInline, plainText } from "../inline.js";

const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const SAFE_SCHEMES = ["http", "https", "mailto"];
const SHELLS = ["console", "shell-session"];

/**
 * Renders blocks as an HTML fragment.
 *
 * @param {object[]} blocks
 * @param {{ permalinks?: boolean }} [options] `permalinks` adds a ¶ link to each heading.
 */
export function render(blocks, options = {}) {
  const ids = new Map(outline(blocks).map((entry) => [entry.block, entry.id]));
  return renderBlocks(blocks, { permalinks: false, ...options, ids });
}

/** The headings in reading order, each with the id that it has in the page. */
export function outline(blocks) {
  const counts = new Map();
  const entries = [];
  for (const block of walk(blocks)) {
    if (block.type !== "heading") continue;
    const text = plainText(block.text);
    const slug = slugify(text);
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    entries.push({ block, level: block.level, text, id: count === 0 ? slug : `${slug}-${count}` });
  }
  return entries;
}

// "What’s new?" → "whats-new"
function slugify(text) {
  return text
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}

/** "On this page": the headings of levels 2 and 3. A page with fewer than two gets none. */
export function renderContents(blocks) {
  const entries = outline(blocks).filter((entry) => entry.level === 2 || entry.level === 3);
  if (entries.length < 2) return "";
  const items = entries.map(
    (entry) => `<li class="level-${entry.level}"><a href="#${entry.id}">${escapeHtml(entry.text)}</a></li>`,
  );
  return ['<nav class="contents">', "<ul>", ...items, "</ul>", "</nav>"].join("\n");
}

/**
 * A whole document around a rendered fragment. Links are { title, href }, relative to the page.
 */
export function renderPage({ title, siteTitle, language, description, body, contents, menu, previous, next }) {
  return [
    "<!doctype html>",
    `<html lang="${escapeHtml(language)}">`,
    "<head>",
    '<meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    description && `<meta name="description" content="${escapeHtml(description)}">`,
    `<title>${escapeHtml(title === siteTitle ? title : `${title} · ${siteTitle}`)}</title>`,
    "</head>",
    "<body>",
    renderMenu(menu),
    "<main>",
    body,
    "</main>",
    contents,
    previous && `<a rel="prev" href="${escapeHtml(previous.href)}">← ${escapeHtml(previous.title)}</a>`,
    next && `<a rel="next" href="${escapeHtml(next.href)}">${escapeHtml(next.title)} →</a>`,
    "</body>",
    "</html>",
  ]
    .filter(Boolean)
    .join("\n");
}

function renderMenu(menu) {
  const items = menu.map(({ title, href, current }) => {
    const marker = current ? ' aria-current="page"' : "";
    return `<li><a href="${escapeHtml(href)}"${marker}>${escapeHtml(title)}</a></li>`;
  });
  return ['<nav class="menu">', "<ul>", ...items, "</ul>", "</nav>"].join("\n");
}

function renderBlocks(blocks, context) {
  return blocks.map((block) => renderBlock(block, context)).join("\n");
}

function renderBlock(block, context) {
  switch (block.type) {
    case "heading":
      return renderHeading(block, context);
    case "paragraph":
      return `<p>${renderInline(block.text, context)}</p>`;
    case "code":
      return renderCode(block);
    case "quote":
      return `<blockquote>\n${renderBlocks(block.children, context)}\n</blockquote>`;
    case "callout":
      return renderCallout(block, context);
    case "list":
      return renderList(block, context);
    case "table":
      return renderTable(block, context);
    case "rule":
      return "<hr>";
    default:
      throw new TypeError(`Unknown block: ${block.type}`);
  }
}

function renderHeading(block, context) {
  const id = context.ids.get(block);
  const permalink = context.permalinks ? ` <a class="permalink" href="#${id}">¶</a>` : "";
  return `<h${block.level} id="${id}">${renderInline(block.text, context)}${permalink}</h${block.level}>`;
}

function renderCode(block) {
  const attribute = block.language ? ` class="language-${escapeHtml(block.language)}"` : "";
  const lines = block.text.split("\n").map((line) => renderCodeLine(line, block.language));
  const code = `<pre><code${attribute}>${lines.join("\n")}</code></pre>`;
  if (!block.title) return code;
  return `<figure>\n<figcaption>${escapeHtml(block.title)}</figcaption>\n${code}\n</figure>`;
}

// The style sheet keeps prompts out of the selection, so that a command can be copied.
function renderCodeLine(line, language) {
  if (SHELLS.includes(language) && line.startsWith("$ ")) {
    return `<span class="prompt">$ </span>${escapeHtml(line.slice(2))}`;
  }
  if (language === "diff" && /^[+-]/.test(line)) {
    const tag = line.startsWith("+") ? "ins" : "del";
    return `<${tag}>${escapeHtml(line)}</${tag}>`;
  }
  return escapeHtml(line);
}

function renderCallout(block, context) {
  return [
    `<aside class="callout ${block.kind}">`,
    `<p class="title">${renderInline(block.title, context)}</p>`,
    renderBlocks(block.children, context),
    "</aside>",
  ].join("\n");
}

function renderList(block, context) {
  const tag = block.ordered ? "ol" : "ul";
  const start = block.ordered && block.start !== 1 ? ` start="${block.start}"` : "";
  const items = block.items.map((item) => renderItem(item, block.loose, context));
  return [`<${tag}${start}>`, ...items, `</${tag}>`].join("\n");
}

function renderItem(item, loose, context) {
  const parts = item.children.map((child, index) => {
    const bare = !loose && index === 0 && child.type === "paragraph";
    return bare ? renderInline(child.text, context) : renderBlock(child, context);
  });
  if (!item.checked) return `<li>${parts.join("\n")}</li>`;
  const box = `<input type="checkbox" disabled${item.checked ? " checked" : ""}>`;
  return `<li class="task">${box} ${parts.join("\n")}</li>`;
}

function renderTable(block, context) {
  const renderRow = (cells, tag) => {
    const rendered = cells.map((cell, column) => {
      const align = block.align[column] === "left" ? "" : ` class="${block.align[column]}"`;
      return `<${tag}${align}>${renderInline(cell, context)}</${tag}>`;
    });
    return `<tr>${rendered.join("")}</tr>`;
  };
  return [
    "<table>",
    `<thead>${renderRow(block.head, "th")}</thead>`,
    "<tbody>",
    ...block.rows.map((cells) => renderRow(cells, "td")),
    "</tbody>",
    "</table>",
  ].join("\n");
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
      return escapeHtml(span.text);
    case "code":
      return `<code>${escapeHtml(span.text)}</code>`;
    case "strong":
      return `<strong>${renderSpans(span.children, context)}</strong>`;
    case "emphasis":
      return `<em>${renderSpans(span.children, context)}</em>`;
    case "image":
      return `<img src="${escapeHtml(span.src)}" alt="${escapeHtml(span.text)}">`;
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
    href = href.replace(/^([^?#]*)\.md(?=[?#]|$)/, "$1.html");
  }
  if (!isSafe(href)) return label;
  return `<a href="${escapeHtml(href)}">${label}</a>`;
}

function isSafe(href) {
  const scheme = /^([^/?#]*):/.exec(href)?.[1];
  return scheme === undefined || SAFE_SCHEMES.includes(scheme.toLowerCase());
}

export function escapeHtml(text) {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character]);
}
