import { expect, test } from "vitest";
import { patchbench } from "../support/cli.js";
import { ownProject } from "../tools/aider/repair/own-aider.js";

test("arguments and the exit code pass through, and patchbench's own help is under `help aider`", async () => {
  const { switches, options } = await ownProject({});
  const run = (...args: string[]) => patchbench(["aider", ...args, ...switches], options);
  const [version, help, wrong] = [await run("--version"), await run("--help"), await run("--no-such-flag")];
  expect([version.exitCode, version.stdout]).toEqual([0, expect.stringMatching(/^aider 0\.\d+/)]);
  expect([help.stdout, help.stderr]).toEqual([
    expect.stringContaining("--edit-format"),
    expect.stringContaining("PATCHBENCH_AIDER"),
  ]);
  expect([wrong.exitCode, wrong.stderr]).toEqual([2, expect.stringContaining("aider: error: unrecognized arguments")]);
  expect((await patchbench(["help", "aider"])).stdout).toContain("Every argument goes to Aider");
});
