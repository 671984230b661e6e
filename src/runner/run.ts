import { messageOf, UserError, withoutPaths } from "../base/errors.js";
import { chooseSandbox, sandboxWarning } from "../exec/sandbox/sandbox.js";
import type { Endpoint } from "../model/endpoint.js";
import { endpointOf } from "../plan/config.js";
import { withPrices } from "../plan/prices.js";
import type { Logger, RunRequest } from "../plan/request.js";
import { pendingJobs, planRun, type RunPlan, resumedFolder } from "../plan/run-plan.js";
import type { Connection } from "../queue/connection.js";
import { htmlReport } from "../render/html/page.js";
import type { Blobs } from "../schema/blobs.js";
import type { Job, Model } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import { plannedTrials, type Run } from "../schema/run.js";
import { scenarioId } from "../schema/scenario.js";
import type { Scoring } from "../schema/scoring.js";
import type { Verdict } from "../schema/vocabulary.js";
import { openRun } from "../store/open.js";
import { RunLog } from "../store/run-log.js";
import { RunWriter } from "../store/writer.js";
import type { Aider } from "../tools/aider/inspect.js";
import { AIDER_VERSION, findAider } from "../tools/aider/install.js";
import { Budget, type Stop } from "./budget.js";
import { createFolder, storePlan } from "./open-folder.js";
import { checkTrust, isOwnRun } from "./origin.js";
import { checkArms, checkEndpoints, findInvalid } from "./preflight.js";
import { runHere } from "./schedule.js";
import { TrialRunner } from "./trial-runner.js";

/** Follows a run. */
export interface Watcher extends Logger {
  /** All is checked, and the first request is about to go. `verdicts` are those that the folder already has. */
  started(run: { folder: string; planned: number; verdicts: Map<string, Verdict> }): void;
  scored(recording: Recording, scoring: Scoring): void;
}

export interface RunResult {
  run: Run;
  stopped?: Stop;
}

/** Checks all that can be checked, runs the trials that are missing, and writes the HTML report. */
export async function runTrials(request: RunRequest, watcher: Watcher): Promise<RunResult> {
  // A resumed run is locked before it is read.
  const folder = resumedFolder(request);
  let writer = folder === undefined ? undefined : new RunWriter(folder);
  let bench: TrialRunner | undefined;
  let connection: Connection | undefined;
  try {
    const draft = await planRun(request, watcher);
    if (request.queue !== undefined)
      connection = await (await import("../queue/connection.js")).connect(request.queue, watcher);
    const endpoint = (model: Model): Endpoint => endpointOf(model, draft.config, request.requestTimeout);
    const failing = connection ? new Set<string>() : await checkEndpoints(modelsToAsk(draft), endpoint, watcher);
    // Until all is checked there is no folder, and what is stored stays in memory.
    let store = draft.blobs;
    const blobs: Blobs = { put: (content) => store.put(content), get: (id) => store.get(id) };
    const machine = await setUpMachine(request, draft, watcher);
    bench = new TrialRunner({ ...machine, blobs, cold: request.cold, warn: watcher.warn });
    await leaveOutInvalid(draft, bench, request, watcher);
    const aider = connection ? undefined : await aiderFor(draft, request, watcher);
    const workersAider = connection && (await aiderForWorkers(draft, request, watcher));
    await withPrices(draft, request, endpoint, aider, watcher);
    if (aider) await checkArms(firstJobs(draft), bench.withAider(aider), request.aider !== undefined);

    writer ??= createFolder(draft);
    const manifest = storePlan(writer, draft, {
      aider: aider?.version,
      // Workers say with each trial how it ran.
      sandboxed: connection !== undefined || machine.sandbox.bubblewrap !== undefined,
    });
    store = draft.blobs = writer.blobs;
    const ledger = new RunLog(writer, draft.standings, watcher.scored);
    const verdicts = new Map(
      [...draft.standings].flatMap(([id, { verdict }]) => (verdict && verdict !== "error" ? [[id, verdict]] : [])),
    );
    watcher.started({ folder: writer.folder, planned: plannedTrials(manifest), verdicts });
    const budget = new Budget(request, () => ledger.spent);
    const work = { pending: (model: Model) => pendingJobs(draft, model), bench, ledger, budget, voice: watcher };
    if (connection) {
      const { runOnWorkers } = await import("../queue/coordinator.js");
      await runOnWorkers({ ...work, connection, request, manifest, writer, aider: workersAider });
    } else {
      await runHere({
        models: draft.models.filter((model) => !pendingJobs(draft, model).next().done),
        limitOf: (model) => draft.config.models.get(model.name)?.concurrency,
        ...work,
        failing,
        endpointOf: endpoint,
        jobs: request.jobs,
      });
    }
    budget.close();

    const run = openRun(writer.folder);
    await writePage(writer, run, watcher);
    const unfinished = draft.models.some((model) => !pendingJobs(draft, model).next().done);
    return { run, stopped: unfinished ? budget.stopped : undefined };
  } finally {
    connection?.close();
    await bench?.close();
    writer?.close();
  }
}

