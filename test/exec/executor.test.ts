import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { outputOf } from "../../src/exec/executor.js";
import { UNCONFINED } from "../../src/exec/sandbox/sandbox.js";
import { isRunning } from "../../src/exec/sandbox/scratch.js";
import { folderWith } from "../support/folders.js";
import { executorCases } from "./executor-cases.js";
import { openExecutor } from "./open-executor.js";

const { sh, run, executor, workspace } = openExecutor();

executorCases(UNCONFINED);

it("runs the same command on the same files once, unless asked for a fresh run", async () => {
  const place = workspace({});
  const order = { files: {}, command: "od -An -N8 -tx8 /dev/urandom" };
  const [first, second] = await Promise.all([executor.run(place, order), executor.run(place, order)]);
  expect(second.stdout).toBe(first.stdout);
  expect((await executor.run(place, { ...order, fresh: true })).stdout).not.toBe(first.stdout);
});

it("does not hand a timeout to a later run of the same files", async () => {
  const quick = join(folderWith(), "quick");
  const order = { files: {}, command: `[ -e ${quick} ] || sleep 600`, timeout: 0.3 };
  expect((await executor.run(workspace({}), order)).stopped).toBe("time");
  writeFileSync(quick, "");
  expect(await executor.run(workspace({}), order)).toMatchObject({ exitCode: 0, stopped: undefined });
});

it("does not hand a timeout to a run that was waiting for the same result", async () => {
  const order = { files: {}, command: `if mkdir ${join(folderWith(), "first")}; then sleep 600; fi`, timeout: 0.5 };
  const both = await Promise.all([executor.run(workspace({}), order), executor.run(workspace({}), order)]);
  expect(both.map(({ stopped }) => stopped)).toEqual(["time", undefined]);
});

it("ends a command's background children", async () => {
  const { stdout } = await sh("sleep 600 & echo $!");
  await expect.poll(() => isRunning(Number(stdout)), { timeout: 60_000 }).toBe(false);
});

it("shows output without its colours", async () => {
  expect(outputOf(await sh("printf '\\033[31mFAILED\\033[0m'"))).toBe("FAILED");
});

it("with a setup too, leaves unchanged files in place and puts the rest back", async () => {
  const files = { "src/same.js": "same", "src/changed.js": "first" };
  const place = workspace(files, {}, "echo built > src/built; echo stale > out.xml; echo installed > covered");
  const look = "node -p 'fs.statSync(\"src/same.js\").ctimeMs'; cat src/changed.js src/built covered; ls src";
  const first = await run(place, `${look}; echo x > src/changed.js; rm src/built; touch src/left`, {
    covered: "laid over\n",
  });
  const second = await executor.run(place, { files: place.files, command: look, collect: "out.xml" });
  expect(first.stdout).toContain("firstbuilt\nlaid over\n");
  expect([second.stdout, second.collected]).toEqual([first.stdout.replace("laid over", "installed"), undefined]);
});
