import { validateBasics } from "../author/validate.js";
import { UserError } from "../base/errors.js";
import { removeFolder, scratchFolder } from "../exec/sandbox/scratch.js";
import { provideTools } from "../exec/tools.js";
import { checkArms } from "../runner/preflight.js";
import { TrialRunner, type TrialRunnerOptions } from "../runner/trial-runner.js";
import { type Job, jobSchema } from "../schema/job.js";
import { promptOf, scenarioId } from "../schema/scenario.js";
import { folderBlobs } from "../store/blob-folder.js";
import { readScenario, scenarioBlobs } from "../store/scenarios.js";
import type { RunKeys } from "./run-keys.js";
import { blobsIn, fetchBlobs } from "./transfer.js";

/** A worker's runner. It keeps the blobs that it fetches and makes, and what it has found that it can run. */
export class WorkerRunner extends TrialRunner {
  readonly #checks = new Map<string, Promise<void>>();

  constructor(
    private readonly options: Omit<TrialRunnerOptions, "blobs">,
    private readonly folder = scratchFolder("worker"),
  ) {
    super({ ...options, blobs: folderBlobs(folder) });
  }

  /**
   * Fetches what the trial needs, and throws a UserError if this machine cannot judge it. Where a compiler is missing,
   * every answer would fail its tests and be called wrong, so the reference must pass here too.
   */
  async prepare(job: Job, { redis, inputs }: RunKeys): Promise<void> {
    const { blobs, options } = this;
    await fetchBlobs(redis, inputs, blobsIn(jobSchema, job), blobs);
    const scenario = readScenario(blobs, job.scenario.blob);
    await this.#once([job.scenario.blob], () => fetchBlobs(redis, inputs, scenarioBlobs(scenario), blobs));
    await this.#once([job.scenario.blob, job.prompt], async () => {
      await provideTools(promptOf(scenario, job.prompt).needs, options.logger.note);
      const problems = await validateBasics(this.tools(job.scenario.blob));
      if (problems.length > 0) throw new UserError(`${scenarioId(scenario)} cannot run here: ${problems.join(" ")}`);
    });
    await this.#once(job.arm, () => checkArms([job], this, options.aider !== undefined));
  }

  override async close(): Promise<void> {
    await super.close();
    removeFolder(this.folder);
  }

  /** Makes a check once for each subject. A UserError is remembered; after any other failure it is made again. */
  #once(subject: unknown, check: () => Promise<void>): Promise<void> {
    const key = JSON.stringify(subject);
    let checked = this.#checks.get(key);
    if (!checked) {
      checked = check().catch((error) => {
        if (!(error instanceof UserError)) this.#checks.delete(key);
        throw error;
      });
      this.#checks.set(key, checked);
    }
    return checked;
  }
}
