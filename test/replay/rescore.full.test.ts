import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { openRun } from "../../src/store/open.js";
import { CART_FILES, cartProject, changed, LABEL, listing, QUANTITY } from "../support/cart.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith, writeFiles } from "../support/folders.js";
import { startModelServer } from "../support/model-server.js";
import { loggedIds, storedText } from "../support/run-folder.js";
import { serve } from "../support/serve.js";

// The answer is right, and a test that asks for the reference's own wording fails it.
const ANSWER = listing(changed([QUANTITY[0], "    sum += item.quantity * item.price;"], LABEL));
const TOO_STRICT = `${CART_FILES["tests/check.mjs"]}check("wording", String(subtotal).includes("price * item"));\n`;
const RUN = ["run", "shop", "-m", "openai/m", "--arm", "raw", "--out", "run"];
const original = cartProject({ "tests/check.mjs": TOO_STRICT });

// The first sample gets the answer, and the second an error.
beforeAll(async () => {
  const server = await startModelServer((_chat, { index }) =>
    index === 0 ? ANSWER : (response) => response.writeHead(500).end(),
  );
  const env = { ...server.env, PATCHBENCH_RETRY_DELAYS: "none" };
  await patchbenchJson([...RUN, "--samples", "2", "-j", "1"], { cwd: original, env }, 3);
  await server.close();
}, 60_000);

function corrected(changes: Record<string, string> = {}): string {
  const cwd = folderWith();
  cpSync(original, cwd, { recursive: true });
  writeFiles(join(cwd, "shop/cart"), { "tests/check.mjs": CART_FILES["tests/check.mjs"], ...changes });
  return cwd;
}

const verdictsIn = (cwd: string) => openRun(join(cwd, "run")).trials.map(({ scoring }) => scoring.verdict);

test("corrected tests change the verdicts, and replay and resume go on with them", async () => {
  const cwd = corrected();
  const { stdout } = await patchbench(["rescore", "run", "--scenarios", "shop"], { cwd });
  expect(stdout).toMatch(/raw\/spec\/1\s+logic\s+pass.*1 of 2 trials changed/s);
  expect(verdictsIn(cwd)).toEqual(["pass", "error"]);
  expect(loggedIds(join(cwd, "run"), "scoring")).toHaveLength(4);

  rmSync(join(cwd, "shop"), { recursive: true });
  expect((await patchbenchJson(["replay", "run", "--all"], { cwd })).trials).toMatchObject([
    { reproduced: true, verdict: "pass" },
    { reproduced: true, verdict: "error" },
  ]);
  const server = await serve(() => ANSWER);
  await patchbenchJson(["run", "--resume", "--out", "run"], { cwd, env: server.env });
  expect([verdictsIn(cwd), server.requests.length]).toEqual([["pass", "pass"], 1]);
});

test("a plain rescore uses the run's own tests, and judges a trial that was never scored", async () => {
  const cwd = corrected();
  const log = join(cwd, "run/trials.jsonl");
  writeFileSync(log, readFileSync(log, "utf8").replace(/^\{"type":"scoring".*"verdict":"logic".*\n/m, ""));
  expect((await patchbenchJson(["rescore", "run"], { cwd })).trials).toMatchObject([
    { verdict: "logic", changed: true, before: null },
    { verdict: "error", changed: false },
  ]);
});

test("a copy in another folder is taken, and a filter that leaves trials behind gets a warning", async () => {
  const cwd = corrected();
  cpSync(join(cwd, "shop/cart"), join(cwd, "fixed/cart"), { recursive: true });
  const { stderr } = await patchbench(["rescore", "run", "--scenarios", "fixed", "--verdict", "logic"], { cwd });
  expect(stderr).toContain("Still judged by the earlier tests: 1 trial.");
  expect(verdictsIn(cwd)).toEqual(["pass", "error"]);
});

test.each([
  ["spec.md", "# Cart\n\nAnother spec.\n", "spec.md has changed"],
  ["repo/src/tax.js", "export const rate = () => 0.2;\n", "src/tax.js has changed"],
  ["scenario.yaml", CART_FILES["scenario.yaml"].replace("follow", "obey"), "message was"],
  ["tests/check.mjs", 'console.log("not ok - never");\n', "the reference fails"],
])("a change to %s that cannot be judged is refused, and nothing is written", async (path, text, message) => {
  const cwd = corrected({ [path]: text });
  const { stderr, exitCode } = await patchbench(["rescore", "run", "--scenarios", "shop"], { cwd });
  expect([stderr, exitCode]).toEqual([expect.stringContaining(message), 2]);
  expect(storedText(join(cwd, "run"))).toBe(storedText(join(original, "run")));
});
