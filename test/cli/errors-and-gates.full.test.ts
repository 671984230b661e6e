import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith, writeFiles } from "../support/folders.js";
import { sendJson, startModelServer } from "../support/model-server.js";
import { listings, scenarioFiles } from "../support/replies.js";

const cwd = folderWith();
const SOLVED = { "sum.txt": "3\n" };
const SHAKY = ["report", "out", "--model", "openai/shaky"];
const COMPARE = ["compare", "out", "--by", "model", "--baseline", "openai/steady", "--fail-on-regression"];

// One model solves all twelve scenarios. The other's server fails on the six hard ones, enough for a regression.
beforeAll(async () => {
  const parts = {
    start: { "sum.txt": "0\n" },
    tests: { "check.sh": "grep -q 3 sum.txt\n" },
    reference: SOLVED,
    test: { command: "sh check.sh", report: "exit-code" },
  };
  for (const name of [1, 2, 3, 4, 5, 6].flatMap((number) => [`s${number}-easy`, `s${number}-hard`]))
    writeFiles(cwd, scenarioFiles(name, parts));
  const server = await startModelServer(({ model, messages }) =>
    model === "shaky" && messages.some(({ content }) => content.includes("-hard project"))
      ? (response) => sendJson(response, 500, { error: "internal error" })
      : listings(SOLVED),
  );
  const env = { ...server.env, PATCHBENCH_RETRY_DELAYS: "none" };
  const args = ["run", "./suite", "-m", "openai/steady,openai/shaky", "--arm", "aider:whole", "--out", "out"];
  const { groups } = await patchbenchJson(args, { cwd, env }, 3).finally(server.close);
  expect(Object.fromEntries(groups.map(({ model, verdicts }) => [model, verdicts]))).toMatchObject({
    "openai/steady": { pass: 12 },
    "openai/shaky": { pass: 6, error: 6 },
  });
});

test("errors widen the pass rate to a range, and do not raise it", async () => {
  const [{ passRate }] = (await patchbenchJson(SHAKY, { cwd })).groups;
  expect(passRate).toMatchObject({ value: 0.5, upTo: 1 });
});

test("--fail-under passes only if it would whatever the errors turn out to be", async () => {
  const exitCodeAt = async (rate: string) => (await patchbench([...SHAKY, "--fail-under", rate], { cwd })).exitCode;
  expect([await exitCodeAt("0.9"), await exitCodeAt("0.5")]).toEqual([1, 0]);
});

test("the leaderboard's format counts errors as failures", async () => {
  const { stdout } = await patchbench([...SHAKY, "--format", "aider"], { cwd });
  expect(parse(stdout)).toMatchObject([{ pass_rate_1: 50, test_cases: 12 }]);
});

test("--fail-on-regression fails where the errors could hide a regression", async () => {
  expect((await patchbench(COMPARE, { cwd })).exitCode).toBe(1);
});

test("--fail-on-regression is an error on too few scenarios ever to fail", async () => {
  const { exitCode, stderr } = await patchbench([...COMPARE, "--scenario", "s1-easy,s2-easy"], { cwd });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("cannot fail on so few scenarios")]);
});
