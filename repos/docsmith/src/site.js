import { posix } from "node:path";
import { inlineTextsOf, parseBlocks, walk } from "./blocks.js";
import * as html from "./html/render.js";
import { linksIn, plainText } from "./inline.js";
import * as text from "./text/render.js";

const DEFAULTS = { title: "Documentation", language: "en", baseUrl: "", permalinks: true, manual: false };
const SUMMARY_LENGTH = 160;
const EXTERNAL = /^([a-z][a-z0-9+.-]*:|\/\/)/i;

/**
 * Builds a site.
 *
 * @param {Record<string, string>} sources File contents by path. What is not Markdown is copied.
 * @param {Partial<typeof DEFAULTS>} [options]
 * @returns {{ files: Record<string, string>, problems: { path: string, code: string, detail: string }[] }}
 */
export function buildSite(sources, options = {}) {
  const settings = { ...DEFAULTS, ...options };
  const files = {};
  const pages = [];
  for (const [path, source] of Object.entries(sources)) {
    if (path.endsWith(".md")) pages.push(loadPage(path, source));
    else files[path] = source;
  }
  pages.sort(inReadingOrder);

  const problems = [...checkLinks(pages, Object.keys(files)), ...checkTitles(pages)];
  for (const page of pages) {
    files[outputPath(page, ".html")] = renderPage(page, pages, settings);
  }
  for (const { from, page } of redirectsOf(pages)) {
    if (from in files) problems.push({ path: page.path, code: "redirect-clash", detail: from });
    else files[from] = renderRedirect(from, page);
  }
  files["search.json"] = JSON.stringify(searchIndex(pages));
  if (settings.baseUrl) files["sitemap.xml"] = sitemap(pages, settings.baseUrl);
  if (settings.manual) Object.assign(files, manual(pages, settings));
  return { files, problems };
}

function loadPage(path, source) {
  const { meta, body } = splitFrontMatter(source);
  const blocks = parseBlocks(body);
  return { path, meta, blocks, title: String(meta.title ?? titleOf(path, blocks)) };
}

/** Splits off the `key: value` lines between two `---` lines at the top of a page. */
export function splitFrontMatter(source) {
  const match = /^\uFEFF?--- *\r?\n(.*?)\r?\n--- *(?:\r?\n|$)/s.exec(source);
  if (!match) return { meta: {}, body: source };
  const meta = {};
  for (const line of match[1].split(/\r?\n/)) {
    const pair = /^([\w-]+):(.*)$/.exec(line);
    if (pair) meta[pair[1]] = parseValue(pair[2].trim());
  }
  return { meta, body: source.slice(match[0].length) };
}

