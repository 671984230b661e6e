import { isDiskFull, messageOf, UserError, withoutPaths } from "../base/errors.js";
import { EndpointError } from "../model/types.js";
import type { Job } from "../schema/job.js";
import type { Exchange, Failure, Recording } from "../schema/recording.js";
import { applyChanges, changesBetween, type Tree } from "../schema/tree.js";
import { LauncherDied } from "../tools/aider/process/aider-process.js";
import { AiderFailed, aiderTurn } from "../tools/aider/turn.js";
import { rawTurn } from "../tools/raw/turn.js";
import { Recorder } from "./recorder.js";
import { NoMoreReplies, recordedSource, type TrialSource } from "./source.js";
import { takeSteps } from "./steps.js";
import type { TrialTools } from "./turn.js";

/** The replies that a trial has already had, and what is told of each new one. */
export interface Journal {
  earlier: readonly Exchange[];
  add(exchange: Exchange, index: number, cost: number | null): void;
}

const MOST_RESTARTS = 2;

/** Runs one trial and writes down what happens. A failure of the endpoint or of Aider is part of the recording. */
export async function record(job: Job, source: TrialSource, tools: TrialTools, journal?: Journal): Promise<Recording> {
  const { scenario, blobs, executor, pool, signal } = tools;
  const started = Date.now();
  const replies = [...(journal?.earlier ?? [])];
  const takeTurn = job.arm.tool === "aider" ? aiderTurn : rawTurn;
  for (let restarts = 0; ; restarts += 1) {
    const recorder = new Recorder(
      job,
      scenario,
      blobs,
      recordedSource(replies, blobs, source),
      (exchange, index, cost) => {
        if (index < replies.length) return;
        replies.push(exchange);
        journal?.add(exchange, index, cost);
      },
    );
    const asTheyStand = (error: unknown): Tree => {
      if (error instanceof NoMoreReplies) return applyChanges(scenario.files, recorder.latest?.after ?? {});
      throw error;
    };
    let ending: Pick<Recording, "final" | "error">;
    try {
      const files = await takeSteps(job, (turn) => takeTurn(turn, recorder, tools).catch(asTheyStand), tools);
      ending = { final: changesBetween(scenario.files, files) };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof LauncherDied && restarts < MOST_RESTARTS) continue;
      ending = { final: recorder.latest?.after ?? {}, error: failureOf(error) };
    }
    const aiderVersion = job.arm.tool === "aider" ? pool?.aider.version : undefined;
    const timing = { startedAt: new Date(started).toISOString(), ms: Date.now() - started };
    return {
      job,
      ...timing,
      sandboxed: executor.sandbox.bubblewrap !== undefined,
      aiderVersion,
      rounds: recorder.rounds,
      ...ending,
    };
  }
}

/** What would fail every other trial too, such as a full disk, is thrown again. */
function failureOf(error: unknown): Failure {
  if (error instanceof EndpointError) return { source: "endpoint", message: error.message };
  if (error instanceof AiderFailed || error instanceof LauncherDied) return { source: "aider", message: error.message };
  if (error instanceof UserError || isDiskFull(error)) throw error;
  return { source: "patchbench", message: withoutPaths(messageOf(error)) };
}
