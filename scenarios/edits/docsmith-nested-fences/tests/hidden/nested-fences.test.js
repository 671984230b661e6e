import assert from "node:assert/strict";
import { test } from "node:test";
import { parseBlocks } from "../src/blocks.js";

const parse = (...lines) => parseBlocks(`${lines.join("\n")}\n`);
const summary = (...lines) => parse(...lines).map((block) => `${block.type}: ${block.text}`);

test("[happy] four backticks hold a block of three", () => {
  assert.deepEqual(summary("````md", "```js", "go();", "```", "````", "after"), ["code: ```js\ngo();\n```", "paragraph: after"]);
});

test("[happy] tildes hold backticks", () => {
  assert.deepEqual(summary("~~~", "```", "x", "````", "~~~"), ["code: ```\nx\n````"]);
});

test("[happy] backticks hold tildes", () => {
  assert.deepEqual(summary("```", "~~~", "```"), ["code: ~~~"]);
});

test("[edge] a longer run closes the block", () => {
  assert.deepEqual(summary("```", "x", "`````", "after"), ["code: x", "paragraph: after"]);
});

test("[edge] a run with text after it does not close the block", () => {
  assert.deepEqual(summary("```", "```js", "``` x", "```~", "```"), ["code: ```js\n``` x\n```~"]);
});

test("[edge] the closing run may have three spaces before it and any after it", () => {
  assert.deepEqual(summary("```", "x", "   ```  ", "after"), ["code: x", "paragraph: after"]);
});

test("[edge] a run after four spaces is code", () => {
  assert.deepEqual(summary("```", "    ```", "```"), ["code:     ```"]);
});

test("[edge] an unclosed block runs to the end", () => {
  assert.deepEqual(summary("````", "```", "", "# no heading"), ["code: ```\n\n# no heading"]);
});

test("[edge] the language, the title and the indentation are read as before", () => {
  const [{ language, title, text }] = parse('  ````c++ title="a b"', "    x", " y", "  ````");
  assert.deepEqual({ language, title, text }, { language: "c++", title: "a b", text: "  x\ny" });
});

test("[edge] fences nest inside a list item", () => {
  const [list] = parse("- ````", "  ```", "  ````", "- next");
  assert.deepEqual(list.items.map((item) => item.children.map((child) => child.text)), [["```"], ["next"]]);
});
