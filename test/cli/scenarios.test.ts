import { dirname } from "node:path";
import { expect, it } from "vitest";
import { sample } from "../scenario/sample.js";
import { patchbench, patchbenchJson } from "../support/cli.js";

it("lists scenarios by tag, with their prompts", async () => {
  const { folder } = sample({ "../suite.yaml": "tags: [mine]" });
  const { scenarios } = await patchbenchJson(["scenarios", "list", "spec", folder, "--tag", "mine"]);
  expect(scenarios).toEqual([{ suite: "suite", name: "one", kind: "code", tags: ["mine"], prompts: ["spec"] }]);
});

it("prints each problem, and exits 1", async () => {
  const { folder } = sample({ "bugs/sly/value.txt": "22" });
  expect(await patchbench(["scenarios", "validate", dirname(folder), "--sandbox", "off"])).toMatchObject({
    exitCode: 1,
    stdout:
      "FAULT suite/one\n      the planted bug sly passes every check. Add a test that catches it.\n0 of 1 scenario valid\n",
  });
});
