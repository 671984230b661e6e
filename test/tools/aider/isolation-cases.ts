import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { block, cartProject, RIGHT_BLOCKS, SOLVED } from "../../support/cart.js";
import { folderWith } from "../../support/folders.js";
import type { openTrialRunner } from "../../support/trial-runner.js";

const SPEC_EDIT = block(["# Cart", "# Anything goes"], "spec.md");

/** What keeps a trial to itself, with a sandbox and without. */
export function isolationCases({ jobFor, play }: Awaited<ReturnType<typeof openTrialRunner>>): void {
  const project = cartProject();

  test("an edit to the spec is recorded and not applied, and the rest of the reply lands", async () => {
    const trial = await play(await jobFor(project), [SPEC_EDIT + RIGHT_BLOCKS]);
    expect([trial.verdict, trial.final]).toEqual(["pass", { "src/cart.js": SOLVED }]);
    expect(trial.rounds[0].blocks[0]).toMatchObject({ path: "spec.md", causes: ["protected-path"], landed: false });
  });

  test("a reply cannot make a file outside the trial", async () => {
    const outside = folderWith();
    // Aider itself refuses the first, and would create the second.
    for (const path of [join(outside, "made.txt"), `${"../".repeat(9)}${outside}/too.txt`]) {
      const trial = await play(await jobFor(project), [block(["", "text"], path)]);
      expect([readdirSync(outside), trial.recording.error, trial.final]).toEqual([[], undefined, {}]);
    }
  });

  test("a trial finds nothing of the one before", async () => {
    const job = await jobFor(project);
    const first = await play(job, [block(["", "export const left = 1;"], "src/left.js") + RIGHT_BLOCKS]);
    const second = await play(job, ["No."]);
    expect([Object.keys(first.final).sort(), second.final]).toEqual([["src/cart.js", "src/left.js"], {}]);
    expect(second.prompts[0]).toBe(first.prompts[0]);
  });
}
