import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { UserError } from "../base/errors.js";
import { count } from "../base/plain-text.js";
import type { Logger } from "../plan/request.js";
import { checkArms } from "../runner/preflight.js";
import { checkScenarios, type Permissions, sandboxFor } from "../runner/saved-run.js";
import { TrialRunner } from "../runner/trial-runner.js";
import { readUserText } from "../scenario/user-text.js";
import { blobText, memoryBlobs } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import type { Run } from "../schema/run.js";
import type { Trial } from "../schema/scoring.js";
import type { Aider } from "../tools/aider/inspect.js";
import { findAider } from "../tools/aider/install.js";
import { checkAiderArgs } from "../tools/aider/user-settings.js";
import { chooseRound } from "./choose.js";
import type { Comparison } from "./compare.js";
import { exportRound } from "./export.js";
import { checkFolders, folderFor } from "./folders.js";
import { keepRepository } from "./keep.js";
import { replayTrial } from "./replay-trial.js";
import type { Swap } from "./replies.js";

export interface ReplayRequest extends Permissions {
  aider?: string;
  aiderArg?: string[];
  /** A file whose text takes the place of one reply. */
  reply?: string;
  /** The round that `reply` replaces and `export` writes, counted from 1. */
  round?: number;
  keep?: string;
  export?: string;
  jobs?: number;
  cold?: boolean;
}

export interface Replay {
  /** Aider or a reply was changed on purpose, so a difference is an answer and no failure. */
  whatIf: boolean;
  /** Aider's versions. Both are unset where no Aider trial was replayed. */
  aider?: string;
  recordedAider?: string;
  trials: Array<Comparison & { kept?: string; exported?: string }>;
}

/** Loading a further Aider costs about as much as this many trials. */
const TRIALS_PER_AIDER = 30;

/** Replays trials of a run, with no model. Nothing is written to the run's folder. */
export async function replay(
  run: Run,
  trials: Trial[],
  request: ReplayRequest,
  watcher: Logger & { replayed(comparison: Comparison): void },
): Promise<Replay> {
  const args = checkAiderArgs(request.aiderArg ?? []);
  const otherAider = request.aider !== undefined || args.length > 0;
  const swap = readSwap(run, trials, request);
  checkFolders(run.folder, request);
  checkExport(trials, request, watcher);
  const sandbox = await sandboxFor(run.manifest, request, watcher);
  const { cold, allowSetup = false } = request;
  const bench = new TrialRunner({ sandbox, blobs: memoryBlobs(run.blobs), cold, allowSetup, warn: watcher.warn });
  const inAider = trials.filter(usesAider);
  const lanes = request.jobs ?? Math.min(availableParallelism(), 4, Math.floor(inAider.length / TRIALS_PER_AIDER));
  const queue = new PQueue({ concurrency: Math.max(1, lanes) });
  const jobOf = ({ recording: { job } }: Trial): Job =>
    job.arm.tool === "aider" ? { ...job, arm: { ...job.arm, args: [...job.arm.args, ...args] } } : job;
  try {
    const uses = trials.map(({ recording, scoring }) => ({ recording, scenario: scoring.scenario }));
    await checkScenarios(uses, bench, request, watcher);
    const recordedAider = inAider[0]?.recording.aiderVersion;
    const aider = inAider.length > 0 ? await aiderFor(recordedAider, request, watcher) : undefined;
    if (aider) bench.withAider(aider);
    if (otherAider) await checkArms(inAider.map(jobOf), bench, true);

    const results = await queue.addAll(
      trials.map((trial) => async () => {
        const { replayed, comparison } = await replayTrial(trial, jobOf(trial), bench, swap);
        const [kept, exported] = [request.keep, request.export].map(
          (parent) => parent && folderFor(parent, comparison.id, trials.length),
        );
        const tools = bench.tools(trial.recording.job.scenario.blob);
        if (kept) await keepRepository(kept, replayed, tools);
        const wanted = canExport(trial) ? (swap?.index ?? chooseRound(trial, request.round)) + 1 : 0;
        const index = comparison.rounds.findIndex(({ round }) => round === wanted);
        if (exported && aider && index !== -1) exportRound(exported, replayed, index, aider, tools);
        else if (exported && wanted) watcher.warn(`${comparison.id} is not exported: its round ${wanted} went unused.`);
        watcher.replayed(comparison);
        return { ...comparison, kept, exported: index === -1 ? undefined : exported };
      }),
    );
    return { whatIf: otherAider || swap !== undefined, aider: aider?.version, recordedAider, trials: results };
  } finally {
    queue.clear();
    await bench.close();
  }
}

function readSwap({ blobs }: Run, trials: Trial[], { reply, round }: ReplayRequest): Swap | undefined {
  if (reply === undefined) return undefined;
  const [trial, ...others] = trials;
  if (!trial || others.length > 0)
    throw new UserError(`--reply changes one trial, and ${count(trials.length, "trial")} are chosen. Name one.`);
  const index = chooseRound(trial, round);
  const text = readUserText(reply);
  // A carriage return is an editor's doing, unless the model wrote one too.
  const hadReturns = blobText(blobs, trial.recording.rounds[index]?.reply ?? "").includes("\r");
  return { index, text: hadReturns ? new TextDecoder().decode(readFileSync(reply)) : text };
}

function checkExport(trials: Trial[], request: ReplayRequest, voice: Logger): void {
  if (request.export === undefined) {
    if (request.round === undefined || request.reply !== undefined) return;
    throw new UserError("--round chooses the round for --reply or --export. Add one of them.");
  }
  const fit = trials.filter(canExport);
  for (const trial of fit) chooseRound(trial, request.round);
  if (fit.length === trials.length) return;
  const reason = "--export reproduces what Aider did with a reply";
  if (fit.length === 0) throw new UserError(`${reason}, and no chosen trial has a reply that went to Aider.`);
  voice.warn(`${reason}. Left out, as raw or with no reply: ${count(trials.length - fit.length, "trial")}.`);
}

function usesAider({ recording }: Trial): boolean {
  return recording.job.arm.tool === "aider";
}

function canExport(trial: Trial): boolean {
  return usesAider(trial) && trial.recording.rounds.length > 0;
}

async function aiderFor(recorded: string | undefined, request: ReplayRequest, voice: Logger): Promise<Aider> {
  const aider = await findAider(request.aider, voice.note);
  if (request.aider === undefined && recorded !== undefined && recorded !== aider.version)
    voice.warn(
      `The run was made with Aider ${recorded}, and this is Aider ${aider.version}. Give that one with --aider.`,
    );
  return aider;
}
