import assert from "node:assert/strict";
import { test } from "node:test";
import { nextOccurrence, parseRule } from "../src/recurrence.ts";
import { parseDay } from "../src/time.ts";

test("a course of two days is over after two days", () => {
  const course = { start: parseDay("2025-09-01"), rule: parseRule("FREQ=DAILY;COUNT=2") };
  assert.equal(nextOccurrence(course, parseDay("2025-09-02")), undefined);
});
