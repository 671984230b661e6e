import assert from "node:assert/strict";
import { test } from "node:test";
import { parseBlocks } from "../src/blocks.js";
import { outline, render, renderContents } from "../src/html/render.js";

const page = (...titles) => parseBlocks(titles.map((title) => `## ${title}`).join("\n"));
const ids = (...titles) => outline(page(...titles)).map((entry) => entry.id);

test("[happy] keeps letters of every script", () => {
  assert.deepEqual(ids("Größe ändern", "Настройка", "設定 2"), ["größe-ändern", "настройка", "設定-2"]);
});

test("[happy] English ids stay as they were", () => {
  assert.deepEqual(ids("(Re)install -- v2.0!", "The `max_width` [option](a.md)"), ["re-install-v2-0", "the-max-width-option"]);
});

test("[edge] drops both apostrophes", () => {
  assert.deepEqual(ids("Don't", "L\u2019été"), ["dont", "lété"]);
});

test("[edge] two spellings of an accent are one slug", () => {
  assert.deepEqual(ids("Cafe\u0301", "Caf\u00e9"), ["caf\u00e9", "caf\u00e9-1"]);
});

test("[edge] keeps vowel signs", () => {
  assert.deepEqual(ids("हिन्दी"), ["हिन्दी"]);
});

test("[edge] a heading with no letters is a section", () => {
  assert.deepEqual(ids("???", "→", "Section"), ["section", "section-1", "section-2"]);
});

test("[happy] numbers repeats from one", () => {
  assert.deepEqual(ids("Usage", "Usage", "Usage"), ["usage", "usage-1", "usage-2"]);
});

test("[edge] a slug gives way to an earlier numbered id", () => {
  assert.deepEqual(ids("Step", "Step", "Step 1"), ["step", "step-1", "step-1-1"]);
});

test("[edge] numbering skips an id that is taken", () => {
  assert.deepEqual(ids("Step 1", "Step", "Step"), ["step-1", "step", "step-2"]);
});

test("[edge] the page and its contents agree, however often they are rendered", () => {
  const blocks = page("Übung", "Übung");
  render(blocks);
  assert.deepEqual(render(blocks).match(/(?<=id=")[^"]*/g), ["übung", "übung-1"]);
  assert.deepEqual(renderContents(blocks).match(/(?<=href="#)[^"]*/g), ["übung", "übung-1"]);
});
