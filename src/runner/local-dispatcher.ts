import type { Logger } from "../base/logger.js";
import type { RunRequest } from "../plan/request.js";
import { pendingJobs } from "../plan/run-plan.js";
import { editorModelOf, type Job, type Model } from "../schema/job.js";
import type { Dispatcher, StartedRun } from "./dispatcher.js";
import { localAssignment } from "./local-assignment.js";
import type { ModelServers } from "./model-servers.js";
import { checkArms, findFailingModels } from "./preflight.js";
import { requestLimit } from "./request-limit.js";
import type { Machines } from "./run-folder.js";
import { type JobSource, Scheduler } from "./scheduler.js";
import type { TrialRunner } from "./trial-runner.js";

/** Runs trials on this machine. */
export class LocalDispatcher implements Dispatcher {
  readonly #scheduler: Scheduler;
  /** The names of the models whose servers failed the check. */
  #failing = new Set<string>();

  constructor(
    private readonly request: RunRequest,
    private readonly servers: ModelServers,
    private readonly logger: Logger,
  ) {
    this.#scheduler = new Scheduler(request.jobs);
  }

  async checkServers(jobs: Job[]): Promise<void> {
    this.#failing = await findFailingModels(modelsAskedBy(jobs), this.servers, this.logger);
  }

  async prepare(jobs: Job[], runner: TrialRunner): Promise<Machines> {
    const tools = await runner.toolbox.prepare(jobs.map(({ arm }) => arm));
    await checkArms(jobs, runner, this.request.aider !== undefined);
    return { tools, sandboxed: runner.executor.sandbox.confines };
  }

  /** A model whose server fails is set aside, and tried once more at the end. */
  async run(run: StartedRun): Promise<void> {
    const unfinished = run.plan.models.filter((model) => !pendingJobs(run.plan, model).next().done);
    const working = unfinished.filter(({ name }) => !this.#failing.has(name));
    const failing = unfinished.filter(({ name }) => this.#failing.has(name));
    const setAside = await this.#runModels(working, run, "set aside, and will be tried last");
    await this.#runModels([...setAside, ...failing], run, "given up for now");
  }

  close(): void {}

  /** Servers work side by side, each on one model at a time. Returns the models that failed. */
  async #runModels(models: Model[], run: StartedRun, ifFailed: string): Promise<Model[]> {
    const byServer = new Map<string, Model[]>();
    for (const model of models) {
      const { origin } = await this.servers.serverOf(model);
      byServer.set(origin, [...(byServer.get(origin) ?? []), model]);
    }
    const failed: Model[] = [];
    const runInTurn = async (served: Model[]): Promise<void> => {
      for (const model of served) {
        const problem = await this.#scheduler.run(await this.#pendingTrials(model, run), run.runner);
        if (problem === undefined) continue;
        failed.push(model);
        this.logger.warn(`${model.name} is ${ifFailed}: ${problem}`);
      }
    };
    await Promise.all(
      [...byServer.values()].map((served) => runInTurn(served).catch((error) => run.budget.fail(error))),
    );
    return failed;
  }

  async #pendingTrials(model: Model, { plan, log, budget }: StartedRun): Promise<JobSource> {
    const { servers, request } = this;
    const pending = pendingJobs(plan, model, log.states);
    const ownLimit = plan.config.models.get(model.name)?.concurrency;
    return {
      requestLimit: requestLimit(model, await servers.serverOf(model), request.jobs, ownLimit),
      modelStillAnswers: () => servers.answersTinyPrompt(model),
      async next() {
        const planned = pending.next();
        if (planned.done || !budget.allowsMore()) return undefined;
        const { job, source } = await servers.connect(planned.value, plan.blobs);
        return localAssignment(job, source, log, budget);
      },
    };
  }
}

function modelsAskedBy(jobs: Job[]): Model[] {
  const byName = new Map<string, Model>();
  for (const { model, arm } of jobs) {
    const editor = editorModelOf(arm);
    byName.set(model.name, model);
    if (editor) byName.set(editor.name, editor);
  }
  return [...byName.values()];
}
