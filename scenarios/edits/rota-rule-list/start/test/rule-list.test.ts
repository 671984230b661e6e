import assert from "node:assert/strict";
import { test } from "node:test";
import { checkShifts } from "../src/rules.ts";

test("with no rules, anyone may cook", () => {
  const lunch = { id: "lunch", skill: "cook", places: 1, start: 600, end: 840 };
  assert.deepEqual(checkShifts({ id: "porter", skills: [] }, [lunch], []), []);
});
