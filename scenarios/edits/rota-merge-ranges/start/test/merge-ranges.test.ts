import assert from "node:assert/strict";
import { test } from "node:test";
import { parseRange, totalLength } from "../src/time.ts";

test("a training during a shift adds no time and takes none away", () => {
  assert.equal(totalLength(["2025-03-03 06:00-14:00", "2025-03-03 09:00-10:00"].map(parseRange)), 480);
});
