import assert from "node:assert/strict";
import { test } from "node:test";
import { readFileSync } from "node:fs";
import { parseBlocks } from "../src/blocks.js";
import * as html from "../src/html/render.js";
import * as text from "../src/text/render.js";

const items = (source) => parseBlocks(source)[0].items.map((item) => [item.checked, item.children[0].text]);
const htmlItems = (source) => html.render(parseBlocks(source)).split("\n").slice(1, -1);
const textLines = (source, options) => text.render(parseBlocks(source), options).slice(0, -1).split("\n");
const guide = () => parseBlocks(readFileSync(new URL("../docs/syntax.md", import.meta.url), "utf8"));

test("[happy] parses open, finished and plain items", () => {
  assert.deepEqual(items("- [ ] a\n- [x] b\n- [X] c\n- d"), [[false, "a"], [true, "b"], [true, "c"], [undefined, "d"]]);
});

test("[edge] what only looks like a box stays text", () => {
  for (const content of ["[x](page.md)", "[x]y", "[] a", "[-] a", "see [x] here"]) {
    assert.deepEqual(items(`- ${content}`), [[undefined, content]]);
  }
});

test("[edge] a task goes on at the usual indentation, and loses one box only", () => {
  assert.deepEqual(items("- [x] [ ] a\n  b"), [[true, "[ ] a b"]]);
});

test("[happy] HTML has a disabled box for each task", () => {
  assert.deepEqual(htmlItems("- [ ] *a*\n- [x] b & c\n- d"), [
    '<li class="task"><input type="checkbox" disabled> <em>a</em></li>',
    '<li class="task"><input type="checkbox" disabled checked> b &amp; c</li>',
    "<li>d</li>",
  ]);
});

test("[edge] a loose task keeps its paragraph in HTML", () => {
  assert.deepEqual(htmlItems("1. [ ] a\n\n2. b"), ['<li class="task"><input type="checkbox" disabled> <p>a</p></li>', "<li><p>b</p></li>"]);
});

test("[happy] in text the box replaces the bullet", () => {
  assert.deepEqual(textLines("- [ ] a\n- [X] b"), ["[ ] a", "[x] b"]);
});

test("[edge] in text a plain item beside a task does not move", () => {
  assert.deepEqual(textLines("- [ ] a\n- b"), ["[ ] a", "• b"]);
});

test("[edge] in text the box follows an aligned number", () => {
  assert.deepEqual(textLines("8. a\n9. [x] b\n10. c"), [" 8. a", " 9. [x] b", "10. c"]);
});

test("[edge] in text a task wraps under its first word", () => {
  assert.deepEqual(textLines("1. [ ] one two three four", { width: 19 }), ["1. [ ] one two", "       three four"]);
});

test("[edge] in text nested items line up under the task", () => {
  assert.deepEqual(textLines("- [ ] a\n  - [x] b\n  - c"), ["[ ] a", "    [x] b", "    ◦ c"]);
});

test("[happy] the guide has the new section and all its old ones", () => {
  const titles = guide().filter((block) => block.type === "heading" && block.level === 1).map((block) => block.text);
  assert.equal(titles.join(" "), "Syntax Headings Emphasis Links Lists Tasks Code Quotes Tables Settings Redirects");
});

test("[happy] the guide shows both kinds of task in a fenced example", () => {
  const blocks = guide();
  const at = (title) => blocks.findIndex((block) => block.type === "heading" && block.text === title);
  const examples = blocks.slice(at("Tasks"), at("Code")).filter((block) => block.type === "code");
  const shown = examples.map((block) => block.text).join("\n");
  assert.match(shown, /\[ \] /);
  assert.match(shown, /\[x\] /i);
});
