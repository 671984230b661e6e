import { expect, it } from "vitest";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

it("finds every shipped scenario valid", async () => {
  const cwd = folderWith();
  const listed = await patchbenchJson(["scenarios", "list"], { cwd });
  const { stdout } = await patchbench(["scenarios", "validate", "--sandbox", "required", "--format", "json"], { cwd });
  expect(listed.scenarios.length).toBeGreaterThan(0);
  expect(JSON.parse(stdout).scenarios).toEqual(
    listed.scenarios.map(({ suite, name }) => ({ suite, name, valid: true, problems: [] })),
  );
});
