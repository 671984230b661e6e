import { availableParallelism } from "node:os";
import type { Readable } from "node:stream";
import { execa } from "execa";
import { startLoadAdjustedTimeout } from "./load-adjusted-timeout.js";
import { confine, type Sandbox, type View } from "./sandbox.js";
import { ownGroup } from "./scratch.js";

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

/** Runs a shell command with these variables alone, within limits, and ends whatever it started. */
export async function runLimited(
  sandbox: Sandbox,
  view: View,
  command: string,
  env: Record<string, string>,
  limits: Limits,
): Promise<Ended> {
  // A limit on data, unlike one on address space, leaves room for what Node, Go and Java reserve and never use.
  // The limit on CPU time is a last resort for a command that outlives a killed patchbench.
  const cpuSeconds = Math.ceil(limits.timeout * availableParallelism() * 4) + 10;
  const ulimits = [`-d ${Math.round(limits.memory * 1024)}`, `-t ${cpuSeconds}`, `-f ${FILE_LIMIT_BLOCKS}`, "-c 0"];
  const script = `{ ${ulimits.map((limit) => `ulimit ${limit};`).join(" ")} } 2>/dev/null\n${command}`;
  const [file, ...args] = confine(sandbox, view, ["/bin/sh", "-c", script]);
  const child = execa(file, args, {
    cwd: sandbox.bubblewrap ? "/" : view.cwd,
    env,
    extendEnv: false,
    detached: true,
    stdin: "ignore",
    buffer: false,
    reject: false,
  });
  const endGroup = ownGroup(child.pid);
  let stopped: Ended["stopped"];
  const stop = (limit: Ended["stopped"]): void => {
    stopped ??= limit;
    endGroup();
  };
  const cancelClock = startLoadAdjustedTimeout(limits.timeout, () => stop("time"));
  const stdout = gather(child.stdout, () => stop("output"));
  const stderr = gather(child.stderr, () => stop("output"));
  let abandon: NodeJS.Timeout | undefined;
  child.once("exit", () => {
    cancelClock();
    endGroup();
    // Without the sandbox, a detached child can hold the pipes open for ever.
    if (!sandbox.bubblewrap)
      abandon = setTimeout(() => setImmediate(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy())), 1000);
  });
  const result = await child;
  cancelClock();
  clearTimeout(abandon);
  if (child.pid === undefined) throw new Error(`${file} could not be started: ${result.originalMessage}`);
  const ended = { exitCode: result.exitCode ?? null, stdout: stdout(), stderr: stderr(), stopped };
  // Read as failed tests, a sandbox that did not start would be blamed on the model.
  if (sandbox.bubblewrap && ended.exitCode === 1 && /^bwrap: .*\n$/.test(ended.stderr) && ended.stdout === "") {
    throw new Error(`The sandbox did not start: ${ended.stderr.trim()}`);
  }
  return ended;
}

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
