import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { count } from "../base/plain-text.js";
import { decodeText } from "../base/text.js";
import { checkArms } from "../runner/preflight.js";
import { runnerForSavedRun, type SavedRunRequest } from "../runner/saved-run.js";
import type { TrialRunner } from "../runner/trial-runner.js";
import { readUserText } from "../scenario/user-text.js";
import { blobText, memoryBlobs } from "../schema/blobs.js";
import { isBaseline, type Job } from "../schema/job.js";
import type { Run } from "../schema/run.js";
import type { Trial } from "../schema/scoring.js";
import { withExtraArgs } from "../tools/list.js";
import { chooseRound } from "./choose.js";
import type { ReplayComparison } from "./compare.js";
import { exportRound } from "./export.js";
import { checkFolders, folderFor } from "./folders.js";
import { keepRepository } from "./keep.js";
import { type ReplayedTrial, replayTrial } from "./replay-trial.js";
import { jobToReplay, type Swap } from "./replies.js";

export interface ReplayRequest extends SavedRunRequest {
  aiderArg?: string[];
  /** A file whose text takes the place of one reply. */
  reply?: string;
  /** The round that `reply` replaces and `export` writes, counted from 1. */
  round?: number;
  keep?: string;
  export?: string;
  jobs?: number;
}

export interface Replay {
  /** Aider or a reply was changed on purpose, so a difference is an answer and no failure. */
  whatIf: boolean;
  /** Aider's versions. Both are unset where no Aider trial was replayed. */
  aider?: string;
  recordedAider?: string;
  trials: Array<ReplayComparison & { kept?: string; exported?: string }>;
}

export interface ReplayWatcher extends Logger {
  replayed(comparison: ReplayComparison): void;
}

/** Loading a further Aider costs about as much as this many trials. */
const TRIALS_PER_LANE = 30;

/** Replays trials of a run, with no model. Nothing is written to the run's folder. */
export async function replay(
  run: Run,
  trials: Trial[],
  request: ReplayRequest,
  watcher: ReplayWatcher,
): Promise<Replay> {
  const extraArgs = request.aiderArg ?? [];
  const otherAider = request.aider !== undefined || extraArgs.length > 0;
  const jobOf = ({ recording }: Trial): Job => {
    const job = jobToReplay(recording);
    return { ...job, arm: withExtraArgs(job.arm, extraArgs) };
  };
  const jobs = trials.map(jobOf);
  const swap = readSwap(run, trials, request);
  checkFolders(run.folder, request);
  checkExport(trials, request, watcher);
  const uses = trials.map(({ recording, scoring }) => ({ job: recording.job, scenario: scoring.scenario }));
  const runner = await runnerForSavedRun({ ...run, blobs: memoryBlobs(run.blobs) }, uses, request, watcher);
  const queue = new PQueue({ concurrency: request.jobs ?? lanesFor(trials) });
  try {
    const recordedAider = trials.find(wentThroughTool)?.recording.aiderVersion;
    const { aider } = await runner.toolbox.prepare(jobs.map(({ arm }) => arm));
    if (request.aider === undefined && recordedAider !== undefined && recordedAider !== aider) {
      watcher.warn(
        `The run was made with Aider ${recordedAider}, and this is Aider ${aider}. Give that one with --aider.`,
      );
    }
    if (otherAider) await checkArms(jobs, runner, true);

    const replayOne = async (trial: Trial): Promise<Replay["trials"][number]> => {
      const result = await replayTrial(trial, jobOf(trial), runner, swap);
      const { replayed, comparison } = result;
      const kept = request.keep && folderFor(request.keep, comparison.id, trials.length);
      if (kept) await keepRepository(kept, replayed, runner.tools(trial.recording.job.scenario.blob));
      let exported: string | undefined;
      if (request.export && canExport(trial)) {
        const round = (swap?.index ?? chooseRound(trial, request.round)) + 1;
        const folder = folderFor(request.export, comparison.id, trials.length);
        exported = exportIfUsed(folder, result, round, runner, watcher);
      }
      watcher.replayed(comparison);
      return { ...comparison, kept, exported };
    };
    const results = await queue.addAll(trials.map((trial) => () => replayOne(trial)));
    return { whatIf: otherAider || swap !== undefined, aider, recordedAider, trials: results };
  } finally {
    queue.clear();
    await runner.close();
  }
}

/** How many trials to replay at a time. */
export function lanesFor(trials: Trial[]): number {
  const worthLoading = Math.floor(trials.filter(wentThroughTool).length / TRIALS_PER_LANE);
  return Math.max(1, Math.min(availableParallelism(), 4, worthLoading));
}

/** Returns the folder, or nothing where the replay never came to that recorded round. */
function exportIfUsed(
  folder: string,
  { replayed, comparison }: ReplayedTrial,
  round: number,
  runner: TrialRunner,
  logger: Logger,
): string | undefined {
  const index = comparison.rounds.findIndex((each) => each.round === round);
  if (index === -1) {
    logger.warn(`${comparison.id} is not exported: its round ${round} went unused.`);
    return undefined;
  }
  const { job, aiderVersion = "" } = replayed.recording;
  exportRound(folder, replayed, index, aiderVersion, runner.tools(job.scenario.blob));
  return folder;
}

function readSwap({ blobs }: Run, trials: Trial[], { reply, round }: ReplayRequest): Swap | undefined {
  if (reply === undefined) return undefined;
  const [trial, ...others] = trials;
  if (!trial || others.length > 0) {
    throw new UserError(`--reply changes one trial, and ${count(trials.length, "trial")} are chosen. Name one.`);
  }
  const index = chooseRound(trial, round);
  const withPlainLineEnds = readUserText(reply);
  // A carriage return is an editor's doing, unless the model wrote one too.
  const modelWroteReturns = blobText(blobs, trial.recording.rounds[index]?.reply ?? "").includes("\r");
  return { index, text: modelWroteReturns ? decodeText(readFileSync(reply)) : withPlainLineEnds };
}

function checkExport(trials: Trial[], request: ReplayRequest, logger: Logger): void {
  if (request.export === undefined) {
    if (request.round === undefined || request.reply !== undefined) return;
    throw new UserError("--round chooses the round for --reply or --export. Add one of them.");
  }
  const exportable = trials.filter(canExport);
  for (const trial of exportable) chooseRound(trial, request.round);
  if (exportable.length === trials.length) return;
  const reason = "--export reproduces what Aider did with a reply";
  if (exportable.length === 0) throw new UserError(`${reason}, and no chosen trial has a reply that went to Aider.`);
  logger.warn(`${reason}. Left out, as raw or with no reply: ${count(trials.length - exportable.length, "trial")}.`);
}

function wentThroughTool({ recording }: Trial): boolean {
  return !isBaseline(recording.job.arm);
}

function canExport(trial: Trial): boolean {
  return wentThroughTool(trial) && trial.recording.rounds.length > 0;
}
