import { validateBasics } from "../author/validate.js";
import { UserError } from "../base/errors.js";
import { removeFolder, scratchFolder } from "../exec/sandbox/scratch.js";
import { provideTools } from "../exec/tools.js";
import type { Logger } from "../plan/request.js";
import { checkArms } from "../runner/preflight.js";
import { TrialRunner, type TrialRunnerOptions } from "../runner/trial-runner.js";
import { type Job, jobSchema } from "../schema/job.js";
import { promptOf, scenarioId } from "../schema/scenario.js";
import { folderBlobs } from "../store/blob-folder.js";
import { readScenario, scenarioBlobs } from "../store/scenarios.js";
import type { Space } from "./space.js";
import { blobsIn, fetchBlobs } from "./transfer.js";

export interface WorkshopOptions extends Pick<TrialRunnerOptions, "sandbox" | "cold" | "allowSetup"> {
  ownAider: boolean;
  voice: Logger;
}

/** A worker's bench, with the blobs that it has fetched and made, and what it has found that it can run. */
export class Workshop {
  readonly bench: TrialRunner;
  readonly #folder = scratchFolder("worker");
  readonly #checks = new Map<string, Promise<void>>();

  constructor(private readonly options: WorkshopOptions) {
    const { sandbox, cold, allowSetup, voice } = options;
    this.bench = new TrialRunner({ sandbox, cold, allowSetup, blobs: folderBlobs(this.#folder), warn: voice.warn });
  }

  /**
   * Fetches what the trial needs, and throws a UserError if this machine cannot judge it. Where a compiler is missing,
   * every answer would fail its tests and be called wrong, so the reference must pass here too.
   */
  async prepare(job: Job, { redis, inputs }: Space): Promise<void> {
    const { bench, options } = this;
    await fetchBlobs(redis, inputs, blobsIn(jobSchema, job), bench.blobs);
    const scenario = readScenario(bench.blobs, job.scenario.blob);
    await this.#once([job.scenario.blob], () => fetchBlobs(redis, inputs, scenarioBlobs(scenario), bench.blobs));
    await this.#once([job.scenario.blob, job.prompt], async () => {
      await provideTools(promptOf(scenario, job.prompt).needs, options.voice.note);
      const problems = await validateBasics(bench.tools(job.scenario.blob));
      if (problems.length > 0) throw new UserError(`${scenarioId(scenario)} cannot run here: ${problems.join(" ")}`);
    });
    await this.#once(job.arm, () => checkArms([job], bench, options.ownAider));
  }

  async close(): Promise<void> {
    await this.bench.close();
    removeFolder(this.#folder);
  }

  /** What is wrong with this machine stays wrong. Any other failure is tried again. */
  #once(subject: unknown, check: () => Promise<void>): Promise<void> {
    const key = JSON.stringify(subject);
    const checked =
      this.#checks.get(key) ??
      check().catch((error) => {
        if (!(error instanceof UserError)) this.#checks.delete(key);
        throw error;
      });
    this.#checks.set(key, checked);
    return checked;
  }
}
