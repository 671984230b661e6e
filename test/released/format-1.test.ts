import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { openRun } from "../../src/store/open.js";
import { patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { serve } from "../support/serve.js";

// The release that stores format 1 wrote both fixtures, and they must never be changed. The scenario comes from
// `scenarios new --from-commit`. The run's replies are scripted, and it was interrupted inside its third trial of four.
const FIXTURES = packagePath("test/released/fixtures");
const OFF = ["--sandbox", "off"];
const RIGHT_BLOCK =
  "total.py\n```python\n<<<<<<< SEARCH\n    return len(prices)\n=======\n    return sum(prices)\n>>>>>>> REPLACE\n```\n";

function copyOfFixtures(): string {
  const cwd = folderWith();
  cpSync(FIXTURES, cwd, { recursive: true });
  return cwd;
}

test("a run in format 1 opens whole, and rescores and replays to the verdicts that it has", async () => {
  const cwd = copyOfFixtures();
  const { manifest, trials, warnings } = openRun(join(cwd, "run"));
  expect([manifest.formatVersion, warnings]).toEqual([1, []]);
  expect(trials.map(({ scoring }) => [scoring.firstVerdict, scoring.verdict])).toEqual([
    ["format", "pass"],
    ["pass", "pass"],
  ]);
  expect((await patchbenchJson(["report", "run"], { cwd })).trials).toHaveLength(2);
  const replayed = await patchbenchJson(["replay", "run", "--all", ...OFF], { cwd });
  expect(replayed.trials.map(({ reproduced }) => reproduced)).toEqual([true, true]);
  const rescored = await patchbenchJson(["rescore", "run", ...OFF], { cwd });
  expect(rescored.trials.map(({ changed }) => changed)).toEqual([false, false]);
});

test("the command that it printed resumes it, with the settings and the reply that it has", async () => {
  const cwd = copyOfFixtures();
  const { env, requests } = await serve(() => RIGHT_BLOCK);
  const command = ["run", "suite", "-m", "openai/scripted", "--samples", "2", "--out", "run", "--resume", ...OFF];
  const { trials } = await patchbenchJson(command, { cwd, env });
  expect(trials.map(({ firstVerdict, verdict }) => `${firstVerdict} ${verdict}`).sort()).toEqual([
    "format pass",
    "format pass",
    "pass pass",
    "pass pass",
  ]);
  const settings = { temperature: 0.2, max_tokens: 8192, seed: 2 };
  expect(requests.map(({ body }) => JSON.parse(body.toString()))).toMatchObject([settings, settings]);
});

test("a scenario in format 1 starts a new run", async () => {
  const command = ["run", "suite", "-m", "scripted/careful", "--arm", "raw", "--out", "new", ...OFF];
  expect((await patchbenchJson(command, { cwd: copyOfFixtures() })).trials).toMatchObject([{ verdict: "pass" }]);
});
