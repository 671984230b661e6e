import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { plannedTrials } from "../../src/schema/run.js";
import { openRun } from "../../src/store/open.js";
import { patchbenchJson } from "../support/cli.js";

// It is stored in format 1, and stays so: every later release must open it.
const FOLDER = packagePath("results/smollm2-1.7b");

test("the published run opens whole, and is under 5 MB", async () => {
  const { manifest, trials, warnings } = openRun(FOLDER);
  expect([manifest.formatVersion, trials.length, warnings]).toEqual([1, plannedTrials(manifest), []]);
  const { groups } = await patchbenchJson(["report", FOLDER]);
  expect(groups.map(({ arm }) => arm).sort()).toEqual(["aider:diff", "aider:whole", "raw"]);
  const sizes = readdirSync(FOLDER, { recursive: true }).map((path) => statSync(join(FOLDER, String(path))).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(5_000_000);
});

test("each of its trials replays to the same bytes and verdict", async () => {
  const { trials } = await patchbenchJson(["replay", FOLDER, "--all", "--sandbox", "required"]);
  expect(trials.map(({ reproduced }) => reproduced)).toEqual(Array(30).fill(true));
});
