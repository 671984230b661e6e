import { join } from "node:path";
import { Command } from "commander";
import { afterEach, expect, test, vi } from "vitest";
import { define } from "../../src/cli/selftest.js";
import { TrialRunner } from "../../src/runner/trial-runner.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

test("a seeded sample through real Aider has no wrong attribution, and is kept as a run", async () => {
  const out = join(folderWith(), "kept");
  const summary = await patchbenchJson(["selftest", "--trials", "60", "--seed", "1", "-j", "1", "--out", out]);
  expect(summary).toMatchObject({ trials: 60, wrong: 0, errors: 0 });
  expect(summary.undetermined).toBeLessThanOrEqual(3);
  expect(Object.keys(summary.matrix).sort()).toEqual(["both", "format", "logic", "no-edit", "pass", "truncated"]);

  const shown = await patchbench(["show", out, "0007"]);
  expect(shown.stdout).toContain(summary.findings[6].id);
});

test("a harness that blames lost code on the model's logic is caught, and each such trial is listed", async () => {
  const { score } = TrialRunner.prototype;
  const blamed: string[] = [];
  vi.spyOn(TrialRunner.prototype, "score").mockImplementation(async function (this: TrialRunner, recording) {
    const scoring = await score.call(this, recording);
    if (scoring.verdict !== "format") return scoring;
    blamed.push(recording.job.id);
    return { ...scoring, verdict: "logic" };
  });
  const printed = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const command = new Command();
  define(command);
  await command.parseAsync(["edits", "--trials", "12", "-j", "1"], { from: "user" });

  const text = printed.mock.calls.map(([chunk]) => chunk).join("");
  expect(process.exitCode).toBe(1);
  expect(blamed.length).toBeGreaterThan(0);
  for (const id of blamed) expect(text).toContain(id);
  expect(text).toContain("verdict is format, and was given as logic");
  expect(text).toMatch(new RegExp(`^${blamed.length} wrong attributions? in 12 trials`, "m"));
});

test("a folder that holds something is not written to", async () => {
  const { exitCode, stderr } = await patchbench(["selftest", "--out", folderWith({ "notes.txt": "mine" })]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("is not empty")]);
});
