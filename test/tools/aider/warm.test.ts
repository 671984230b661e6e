import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import PQueue from "p-queue";
import { expect, test } from "vitest";
import { UNCONFINED } from "../../../src/exec/sandbox/sandbox.js";
import { TrialRunner } from "../../../src/runner/trial-runner.js";
import { memoryBlobs } from "../../../src/schema/blobs.js";
import { findAider } from "../../../src/tools/aider/install.js";
import { textSource } from "../../../src/trial/text-source.js";
import { cartProject, RIGHT_BLOCKS } from "../../support/cart.js";
import { folderWith } from "../../support/folders.js";
import { openTrialRunner } from "../../support/trial-runner.js";

const cases = JSON.parse(readFileSync(new URL("../../edit/fixtures/edit-cases.json", import.meta.url), "utf8"));
const warm = await openTrialRunner();
const cold = await openTrialRunner({ cold: true });

/** A scenario that passes when the files are as the reply meant them. */
function scenarioOf({ files, edit, read = {}, meant }) {
  const wanted = Object.entries(meant?.[0] ?? {});
  const solved = wanted.length > 0 ? wanted : [["solved", "never"]];
  const command = solved.map(([path]) => `cmp "${path}" "expected/${path}"`).join(" && ");
  const under = (folder: string, entries) => entries.map(([path, text]) => [`suite/case/${folder}/${path}`, text]);
  return folderWith({
    "suite/case/scenario.yaml": JSON.stringify({
      repo: "./repo",
      task: "Change it.",
      edit,
      read: Object.keys(read),
      prompts: { bare: { read: [] } },
      test: { command, report: "exit-code" },
    }),
    ...Object.fromEntries([
      ...under("repo", Object.entries({ ...files, ...read })),
      ...under("reference", solved),
      ...under("tests/expected", solved),
    ]),
  });
}

async function outcomeOn({ jobFor, play }, folder: string, { reply, finish }) {
  const { verdict, effects, final, prompts } = await play(await jobFor(folder), [{ text: reply, finish }]);
  return {
    verdict,
    effects,
    final,
    prompts: prompts.map((prompt: string) => prompt.replace(/Current date: \S+/g, "")),
  };
}

test("warm and cold Aider give the same requests, files and verdicts for each edit case", async () => {
  await new PQueue({ concurrency: 2 }).addAll(
    cases.map((each) => async () => {
      const folder = scenarioOf(each);
      const fromWarm = await outcomeOn(warm, folder, each);
      const fromCold = await outcomeOn(cold, folder, each);
      expect(fromWarm, each.id).toEqual(fromCold);
      // Where a reply has one meaning, that is the right code, so it must never be blamed on the model's logic.
      const right = each.meant?.length === 1 && Object.keys(each.meant[0] ?? {}).length > 0;
      expect(fromWarm.verdict, each.id).toMatch(right ? /^(pass|format)$/ : /^(?!error)/);
    }),
  );
  expect(warm.warnings).toEqual([]);
});

test("where Aider cannot be kept loaded, that is said once, and trials start cold", async () => {
  const aider = await findAider();
  const wrapper = `#!/bin/sh\ncase "$2" in warm) echo "ImportError: no fork today" >&2; exit 1;; esac\nexec "${aider.python}" "$@"\n`;
  const python = join(folderWith({ python: wrapper }), "python");
  chmodSync(python, 0o755);
  const warnings: string[] = [];
  const bench = new TrialRunner({
    sandbox: UNCONFINED,
    blobs: memoryBlobs(warm.blobs),
    aider: { ...aider, python },
    warn: (text) => warnings.push(text),
  });
  const recording = await bench.record(
    await warm.jobFor(cartProject()),
    textSource(() => RIGHT_BLOCKS),
  );
  expect((await bench.score(recording)).verdict).toBe("pass");
  expect(warnings).toEqual([expect.stringMatching(/no fork today.*as with --cold/)]);
  await bench.close();
});
