import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSite } from "../src/site.js";

test("an unfinished roadmap is not built", () => {
  const { files } = buildSite({ "roadmap.md": "---\ndraft: true\n---\nSoon.\n" });
  assert.equal(files["roadmap.html"], undefined);
});
