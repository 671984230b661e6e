import assert from "node:assert/strict";
import { test } from "node:test";
import { nextOccurrence, parseRule } from "../src/recurrence.ts";
import { parseDay } from "../src/time.ts";

test("the fire drill is on the third Thursday", () => {
  const drill = { start: parseDay("2025-09-01"), rule: parseRule("FREQ=MONTHLY;BYDAY=3TH") };
  assert.equal(nextOccurrence(drill, drill.start), parseDay("2025-09-18"));
});
