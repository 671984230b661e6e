import { isDiskFull, messageOf, UserError, withoutPaths } from "../base/errors.js";
import { EndpointError, NoMoreReplies } from "../model/types.js";
import type { Job } from "../schema/job.js";
import type { Journal } from "../schema/journal.js";
import type { Exchange, Failure, Recording } from "../schema/recording.js";
import { applyChanges, changesBetween, type Tree } from "../schema/tree.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import { type PreparedTool, ToolFailed, type Turn } from "../tools/tool.js";
import { Recorder } from "./recorder.js";
import { recordedSource, type TrialSource } from "./source.js";
import { takeSteps } from "./steps.js";

/** What a trial is run with. */
export interface TrialContext extends ScoringTools {
  tool: PreparedTool;
  signal: AbortSignal;
  journal?: Journal;
}

const MOST_RESTARTS = 2;

/** Runs one trial and writes down what happens. A failure of the endpoint or of the tool is part of the recording. */
export async function recordTrial(job: Job, source: TrialSource, context: TrialContext): Promise<Recording> {
  const { scenario, blobs, executor, tool, signal, journal } = context;
  const started = Date.now();
  const replies = [...(journal?.earlier ?? [])];
  const keepReply = (exchange: Exchange, index: number, cost: number | null): void => {
    if (index < replies.length) return;
    replies.push(exchange);
    journal?.add(exchange, index, cost);
  };
  for (let restarts = 0; ; restarts += 1) {
    const recorder = new Recorder(job, scenario, blobs, recordedSource(replies, blobs, source), keepReply);
    let ending: Pick<Recording, "final" | "error" | "failedChecks">;
    try {
      const { files, failedChecks } = await takeSteps(job, (turn) => takeTurn(turn, recorder, context), context);
      ending = { final: changesBetween(scenario.files, files) };
      if (failedChecks.length > 0) ending.failedChecks = failedChecks;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ToolFailed && error.restartable && restarts < MOST_RESTARTS) continue;
      ending = { final: recorder.latest?.after ?? {}, error: failureOf(error) };
    }
    return {
      job,
      startedAt: new Date(started).toISOString(),
      ms: Date.now() - started,
      sandboxed: executor.sandbox.confines,
      sandbox: executor.sandbox.name,
      aiderVersion: tool.version,
      rounds: recorder.rounds,
      ...ending,
    };
  }
}

/** A turn that runs out of recorded replies ends with the files as they stand. */
async function takeTurn(turn: Turn, recorder: Recorder, context: TrialContext): Promise<Tree> {
  try {
    return await context.tool.takeTurn(turn, { ...context, recorder });
  } catch (error) {
    if (error instanceof NoMoreReplies) return applyChanges(context.scenario.files, recorder.latest?.after ?? {});
    throw error;
  }
}

/** What would fail every other trial too, such as a full disk, is thrown again. */
function failureOf(error: unknown): Failure {
  if (error instanceof EndpointError) return { source: "endpoint", message: error.message };
  if (error instanceof ToolFailed) return { source: "aider", message: error.message };
  if (error instanceof UserError || isDiskFull(error)) throw error;
  return { source: "patchbench", message: withoutPaths(messageOf(error)) };
}