function parseValue(value) {
  if (value === "true" || value === "false") return value === "true";
  if (/^-?\d+$/.test(value)) return Number(value);
  if (/^\[.*\]$/.test(value)) {
    return value
      .slice(1, -1)
      .split(",")
      .map((item) => item.trim())
      .filter((item) => item !== "");
  }
  return value.replace(/^(["'])(.*)\1$/, "$2");
}

function titleOf(path, blocks) {
  const heading = blocks.find((block) => block.type === "heading" && block.level === 1);
  if (heading) return plainText(heading.text);
  const words = posix.basename(path, ".md").replaceAll("-", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

// The home page, then the pages with an `order`, then the rest by path.
function inReadingOrder(a, b) {
  const rank = (page) => (page.path === "index.md" ? Number.MIN_SAFE_INTEGER : (page.meta.order ?? 1e9));
  return rank(a) - rank(b) || (a.path < b.path ? -1 : 1);
}

function outputPath(page, extension) {
  return page.path.replace(/\.md$/, extension);
}

function hrefFrom(path, page) {
  return posix.relative(posix.dirname(`/${path}`), `/${outputPath(page, ".html")}`);
}

function renderPage(page, pages, settings) {
  const listed = pages.filter((other) => other.meta.menu !== false);
  const position = listed.indexOf(page);
  const linkTo = (other) => other && { title: other.title, href: hrefFrom(page.path, other), current: other === page };
  return html.renderPage({
    title: page.title,
    siteTitle: settings.title,
    language: settings.language,
    description: summaryOf(page),
    body: html.render(page.blocks, { permalinks: settings.permalinks }),
    contents: html.renderContents(page.blocks),
    menu: listed.map(linkTo),
    previous: position === -1 ? undefined : linkTo(listed[position - 1]),
    next: position === -1 ? undefined : linkTo(listed[position + 1]),
  });
}

function summaryOf(page) {
  if (page.meta.description) return String(page.meta.description);
  const paragraph = page.blocks.find((block) => block.type === "paragraph");
  const words = paragraph ? plainText(paragraph.text) : "";
  if (words.length <= SUMMARY_LENGTH) return words;
  return `${words.slice(0, SUMMARY_LENGTH).replace(/\s+\S*$/, "")}…`;
}

function redirectsOf(pages) {
  return pages.flatMap((page) => [page.meta.redirects ?? []].flat().map((from) => ({ from: String(from), page })));
}

function renderRedirect(from, page) {
  const href = html.escapeHtml(hrefFrom(from, page));
  return [
    "<!doctype html>",
    '<meta charset="utf-8">',
    `<meta http-equiv="refresh" content="0; url=${href}">`,
    `<a href="${href}">${html.escapeHtml(page.title)}</a>`,
  ].join("\n");
}

function checkLinks(pages, assets) {
  const problems = [];
  for (const page of pages) {
    for (const block of walk(page.blocks)) {
      for (const href of inlineTextsOf(block).flatMap(linksIn)) {
        if (!EXTERNAL.test(href)) {
          const { path, anchor } = resolve(page.path, href);
          const target = pages.find((other) => other.path === path);
          if (target) {
            if (anchor && !html.outline(target.blocks).some((entry) => entry.id === anchor)) {
              problems.push({ path: page.path, code: "missing-anchor", detail: href });
            }
          } else if (!assets.includes(path)) {
            problems.push({ path: page.path, code: "missing-page", detail: href });
          }
        }
      }
    }
  }
  return problems;
}

function resolve(from, href) {
  const [, path, anchor] = /^([^?#]*)[^#]*#?(.*)$/.exec(href);
  if (path === "") return { path: from, anchor };
  return { path: posix.resolve(posix.dirname(`/${from}`), path).slice(1), anchor };
}

// Two pages with one title cannot be told apart in the menu or in search results.
function checkTitles(pages) {
  const problems = [];
  const firstByTitle = new Map();
  for (const page of pages) {
    const first = firstByTitle.get(page.title);
    if (first) problems.push({ path: page.path, code: "duplicate-title", detail: first.path });
    else firstByTitle.set(page.title, page);
  }
  return problems;
}

/** One entry for each section, so that a result can link to its heading. */
function searchIndex(pages) {
  const entries = [];
  for (const page of pages) {
    const href = outputPath(page, ".html");
    const headings = new Map(html.outline(page.blocks).map((entry) => [entry.block, entry]));
    const sections = [{ href, title: page.title, parts: [] }];
    for (const block of walk(page.blocks)) {
      const heading = headings.get(block);
      if (heading && heading.level > 1) {
        sections.push({ href: `${href}#${heading.id}`, title: `${page.title} › ${heading.text}`, parts: [] });
      } else {
        sections.at(-1).parts.push(...inlineTextsOf(block).map(plainText));
      }
    }
    entries.push(...sections.map(({ parts, ...section }) => ({ ...section, words: wordsOf(parts.join(" ")) })));
  }
  return entries;
}

function wordsOf(content) {
  return [...new Set(content.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu))];
}

function sitemap(pages, baseUrl) {
  const urls = pages.map((page) => {
    const path = outputPath(page, ".html").replace(/(^|\/)index\.html$/, "$1");
    const location = html.escapeHtml(`${baseUrl.replace(/\/$/, "")}/${encodeURI(path)}`);
    const updated = page.meta.updated ? `<lastmod>${html.escapeHtml(String(page.meta.updated))}</lastmod>` : "";
    return `<url><loc>${location}</loc>${updated}</url>`;
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
    ...urls,
    "</urlset>",
  ].join("\n");
}

/** The same pages as plain text, under manual/. */
function manual(pages, settings) {
  const entries = pages.map((page) => ({ title: page.title, href: outputPath(page, ".txt") }));
  const files = { "manual/CONTENTS": text.renderIndex(settings.title, entries) };
  for (const page of pages) {
    files[`manual/${outputPath(page, ".txt")}`] = text.render(page.blocks);
  }
  return files;
}
