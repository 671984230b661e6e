import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSite } from "../src/site.js";

test("a checklist has boxes on the site and in the manual", () => {
  const { files } = buildSite({ "todo.md": "* [x] Pack\n" }, { manual: true });
  assert.match(files["todo.html"], /disabled checked> Pack/);
  assert.equal(files["manual/todo.txt"], "[x] Pack\n");
});
