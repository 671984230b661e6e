import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSite } from "../src/site.js";

const sources = {
  "index.md": "# Welcome\n\nStart with [the guide](guide/start.md#install).\n",
  "guide/start.md": "Guide\n=====\n\n## Install\n\n- one\n- <two>\n",
};

test("links between pages point at the output", () => {
  const { files, problems } = buildSite(sources);
  assert.match(files["index.html"], /href="guide\/start\.html#install"/);
  assert.deepEqual(problems, []);
});

test("raw HTML is escaped", () => {
  assert.match(buildSite(sources).files["guide/start.html"], /<li>&lt;two&gt;<\/li>/);
});

test("the manual has every page as text", () => {
  const { files } = buildSite(sources, { manual: true });
  assert.equal(files["manual/guide/start.txt"], "Guide\n=====\n\nInstall\n-------\n\n• one\n• <two>\n");
});

test("a link to nowhere is reported", () => {
  const { problems } = buildSite({ "a.md": "[gone](b.md)" });
  assert.deepEqual(problems, [{ path: "a.md", code: "missing-page", detail: "b.md" }]);
});
