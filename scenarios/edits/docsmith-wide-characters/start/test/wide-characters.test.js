import assert from "node:assert/strict";
import { test } from "node:test";
import { render } from "../src/text/render.js";

test("a Chinese heading is underlined all the way", () => {
  assert.equal(render([{ type: "heading", level: 2, text: "安装" }]), "安装\n----\n");
});
