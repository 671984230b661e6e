import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { packagePath } from "../../src/base/package.js";
import { blobText } from "../../src/schema/blobs.js";
import type { Run } from "../../src/schema/run.js";
import { promptOf } from "../../src/schema/scenario.js";
import { openRun } from "../../src/store/open.js";
import { readScenario } from "../../src/store/scenarios.js";
import { startModelServer } from "../../test/support/model-server.js";
import type { Figure } from "./figure.js";

/** One small file each, so that the time is the harness's and Aider's start, not the repo map's or the tests'. */
const SMALL = ["spec/slugify", "spec/truncate", "spec/paginate", "spec/initials", "spec/format-bytes"];

/** One scenario from each repository of the default suite: three in JavaScript or TypeScript, two in Python. */
const LARGE = [
  "storefront-discount-cap",
  "docsmith-nested-fences",
  "rota-merge-ranges",
  "ledger-journal-quoting",
  "logsift-message-patterns",
];

const PRINT_PEAK_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

interface Timing {
  trials: number;
  seconds: number;
  /** From the first request on. */
  secondsAfterBoot: number;
  megabytes: number;
}

export async function benchWarm(): Promise<Figure[]> {
  return [{ name: "warm over cold, small files", ...(await warmOverCold(SMALL, 20)), least: 12 }];
}

export async function benchRepositories(): Promise<Figure[]> {
  return [{ name: "warm over cold, whole repositories", ...(await warmOverCold(LARGE, 50)) }];
}

/** Cold trials all cost the same, so fewer do. Leaving out their boot can only lower the ratio. */
async function warmOverCold(scenarios: string[], coldTrials: number): Promise<Pick<Figure, "ratio" | "detail">> {
  const warm = await timeTrials(scenarios, 300, ["-j", "2"]);
  const cold = await timeTrials(scenarios, coldTrials, ["-j", "2", "--cold"]);
  const fast = warm.trials / warm.seconds;
  const slow = cold.trials / cold.secondsAfterBoot;
  return { ratio: fast / slow, detail: `${fast.toFixed(2)} and ${slow.toFixed(2)} trials a second` };
}

export async function benchWaiting(): Promise<Figure[]> {
  const jobs = 4;
  const replySeconds = 2;
  const { trials, secondsAfterBoot } = await timeTrials(SMALL, 200, ["-j", String(jobs)], replySeconds);
  const waiting = (trials * replySeconds) / jobs;
  const detail = `${secondsAfterBoot.toFixed(1)} and ${waiting} s`;
  return [{ name: "total time over waiting alone", ratio: secondsAfterBoot / waiting, detail, most: 1.15 }];
}

export async function benchScale(): Promise<Figure[]> {
  const few = await timeTrials(SMALL, 50, ["-j", "2"]);
  const many = await timeTrials(SMALL, 500, ["-j", "2"]);
  const figure = (what: string, key: keyof Timing, unit: string, most: number): Figure => ({
    name: `${what}, 500 trials over 50`,
    ratio: many[key] / few[key],
    detail: `${many[key].toFixed(0)} and ${few[key].toFixed(0)} ${unit}`,
    most,
  });
  return [figure("time", "seconds", "s", 11), figure("memory", "megabytes", "MB", 1.5)];
}

/** Runs the command against a scripted endpoint whose replies are all right, and no two alike. */
async function timeTrials(scenarios: string[], trials: number, flags: string[], replySeconds = 0): Promise<Timing> {
  const answers = await rightAnswers(scenarios);
  let firstRequest: number | undefined;
  const server = await startModelServer(async ({ messages }, { index }) => {
    firstRequest ??= performance.now();
    await sleep(replySeconds * 1000);
    const answer = answers.find(({ task }) => messages.some(({ content }) => content.includes(task)));
    if (!answer) throw new Error("The request holds no known task.");
    const comment = `${answer.path.endsWith(".py") ? "#" : "//"} Reply ${index}.`;
    return `${answer.reply}\n${answer.path}\n\`\`\`\n<<<<<<< SEARCH\n=======\n${comment}\n>>>>>>> REPLACE\n\`\`\`\n`;
  });
  try {
    const args = [...scenarios, "-m", "openai/scripted", "--samples", String(trials / scenarios.length), ...flags];
    return await withRun(args, server.env, (run, { started, ended, stderr }) => {
      const passed = run.trials.filter(({ scoring }) => scoring.verdict === "pass");
      const distinct = new Set(passed.map(({ recording }) => JSON.stringify(recording.final))).size;
      if (distinct !== trials || server.requests.length !== trials)
        throw new Error(`${server.requests.length} requests gave ${distinct} distinct passes, not ${trials}.`);
      return {
        trials,
        seconds: (ended - started) / 1000,
        secondsAfterBoot: (ended - (firstRequest ?? started)) / 1000,
        megabytes: Number(/^peak (\d+)$/m.exec(stderr)?.[1]) / 1024,
      };
    });
  } finally {
    await server.close();
  }
}

/** What `scripted/careful` answers to each task, and a file that it changes. */
function rightAnswers(scenarios: string[]): Promise<{ task: string; reply: string; path: string }[]> {
  return withRun([...scenarios, "-m", "scripted/careful"], {}, ({ trials, blobs }) =>
    trials.map(({ recording: { job, rounds, final } }) => ({
      task: promptOf(readScenario(blobs, job.scenario.blob), job.prompt).steps[0]?.message ?? "",
      reply: blobText(blobs, rounds[0]?.reply ?? ""),
      path: Object.keys(final)[0] ?? "",
    })),
  );
}

async function withRun<Result>(
  args: string[],
  env: Record<string, string>,
  read: (run: Run, command: { started: number; ended: number; stderr: string }) => Result,
): Promise<Result> {
  const cwd = mkdtempSync(join(tmpdir(), "pb-bench-"));
  try {
    const command = [packagePath("dist/cli/main.js"), "run", "--prompt", "spec", "--arm", "aider:diff", "--out", "run"];
    const started = performance.now();
    const { stderr } = await execa(process.execPath, ["--import", PRINT_PEAK_MEMORY, ...command, ...args], {
      cwd,
      env,
    });
    const ended = performance.now();
    return read(openRun(join(cwd, "run")), { started, ended, stderr });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
