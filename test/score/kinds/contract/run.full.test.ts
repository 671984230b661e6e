import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../../../src/base/package.js";
import { blobText } from "../../../../src/schema/blobs.js";
import { openRun } from "../../../../src/store/open.js";
import { patchbench } from "../../../support/cli.js";
import { folderWith, writeFiles } from "../../../support/folders.js";

async function run(args: string[], env = {}) {
  const out = join(folderWith(), "run");
  return { out, ...(await patchbench(["run", ...args, "-m", "scripted/careful", "--out", out], { env })) };
}

function trialsIn(out: string) {
  const { trials, blobs } = openRun(out);
  return trials.map(({ recording: { job, rounds }, scoring }) => ({
    job,
    scoring,
    steps: rounds.map((round) => round.step),
    requests: rounds.map((round) => blobText(blobs, round.exchanges[0].request)),
  }));
}

test("each prompt scores in full on the scripted model, in Aider and raw, with real VDMJ and Z3", async () => {
  const { out, exitCode, stderr } = await run(["contracts/bank", "--arm", "aider:diff,raw"]);
  expect(exitCode, stderr).toBe(0);
  const trials = trialsIn(out);
  expect(trials).toHaveLength(6);
  for (const { job, scoring, steps, requests } of trials) {
    const formal = job.prompt === "contract-first";
    // A failed check would have repeated its step.
    expect(steps, job.id).toEqual({ direct: [1], "plan-first": [1, 2], "contract-first": [1, 2, 3] }[job.prompt]);
    expect([scoring.verdict, scoring.firstVerdict], job.id).toEqual(["pass", "pass"]);
    expect(scoring.outcome.scores, job.id).toEqual({
      "traps handled": 1,
      "stated rules enforced": 1,
      "bugs caught by own tests": 1,
      "rules made explicit (described)": formal ? 20 : 13,
    });
    if (formal) expect(requests[1]).toContain("Obligation 8. Transfer: post condition obligation");
    expect(requests.at(-1).includes("mk_Account")).toBe(formal);
    expect(requests.at(-1).includes("A closed account holds nothing")).toBe(job.prompt === "plan-first");
    expect(requests.join()).not.toContain("[trap]");
  }
});

test("a contract that VDMJ rejects goes back to the model twice, and does not decide the verdict", async () => {
  const suite = join(folderWith(), "contracts");
  cpSync(packagePath("scenarios/contracts"), suite, { recursive: true });
  writeFiles(suite, { "bank/reference/contract.vdmsl": "functions f: nat -> nat f(x) == y;\n" });
  const { out } = await run([join(suite, "bank"), "--arm", "raw", "--prompt", "contract-first"]);
  const [{ scoring, steps, requests }] = trialsIn(out);
  expect(steps).toEqual([1, 1, 1, 2, 2, 2, 3]);
  expect(requests[1]).toContain("Name 'y' is not in scope");
  expect(scoring.verdict).toBe("pass");
  expect(scoring.outcome.scores["rules made explicit (described)"]).toBe(13);
});

test("a missing tool stops the run before it starts, and only for the prompt that needs it", async () => {
  const env = { VDMJ_JAR: join(folderWith(), "absent.jar") };
  const stopped = await run(["contracts/bank", "--arm", "raw"], env);
  expect(stopped).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("VDMJ_JAR names") });
  expect(existsSync(join(stopped.out, "trials.jsonl"))).toBe(false);

  const { out } = await run(["contracts/bank", "--arm", "raw", "--prompt", "direct"], env);
  expect(trialsIn(out).map(({ scoring }) => scoring.verdict)).toEqual(["pass"]);
});
