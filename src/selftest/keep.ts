import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { UserError } from "../base/errors.js";
import { packageVersion } from "../base/package.js";
import { DEFAULTS } from "../plan/plan.js";
import { FORMAT_VERSION } from "../schema/run.js";
import type { Trial } from "../schema/scoring.js";
import { RunWriter } from "../store/writer.js";
import type { ToolVersions } from "../tools/toolbox.js";
import { SELFTEST_MODEL } from "./play.js";
import type { Summary } from "./summary.js";

/** Keeps a selftest's trials as a run, which `show`, `trials`, `replay` and `rescore` can open. */
export class KeptRun {
  readonly writer: RunWriter;
  readonly #jobs: Trial["recording"]["job"][] = [];
  readonly #createdAt = new Date().toISOString();

  constructor(folder: string) {
    if (existsSync(folder) && readdirSync(folder).length > 0) {
      throw new UserError(`${folder} is not empty, and a run is never overwritten. Choose another --out.`);
    }
    this.writer = new RunWriter(folder);
  }

  add({ recording, scoring }: Trial, tools: ToolVersions): void {
    const { job } = recording;
    this.#jobs.push(job);
    const scenarios = distinct(this.#jobs, ({ scenario }) => scenario.blob).map(({ scenario }) => {
      const own = this.#jobs.filter((each) => each.scenario.blob === scenario.blob);
      return { ...scenario, prompts: [...new Set(own.map(({ prompt }) => prompt))] };
    });
    this.writer.writeManifest({
      formatVersion: FORMAT_VERSION,
      createdAt: this.#createdAt,
      versions: { patchbench: packageVersion(), node: process.versions.node, ...tools },
      platform: process.platform,
      origin: randomUUID(),
      sandboxed: recording.sandboxed,
      scenarios,
      models: [SELFTEST_MODEL],
      arms: distinct(this.#jobs, ({ arm }) => arm.name).map(({ arm }) => arm),
      samples: DEFAULTS.samples,
      seed: job.seed,
      testLoop: job.testLoop,
      tries: job.tries,
      selection: "selftest",
      skipped: [],
    });
    this.writer.append({ type: "recording", id: job.id, recording });
    this.writer.append({ type: "scoring", id: job.id, scoring });
  }

  finish(summary: Summary): void {
    this.writer.writeFile("selftest.json", `${JSON.stringify(summary, null, 2)}\n`);
  }
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
