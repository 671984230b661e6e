import { join } from "node:path";
import { scratchFolder } from "../../src/exec/sandbox/scratch.js";
import { blobText } from "../../src/schema/blobs.js";
import { promptOf } from "../../src/schema/scenario.js";
import { openRun } from "../../src/store/open.js";
import { readScenario } from "../../src/store/scenarios.js";
import { measurePatchbench } from "./command.js";
import type { Figure } from "./figure.js";
import { floorOf } from "./floor.js";
import { type RightReply, rateFrom, type TimedRun, timeRun } from "./timed-run.js";

/** One small file each, so that the time is the harness's and Aider's start, not the repo map's or the tests'. */
const SMALL_FILES = ["spec/slugify", "spec/truncate", "spec/paginate", "spec/initials", "spec/format-bytes"];

/** One scenario from each repository of the default suite: three in JavaScript or TypeScript, two in Python. */
export const REPOSITORIES = [
  "storefront-discount-cap",
  "docsmith-nested-fences",
  "rota-merge-ranges",
  "ledger-journal-quoting",
  "logsift-message-patterns",
];

const ARM = ["--prompt", "spec", "--arm", "aider:diff"];
const WARM_TRIALS = 300;
/** Cold trials all cost about the same, so few do. */
const COLD_TRIALS = 10;

export async function benchSmallFiles(): Promise<Figure[]> {
  return [{ name: "warm over cold, small files", least: 20, ...(await warmOverCold(SMALL_FILES)) }];
}

export async function benchRepositories(): Promise<Figure[]> {
  return [{ name: "warm over cold, whole repositories", least: 15, ...(await warmOverCold(REPOSITORIES)) }];
}

export async function benchWaiting(): Promise<Figure[]> {
  const trials = 200;
  const jobs = 4;
  const replySeconds = 2;
  const timed = await timeTrials(REPOSITORIES, trials, ["-j", String(jobs)], replySeconds);
  const total = timed.ended - (timed.requests[0] ?? timed.started);
  const waiting = (trials * replySeconds) / jobs;
  const floor = await floorOf(timed);
  const best = Math.max(1, trials / floor.trialsPerSecond / waiting);
  return [
    {
      name: "total time over waiting alone, whole repositories",
      ratio: total / waiting,
      most: 1.08,
      detail: `${total.toFixed(1)} and ${waiting} s`,
      floor: `${best.toFixed(2)}, from ${floor.text}`,
    },
  ];
}

export async function benchScale(): Promise<Figure[]> {
  const few = await timeTrials(SMALL_FILES, 50, ["-j", "2"]);
  const many = await timeTrials(SMALL_FILES, 500, ["-j", "2"]);
  const figure = (what: string, measure: (timed: TimedRun) => number, unit: string, most: number): Figure => ({
    name: `${what}, 500 trials over 50`,
    ratio: measure(many) / measure(few),
    detail: `${measure(many).toFixed(0)} and ${measure(few).toFixed(0)} ${unit}`,
    most,
  });
  return [
    figure("time", ({ started, ended }) => ended - started, "s", 11),
    figure("memory", ({ megabytes }) => megabytes, "MB", 1.5),
  ];
}

/** The warm run is timed whole. Leaving out the cold run's start and end can only lower the ratio. */
async function warmOverCold(scenarios: string[]): Promise<Pick<Figure, "ratio" | "detail" | "floor">> {
  const warm = await timeTrials(scenarios, WARM_TRIALS, ["-j", "2"]);
  const cold = await timeTrials(scenarios, COLD_TRIALS, ["-j", "2", "--cold"]);
  const warmRate = WARM_TRIALS / (warm.ended - warm.started);
  // The first two requests come together.
  const coldRate = rateFrom(1, cold);
  const floor = await floorOf(warm);
  return {
    ratio: warmRate / coldRate,
    detail: `${warmRate.toFixed(2)} and ${coldRate.toFixed(2)} trials a second`,
    floor: `${(floor.trialsPerSecond / coldRate).toFixed(1)}, from ${floor.text}`,
  };
}

export async function timeTrials(
  scenarios: string[],
  trials: number,
  flags: string[],
  replySeconds = 0,
): Promise<TimedRun> {
  const args = [...scenarios, ...ARM, "--samples", String(trials / scenarios.length), ...flags];
  return timeRun({ args, replies: await rightReplies(scenarios), trials, replySeconds });
}

const knownReplies = new Map<string[], RightReply[]>();

/** What `scripted/careful` answers to each task, with one more block that appends a comment. */
async function rightReplies(scenarios: string[]): Promise<RightReply[]> {
  const known = knownReplies.get(scenarios);
  if (known) return known;
  const cwd = scratchFolder("bench-");
  await measurePatchbench(["run", ...scenarios, ...ARM, "-m", "scripted/careful", "--out", "run"], cwd);
  const { trials, blobs } = openRun(join(cwd, "run"));
  const replies = trials.map(({ recording: { job, rounds, final } }): RightReply => {
    const reply = blobText(blobs, rounds[0]?.reply ?? "");
    const [path = ""] = Object.keys(final);
    const comment = path.endsWith(".py") ? "#" : "//";
    return {
      sign: promptOf(readScenario(blobs, job.scenario.blob), job.prompt).steps[0]?.message ?? "",
      text: (number) =>
        `${reply}\n${path}\n\`\`\`\n<<<<<<< SEARCH\n=======\n${comment} Reply ${number}.\n>>>>>>> REPLACE\n\`\`\`\n`,
    };
  });
  knownReplies.set(scenarios, replies);
  return replies;
}
