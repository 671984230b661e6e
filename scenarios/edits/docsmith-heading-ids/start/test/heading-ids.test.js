import assert from "node:assert/strict";
import { test } from "node:test";
import { render } from "../src/html/render.js";

test("a Greek heading keeps its letters", () => {
  assert.equal(render([{ type: "heading", level: 2, text: "Αρχή" }]), '<h2 id="αρχή">Αρχή</h2>');
});
