import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { runnerForSavedRun } from "../../src/runner/saved-run.js";
import { readManifest } from "../../src/store/manifest.js";
import { cartProject, SOLVED } from "../support/cart.js";
import { openTrialRunner } from "../support/trial-runner.js";

const { blobs, jobFor } = await openTrialRunner({ sandbox: "off" });

test("only an imported run may hold a scenario whose starting code passes", async () => {
  const job = await jobFor(cartProject({ "repo/src/cart.js": SOLVED }), "raw");
  const open = (imported?: { trials: number }) => {
    const manifest = { ...readManifest(packagePath("test/released/fixtures/run")), imported };
    const uses = [{ job, scenario: job.scenario.blob }];
    return runnerForSavedRun({ manifest, blobs }, uses, { sandbox: "off" }, { note() {}, warn() {} });
  };
  await expect(open()).rejects.toThrow("the starting code already passes");
  await expect(open({ trials: 1 })).resolves.toHaveProperty("executor");
});
