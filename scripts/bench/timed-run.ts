import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratchFolder } from "../../src/exec/sandbox/scratch.js";
import type { Run } from "../../src/schema/run.js";
import { openRun } from "../../src/store/open.js";
import { type ModelServer, startModelServer } from "../../test/support/model-server.js";
import { type Measured, measurePatchbench, secondsNow } from "./command.js";
import { aiderCpuSeconds } from "./floor.js";

/** A right reply to the requests that hold `sign`. It is made anew for each, so that no test result can be reused. */
export interface RightReply {
  sign: string;
  text(requestNumber: number, prompt: string): string;
}

export interface RunOrder {
  /** What follows `patchbench run`. */
  args: string[];
  replies: RightReply[];
  trials: number;
  replySeconds?: number;
}

export interface TimedRun extends Measured {
  run: Run;
  /** When each request came. */
  requests: number[];
  /** The CPU seconds that a trial spent in Aider. */
  aiderSeconds: number;
}

export const MODEL = "openai/scripted";

/** Runs the command against a scripted endpoint, and checks that each trial passed with code of its own. */
export async function timeRun({ args, replies, trials, replySeconds = 0 }: RunOrder): Promise<TimedRun> {
  const requests: number[] = [];
  let aiderSeconds = Number.NaN;
  const server = await serveReplies(replies, async () => {
    requests.push(secondsNow());
    if (requests.length === trials) aiderSeconds = aiderCpuSeconds(trials);
    await sleep(replySeconds * 1000);
  });
  try {
    const cwd = scratchFolder("bench-");
    const measured = await measurePatchbench(["run", ...args, "-m", MODEL, "--out", "run"], cwd, server.env);
    const run = openRun(join(cwd, "run"));
    const passed = run.trials.filter(({ scoring }) => scoring.verdict === "pass");
    const distinct = new Set(passed.map(({ recording }) => JSON.stringify(recording.final))).size;
    if (distinct !== trials || requests.length !== trials) {
      throw new Error(`${requests.length} requests gave ${distinct} distinct passes, not ${trials}.`);
    }
    return { ...measured, run, requests, aiderSeconds };
  } finally {
    await server.close();
  }
}

export function serveReplies(replies: RightReply[], beforeEach?: () => Promise<void>): Promise<ModelServer> {
  return startModelServer(async ({ messages }, { index }) => {
    await beforeEach?.();
    const prompt = messages.map(({ content }) => content).join("\n");
    const reply = replies.find(({ sign }) => prompt.includes(sign));
    if (!reply) throw new Error("The request holds no known task.");
    return reply.text(index, prompt);
  });
}

/** Trials a second from the request with this index on, so that all before it counts as the start. */
export function rateFrom(first: number, { requests }: TimedRun): number {
  return (requests.length - 1 - first) / ((requests.at(-1) ?? Number.NaN) - (requests[first] ?? Number.NaN));
}
