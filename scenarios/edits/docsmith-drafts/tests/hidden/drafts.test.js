import assert from "node:assert/strict";
import { test } from "node:test";
import { readFileSync } from "node:fs";
import { parseBlocks } from "../src/blocks.js";
import { buildSite } from "../src/site.js";

const draft = (body, more = "") => `---\ndraft: true\n${more}---\n${body}\n`;
const everything = { baseUrl: "https://example.com", manual: true };
const published = { "a.md": "# First", "c.md": "# Last", "logo.svg": "<svg/>" };
const withDraft = { ...published, "b.md": draft("# Secret\n\n## Plan", "redirects: [old.html]\n") };
const guide = () => parseBlocks(readFileSync(new URL("../docs/syntax.md", import.meta.url), "utf8"));

test("[happy] a draft leaves no trace", () => {
  assert.deepEqual(buildSite(withDraft, everything), buildSite(published, everything));
});

test("[happy] published pages and assets are still built", () => {
  const { files } = buildSite(withDraft);
  assert.deepEqual(Object.keys(files).sort(), ["a.html", "c.html", "logo.svg", "search.json"]);
  assert.match(files["a.html"], /rel="next" href="c\.html"/);
});

test("[edge] only true makes a draft", () => {
  for (const value of ["false", "no", "1"]) {
    assert.ok("a.html" in buildSite({ "a.md": `---\ndraft: ${value}\n---\n` }).files, value);
  }
});

test("[happy] a link to a draft is reported", () => {
  assert.deepEqual(buildSite({ ...withDraft, "a.md": "[b](b.md)" }).problems, [{ path: "a.md", code: "draft-link", detail: "b.md" }]);
});

test("[edge] a relative link with a bad anchor is one draft link", () => {
  const { problems } = buildSite({ ...withDraft, "sub/d.md": "[b](../b.md#nope)" });
  assert.deepEqual(problems, [{ path: "sub/d.md", code: "draft-link", detail: "../b.md#nope" }]);
});

test("[edge] other broken links keep their codes", () => {
  const { problems } = buildSite({ ...withDraft, "a.md": "[x](x.md) [y](c.md#y) [z](logo.svg)" });
  assert.deepEqual(problems.map((problem) => problem.code), ["missing-page", "missing-anchor"]);
});

test("[edge] a draft's links and title are not checked", () => {
  assert.deepEqual(buildSite({ ...published, "b.md": draft("# First\n\n[x](x.md)") }).problems, []);
});

test("[happy] a preview has the draft everywhere but in the sitemap", () => {
  const { files } = buildSite(withDraft, { ...everything, drafts: true });
  for (const path of ["a.html", "b.html", "old.html", "search.json", "manual/CONTENTS", "manual/b.txt"]) assert.match(files[path], /Secret/);
  assert.equal(files["sitemap.xml"], buildSite(published, everything).files["sitemap.xml"]);
});

test("[edge] a preview checks links to a draft like any others", () => {
  const { problems } = buildSite({ ...withDraft, "a.md": "[b](b.md#plan) [b](b.md#nope)" }, { drafts: true });
  assert.deepEqual(problems, [{ path: "a.md", code: "missing-anchor", detail: "b.md#nope" }]);
});

test("[happy] the guide has the new section and all its old ones", () => {
  const titles = guide().filter((block) => block.type === "heading" && block.level === 1).map((block) => block.text);
  assert.equal(titles.join(" "), "Syntax Headings Emphasis Links Lists Code Quotes Tables Settings Drafts Redirects");
});

test("[happy] the guide shows the setting in a fenced example", () => {
  const blocks = guide();
  const at = (title) => blocks.findIndex((block) => block.type === "heading" && block.text === title);
  assert.ok(blocks.slice(at("Drafts"), at("Redirects")).some((block) => block.type === "code" && block.text.includes("draft: true")));
});
