import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cartProject } from "../support/cart.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith, writeFiles } from "../support/folders.js";
import { storedText } from "../support/run-folder.js";

const FLAGS = ["-m", "scripted/careful", "--arm", "raw"];

test("in a fresh clone, resuming with scenarios of one's own writes nothing into the published run", async () => {
  const publisher = cartProject();
  await patchbenchJson(["run", "shop", ...FLAGS, "--out", "shown"], { cwd: publisher });
  const cwd = folderWith({ "results/published.txt": "shown\n" });
  const published = join(cwd, "results/shown");
  cpSync(join(publisher, "shown"), published, { recursive: true });
  cpSync(join(publisher, "shop"), join(cwd, "mine"), { recursive: true });
  writeFiles(cwd, { "mine/cart/repo/src/private.js": "// Not for publication.\n" });

  const { exitCode } = await patchbench(["run", "mine", ...FLAGS, "--resume"], { cwd });
  expect([storedText(published).includes("Not for publication"), exitCode]).toEqual([false, 2]);
});
