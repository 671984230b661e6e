import assert from "node:assert/strict";
import { test } from "node:test";
import { Rota } from "../src/schedule.ts";
import { parseRange } from "../src/time.ts";

test("two cooks trade Christmas for New Year", () => {
  const kitchen = new Rota(["c1", "c2"].map((id) => ({ id, skills: ["cook"] })));
  kitchen.addShift({ id: "christmas", skill: "cook", places: 1, ...parseRange("2025-12-25 08:00-15:00") });
  kitchen.addShift({ id: "new-year", skill: "cook", places: 1, ...parseRange("2026-01-01 08:00-15:00") });
  kitchen.assign("christmas", "c1");
  kitchen.assign("new-year", "c2");
  kitchen.swap("christmas", "c1", "new-year", "c2");
  assert.deepEqual(kitchen.crewOf("christmas"), ["c2"]);
});
