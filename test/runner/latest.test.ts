import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { cartProject } from "../support/cart.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { storedText } from "../support/run-folder.js";

const RUN = ["run", "shop", "-m", "scripted/careful", "--arm", "raw", "--sandbox", "off"];

/** A project with a published run in `results/`, as a fresh clone has. */
function withPublishedRun(): { cwd: string; published: string } {
  const cwd = cartProject();
  const published = join(cwd, "results/shown");
  cpSync(packagePath("test/released/fixtures/run"), published, { recursive: true });
  writeFileSync(join(cwd, "results/published.txt"), "\ufeffother\r\n shown \r\n");
  return { cwd, published };
}

test("latest is the last run that was started from this folder, wherever it was written", async () => {
  const { cwd } = withPublishedRun();
  await patchbenchJson([...RUN, "--out", join(folderWith(), "night")], { cwd });
  expect((await patchbenchJson(["report"], { cwd })).run.name).toBe("night");
  const elsewhere = await patchbench(["report"], { cwd: folderWith() });
  expect([elsewhere.exitCode, elsewhere.stderr]).toEqual([2, expect.stringContaining("There is no run")]);
});

test("a published run is never latest and never written to, and a copy of it is an ordinary run", async () => {
  const { cwd, published } = withPublishedRun();
  const before = storedText(published);
  const refused = [
    [[...RUN, "--resume"], "There is no run"],
    [[...RUN, "--resume", "--out", "shown"], "shown is a published run"],
    [["rescore", "shown", "--sandbox", "off"], "shown is a published run"],
  ] as const;
  for (const [args, message] of refused) {
    const { exitCode, stderr } = await patchbench([...args], { cwd });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  expect(storedText(published)).toBe(before);

  cpSync(published, join(cwd, "results/mine"), { recursive: true });
  await patchbenchJson(["rescore", "--sandbox", "off"], { cwd });
  expect(existsSync(join(cwd, "results/mine/report.html"))).toBe(true);
});
