import assert from "node:assert/strict";
import { test } from "node:test";
import { parseBlocks } from "../src/blocks.js";
import * as html from "../src/html/render.js";
import { isExternal, rewriteLink } from "../src/links.js";
import * as text from "../src/text/render.js";

const asHtml = (source, resolveLink) => html.render(parseBlocks(source), resolveLink ? { resolveLink } : {});
const asText = (source, resolveLink) => text.render(parseBlocks(source), resolveLink ? { resolveLink } : {});

test("[happy] tells external links from local ones", () => {
  for (const href of ["https://example.com", "MAILTO:a@example.com", "git+ssh://host", "//example.com/a"]) assert.equal(isExternal(href), true);
  for (const href of ["a.md", "/a", "#a:b", "dir/a:b.md", ""]) assert.equal(isExternal(href), false);
});

test("[happy] changes the ending and keeps the rest", () => {
  assert.deepEqual(["../a.md", "a.md#b", "a.md?v=2#b"].map((href) => rewriteLink(href, ".pdf")), ["../a.pdf", "a.pdf#b", "a.pdf?v=2#b"]);
});

test("[edge] rewrites only the end of a local path", () => {
  for (const href of ["https://example.com/a.md", "a.mdx", "a.md/b.png", "view?file=a.md", "#a.md"]) {
    assert.equal(rewriteLink(href, ".html"), href);
  }
});

test("[edge] HTML links are as before without the option", () => {
  assert.equal(asHtml("[a](a.md#x) [b](//h/b.md) [c](ftp:c)"), '<p><a href="a.html#x">a</a> <a href="//h/b.md">b</a> c</p>');
});

test("[edge] text links are as before without the option", () => {
  assert.equal(asText("[a](a.md#x) [b](a.md#y) [c](#z) [d](//h/d.md#x)"), "a[1] b[1] c d[2]\n\n[1] a.txt\n[2] //h/d.md#x\n");
});

test("[happy] HTML uses the resolver's answer as it stands, escaped", () => {
  assert.equal(asHtml("[a](a.md#x)", (href) => `/r&d/${href}`), '<p><a href="/r&amp;d/a.md#x">a</a></p>');
});

test("[happy] text uses the resolver's answer as it stands", () => {
  assert.equal(asText("[a](a.md#x)", (href) => `doc/${href}`), "a[1]\n\n[1] doc/a.md#x\n");
});

test("[edge] the resolver sees nested and external links, and no images", () => {
  for (const render of [asHtml, asText]) {
    const seen = new Set();
    render("> - **[a](a.md)**\n\n| h |\n|---|\n| [b](https://example.com) ![c](c.png) |", (href) => {
      seen.add(href);
      return href;
    });
    assert.deepEqual([...seen].sort(), ["a.md", "https://example.com"]);
  }
});

test("[edge] safety is judged on the resolved target", () => {
  assert.equal(asHtml("[a](a.md)", () => "data:text/html,x"), "<p>a</p>");
  assert.equal(asHtml("[a](wiki:a)", () => "/wiki/a"), '<p><a href="/wiki/a">a</a></p>');
});

test("[edge] text merges equal resolved targets and omits empty ones", () => {
  assert.equal(asText("[a](1) [b](2) [c](3) [same](4)", (href) => (href === "3" ? "" : "same")), "a[1] b[1] c same\n\n[1] same\n");
});
