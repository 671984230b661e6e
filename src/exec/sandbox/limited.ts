import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { startLoadAdjustedTimeout } from "./load-adjusted-timeout.js";
import { ownGroup } from "./scratch.js";
import type { Sandbox, View } from "./types.js";

export interface Limits {
  /** Seconds. */
  timeout: number;
  /** MiB for each process. */
  memory: number;
}

export interface Ended {
  /** `null` when a signal ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** The limit at which it was stopped. */
  stopped?: "time" | "output";
}

const OUTPUT_LIMIT = 8 * 1024 * 1024;
const FILE_LIMIT_BLOCKS = (2 * 1024 ** 3) / 512;

/** How long to wait for the output of a command that has ended. A child that left its group can hold the pipes open. */
const LAST_OUTPUT_MS = 1000;

/**
 * Shell code that ends the process group when its input closes, which happens however patchbench ends, even by SIGKILL.
 * The watcher is started from a subshell, so that a `wait` in the command does not wait for it.
 */
const END_WITH_PATCHBENCH = "exec 3<&0 </dev/null; ( (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec 3<&-";

/** Runs a shell command with these variables alone, within limits, and ends whatever it started. */
export async function runLimited(
  sandbox: Sandbox,
  view: View,
  command: string,
  env: Record<string, string>,
  limits: Limits,
): Promise<Ended> {
  const script = `${END_WITH_PATCHBENCH}; ${ulimits(limits)}\n${command}`;
  const [program, ...args] = sandbox.wrap(view, ["/bin/sh", "-c", script]);
  const child = spawn(program, args, { cwd: sandbox.remapsPaths ? "/" : view.cwd, env, detached: true });
  const endGroup = ownGroup(child.pid);
  await once(child, "spawn");

  let stopped: Ended["stopped"];
  const stop = (limit: Ended["stopped"]): void => {
    stopped ??= limit;
    endGroup();
  };
  const cancelTimeout = startLoadAdjustedTimeout(limits.timeout, () => stop("time"));
  const stdout = gather(child.stdout, () => stop("output"));
  const stderr = gather(child.stderr, () => stop("output"));
  const closePipes = (): void => {
    child.stdout.destroy();
    child.stderr.destroy();
  };
  let lastOutput: NodeJS.Timeout | undefined;
  child.once("exit", () => {
    cancelTimeout();
    endGroup();
    lastOutput = setTimeout(() => setImmediate(closePipes), LAST_OUTPUT_MS);
  });
  await once(child, "close");
  clearTimeout(lastOutput);

  const ended = { exitCode: child.exitCode, stdout: stdout(), stderr: stderr(), stopped };
  // Read as failed tests, a sandbox that did not start would be blamed on the model.
  if (ended.exitCode !== 0 && ended.stdout === "" && sandbox.startFailure?.test(ended.stderr)) {
    throw new Error(`The sandbox did not start: ${ended.stderr.trim()}`);
  }
  return ended;
}

/** A limit on data, unlike one on address space, leaves room for what Node, Go and Java reserve and never use. */
function ulimits({ memory }: Limits): string {
  return `{ ulimit -d ${Math.round(memory * 1024)}; ulimit -f ${FILE_LIMIT_BLOCKS}; ulimit -c 0; } 2>/dev/null`;
}

/** Collects a pipe's output up to the limit, and returns what gives it as text. */
function gather(pipe: Readable, overflow: () => void): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  pipe.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > OUTPUT_LIMIT) overflow();
    else chunks.push(chunk);
  });
  return () => Buffer.concat(chunks).toString("utf8");
}
