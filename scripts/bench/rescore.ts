import { cpSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../src/exec/sandbox/scratch.js";
import { openRun } from "../../src/store/open.js";
import { RunWriter } from "../../src/store/writer.js";
import { measurePatchbench } from "./command.js";
import type { Figure } from "./figure.js";
import { REPOSITORIES } from "./trials.js";

/** The memory of `rescore`, on runs that repeat ten real trials under further sample numbers. */
export async function benchRescore(): Promise<Figure[]> {
  const cwd = scratchFolder("bench-");
  const plan = [...REPOSITORIES, "--prompt", "spec", "--arm", "aider:diff,raw", "-m", "scripted/careful"];
  await measurePatchbench(["run", ...plan, "--out", "ten"], cwd);
  const few = await measurePatchbench(["rescore", repeatRun(join(cwd, "ten"), 1000)], cwd);
  const many = await measurePatchbench(["rescore", repeatRun(join(cwd, "ten"), 10_000)], cwd);
  return [
    {
      name: "peak memory of rescore, 10,000 trials over 1,000",
      ratio: many.megabytes / few.megabytes,
      most: 1.5,
      detail: `${many.megabytes.toFixed(0)} and ${few.megabytes.toFixed(0)} MB; ${(many.ended - many.started).toFixed(0)} s for 10,000`,
    },
  ];
}

function repeatRun(source: string, size: number): string {
  const folder = `${source}-${size}`;
  cpSync(source, folder, { recursive: true });
  const { manifest, trials } = openRun(folder);
  const samples = size / trials.length;
  const writer = new RunWriter(folder);
  writer.writeManifest({ ...manifest, samples });
  for (let sample = 2; sample <= samples; sample += 1) {
    for (const { recording, scoring } of trials) {
      const id = `${recording.job.id}-${sample}`;
      writer.append({ type: "recording", id, recording: { ...recording, job: { ...recording.job, id, sample } } });
      writer.append({ type: "scoring", id, scoring });
    }
  }
  writer.close();
  return folder;
}
