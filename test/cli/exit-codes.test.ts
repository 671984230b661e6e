import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { patchbench } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

test.each([
  ["in a command", 'process.stdout.write = () => { throw new TypeError("planted"); };'],
  ["in a timer", 'process.stdout.write = () => setTimeout(() => { throw new TypeError("planted"); });'],
  ["in a promise that nobody waits for", 'process.stdout.write = () => Promise.reject(new TypeError("planted"));'],
])("a fault of patchbench's own %s exits 4, which is neither bad usage nor a failed gate", async (_, fault) => {
  const env = { NODE_OPTIONS: `--require "${join(folderWith({ "fault.cjs": fault }), "fault.cjs")}"` };
  const { exitCode, stderr } = await patchbench(["trials", packagePath("test/released/fixtures/run")], { env });
  expect([exitCode, stderr]).toEqual([4, expect.stringMatching(/This is a fault in patchbench.*planted/s)]);
});

test("bad usage exits 2", async () => {
  expect((await patchbench(["trials", "--no-such-flag"])).exitCode).toBe(2);
});
