import assert from "node:assert/strict";
import { test } from "node:test";
import { render } from "../src/html/render.js";

test("a site can have addresses without endings", () => {
  const resolveLink = (href) => `/${href.replace(".md", "/")}`;
  assert.equal(render([{ type: "paragraph", text: "[FAQ](faq.md)" }], { resolveLink }), '<p><a href="/faq/">FAQ</a></p>');
});
