import PQueue from "p-queue";
import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { runnerForSavedRun, type SavedRunRequest } from "../runner/saved-run.js";
import type { TrialRunner } from "../runner/trial-runner.js";
import { blobText, memoryBlobs } from "../schema/blobs.js";
import { type Job, withRepair } from "../schema/job.js";
import type { Round } from "../schema/recording.js";
import type { Run } from "../schema/run.js";
import type { Trial } from "../schema/scoring.js";
import type { Verdict } from "../schema/vocabulary.js";
import { repairLinesIn } from "../tools/aider/repair/line.js";
import { lanesFor } from "./replay.js";
import { recordedReplies } from "./replies.js";

export interface RepairGain {
  /** One for each model and arm. */
  groups: RepairGroup[];
  /** Those in which the repair stepped in, or whose replay ended in an error. */
  trials: RepairedTrial[];
}

export interface RepairGroup {
  model: string;
  arm: string;
  trials: number;
  repaired: number;
  /** Trials that pass on their first attempt, as recorded and with the repair. */
  firstPasses: { before: number; after: number };
  gained: number;
  harmed: number;
  requests: { recorded: number; saved: number };
  /** Input and output together, as far as the server reported them. */
  tokens: { recorded: number; saved: number };
}

export interface RepairedTrial {
  id: string;
  /** What the repair printed. */
  lines: string[];
  recordedFirstVerdict: Verdict;
  recordedVerdict: Verdict;
  /** Of the first attempt, with the repair. */
  verdict: Verdict;
  reason: string;
  /** It failed in the end, and now passes. */
  gained: boolean;
  /** It passed at once, or by a retry that Aider no longer asks for, and now fails. */
  harmed: boolean;
  requestsSaved: number;
  tokensSaved: number;
}

export interface RepairWatcher extends Logger {
  start(trials: number): void;
  replayed(trial: Pick<RepairedTrial, "id" | "verdict" | "reason">): void;
}

/**
 * Serves each trial's first attempt to Aider again, with the repair and with no model. It stops there, because the
 * later replies answer complaints that Aider may no longer make.
 */
export async function measureRepairGain(
  run: Run,
  chosen: readonly Trial[],
  request: SavedRunRequest & { jobs?: number },
  watcher: RepairWatcher,
): Promise<RepairGain> {
  const trials = chosen.filter(
    ({ recording, scoring }) => withRepair(recording.job.arm) && scoring.verdict !== "error",
  );
  if (trials.length === 0) throw new UserError("--repair needs trials of a plain Aider arm, and none is chosen.");
  const replayed = await replayAll(run, trials.filter(mayNeedRepair), request, watcher);
  const changed = replayed.filter(({ lines, verdict }) => lines.length > 0 || verdict === "error");
  const groups = new Map<string, { model: string; arm: string; trials: Trial[] }>();
  for (const trial of trials) {
    const { model, arm } = trial.recording.job;
    const key = JSON.stringify([model.name, arm.name]);
    const group = groups.get(key) ?? { model: model.name, arm: arm.name, trials: [] };
    groups.set(key, group);
    group.trials.push(trial);
  }
  return {
    groups: [...groups.values()].map((group) => ({ ...group, ...sumUp(group.trials, changed) })),
    trials: changed,
  };
}

function mayNeedRepair({ scoring }: Trial): boolean {
  return scoring.rounds.slice(0, scoring.firstRounds).some(({ effect }) => effect !== "none" && effect !== "exact");
}

async function replayAll(
  run: Run,
  trials: Trial[],
  request: SavedRunRequest & { jobs?: number },
  watcher: RepairWatcher,
): Promise<RepairedTrial[]> {
  watcher.start(trials.length);
  if (trials.length === 0) return [];
  const uses = trials.map(({ recording, scoring }) => ({ job: recording.job, scenario: scoring.scenario }));
  const runner = await runnerForSavedRun({ ...run, blobs: memoryBlobs(run.blobs) }, uses, request, watcher);
  const queue = new PQueue({ concurrency: request.jobs ?? lanesFor(trials) });
  try {
    await runner.toolbox.prepare(trials.map((trial) => repairingJob(trial).arm));
    return await queue.addAll(
      trials.map((trial) => async () => {
        const result = await replayFirstAttempt(trial, runner);
        watcher.replayed(result);
        return result;
      }),
    );
  } finally {
    queue.clear();
    await runner.close();
  }
}

function repairingJob({ recording: { job } }: Trial): Job {
  return { ...job, arm: withRepair(job.arm) ?? job.arm, tries: 1 };
}

async function replayFirstAttempt(trial: Trial, runner: TrialRunner): Promise<RepairedTrial> {
  const { recording, scoring } = trial;
  const firstAttempt = recording.rounds.slice(0, scoring.firstRounds);
  const replies = recordedReplies({ ...recording, rounds: firstAttempt }, runner.blobs);
  const again = await runner.record(repairingJob(trial), replies.source);
  const { firstVerdict: verdict, reason } = await runner.score(again, scoring.scenario);

  const passes = verdict === "pass";
  const judged = verdict !== "error";
  // After a lint error, say, Aider asks again. What the model would then have said is not known.
  const finished = judged && replies.missing.length === 0;
  const passedByRetry = scoring.verdict === "pass" && recording.rounds.at(-1)?.try === 1;
  // Code that fails its tests still needs the further tries.
  const unneeded = (round: Round, index: number): boolean =>
    !replies.served.includes(index) && (passes || round.try === 1);
  const saved = finished ? recording.rounds.filter(unneeded) : [];
  return {
    id: recording.job.id,
    lines: again.rounds.flatMap(({ aider }) => (aider ? repairLinesIn(blobText(runner.blobs, aider.output)) : [])),
    recordedFirstVerdict: scoring.firstVerdict,
    recordedVerdict: scoring.verdict,
    verdict,
    reason,
    gained: passes && scoring.verdict !== "pass",
    harmed: judged && !passes && (scoring.firstVerdict === "pass" || (finished && passedByRetry)),
    requestsSaved: requestsOf(saved),
    tokensSaved: tokensOf(saved),
  };
}

function sumUp(trials: Trial[], changed: readonly RepairedTrial[]): Omit<RepairGroup, "model" | "arm"> {
  const ids = new Set(trials.map(({ recording }) => recording.job.id));
  const repaired = changed.filter(({ id, verdict }) => ids.has(id) && verdict !== "error");
  const rounds = trials.flatMap(({ recording }) => recording.rounds);
  const before = trials.filter(({ scoring }) => scoring.firstVerdict === "pass").length;
  const change = sum(
    repaired,
    (each) => Number(each.verdict === "pass") - Number(each.recordedFirstVerdict === "pass"),
  );
  return {
    trials: trials.length,
    repaired: repaired.length,
    firstPasses: { before, after: before + change },
    gained: repaired.filter(({ gained }) => gained).length,
    harmed: repaired.filter(({ harmed }) => harmed).length,
    requests: { recorded: requestsOf(rounds), saved: sum(repaired, ({ requestsSaved }) => requestsSaved) },
    tokens: { recorded: tokensOf(rounds), saved: sum(repaired, ({ tokensSaved }) => tokensSaved) },
  };
}

function requestsOf(rounds: readonly Round[]): number {
  return sum(rounds, ({ exchanges }) => exchanges.length);
}

function tokensOf(rounds: readonly Round[]): number {
  return sum(rounds, ({ tokens }) => (tokens.input ?? 0) + (tokens.output ?? 0));
}

function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}
