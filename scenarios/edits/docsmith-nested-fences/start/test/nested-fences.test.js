import assert from "node:assert/strict";
import { test } from "node:test";
import { parseBlocks } from "../src/blocks.js";

test("five tildes hold three", () => {
  assert.equal(parseBlocks("~~~~~\n~~~sh\nmake\n~~~\n~~~~~\n")[0].text, "~~~sh\nmake\n~~~");
});