/** The trials are safe by now, so a page that cannot be made must not hide their result. */
async function writePage(writer: RunWriter, run: Run, voice: Logger): Promise<void> {
  try {
    writer.writeFile("report.html", await htmlReport(run));
  } catch (error) {
    voice.warn(`report.html could not be written: ${messageOf(error)}`);
  }
}

/** One pending trial for each scenario and arm that has any. */
function firstJobs(draft: RunPlan): Job[] {
  const jobs = new Map<string, Job>();
  for (const model of draft.models) {
    for (const job of pendingJobs(draft, model))
      jobs.set(JSON.stringify([model.name, job.scenario.blob, job.arm.name]), job);
  }
  return [...jobs.values()];
}

function modelsToAsk(draft: RunPlan): Model[] {
  const models = firstJobs(draft).flatMap(({ model, arm }) =>
    arm.tool === "aider" && arm.editorModel ? [model, arm.editorModel] : [model],
  );
  return [...new Map(models.map((model) => [model.name, model])).values()];
}

async function setUpMachine(request: RunRequest, { resumed, from }: RunPlan, voice: Logger) {
  const mode = request.sandbox ?? "auto";
  const sandbox = await chooseSandbox(mode);
  const sources = [resumed, from?.manifest].filter((manifest) => manifest !== undefined);
  for (const manifest of sources) checkTrust(manifest, sandbox, mode);
  const warning = sandboxWarning(sandbox);
  if (warning) voice.warn(warning);
  return { sandbox, allowSetup: request.allowSetup === true || sources.every(isOwnRun) };
}

async function leaveOutInvalid(draft: RunPlan, bench: TrialRunner, request: RunRequest, voice: Logger): Promise<void> {
  const pending = new Set(firstJobs(draft).map(({ scenario }) => scenario.blob));
  const invalid = await findInvalid(
    draft.scenarios.filter(({ blob }) => pending.has(blob)),
    bench,
    request.skipInvalid ?? false,
    voice,
  );
  const skipped = [...draft.skipped, ...invalid];
  for (const { scenario, problems } of skipped) voice.warn(`${scenario} is left out: ${problems.join(" ")}`);
  draft.scenarios = draft.scenarios.filter((each) => !invalid.some(({ scenario }) => scenario === scenarioId(each)));
  if (draft.scenarios.length === 0) throw new UserError("No valid scenario is left to run.");
  const known = [...draft.scenarios.map(scenarioId), ...skipped.map(({ scenario }) => scenario)];
  draft.skipped = [
    ...(draft.resumed?.skipped ?? []).filter(({ scenario }) => !known.includes(scenario)),
    ...skipped.map(({ scenario, problems }) => ({ scenario, problems: problems.map(withoutPaths) })),
  ];
}

async function aiderFor(draft: RunPlan, request: RunRequest, voice: Logger): Promise<Aider | undefined> {
  if (!firstJobs(draft).some(({ arm }) => arm.tool === "aider")) return undefined;
  const aider = await findAider(request.aider, voice.note);
  const earlier = draft.resumed?.versions.aider ?? aider.version;
  if (earlier === aider.version) return aider;
  throw new UserError(
    `The run was made with Aider ${earlier}, and this is Aider ${aider.version}. Give that one with --aider, or start a new run.`,
  );
}

/** The version that workers must have. It is the one that a local run would use, but need not be installed here. */
async function aiderForWorkers(draft: RunPlan, request: RunRequest, voice: Logger): Promise<string | undefined> {
  if (request.aider !== undefined) return (await aiderFor(draft, request, voice))?.version;
  const needed = firstJobs(draft).some(({ arm }) => arm.tool === "aider");
  return needed ? (draft.resumed?.versions.aider ?? AIDER_VERSION) : undefined;
}
