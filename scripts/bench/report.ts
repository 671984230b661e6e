import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildReport } from "../../src/analysis/report.js";
import { htmlReport } from "../../src/render/html/page.js";
import { textReport } from "../../src/render/terminal/text.js";
import type { Verdict } from "../../src/schema/vocabulary.js";
import { streamRun } from "../../src/store/open.js";
import { seeded, syntheticRun } from "../../test/analysis/synthetic.js";
import { launchBrowser } from "../../test/render/browsers.js";
import type { Figure } from "./figure.js";

/** A report on ten times the trials may take at most this many times as long. */
const MOST_RATIO = 12;
const REPEATS = 5;

/** Reports on synthetic runs of 1,000 and 10,000 trials. Each time is the least of several. */
export async function benchReport(): Promise<Figure[]> {
  const scratch = mkdtempSync(join(tmpdir(), "pb-bench-"));
  try {
    const small = writeRun(scratch, 1000);
    const large = writeRun(scratch, 10_000);
    const text = await scaling(small, large, (folder) => textReport(buildReport(streamRun(folder))));
    const html = await scaling(small, large, writePage);
    // Only for the page: long replies take it to its limit on detail, and would flatter the ratios.
    const wordy = writeRun(scratch, 10_000, 5000);
    await writePage(wordy);
    const page = await timePage(join(wordy, "report.html"));
    return [
      { name: "text report, 10,000 trials over 1,000", ...text, most: MOST_RATIO },
      { name: "HTML report, 10,000 trials over 1,000", ...html, most: MOST_RATIO },
      page,
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Two models, two arms and five samples, so that it is the scenarios that grow. */
function writeRun(scratch: string, trials: number, wordiness = 1): string {
  const random = seeded(trials);
  const verdicts: Verdict[] = ["pass", "pass", "pass", "pass", "pass", "format", "logic", "both"];
  return syntheticRun({
    folder: join(scratch, `${trials}-${wordiness}`),
    scenarios: trials / 20,
    models: ["scripted/a", "scripted/b"],
    arms: ["aider:diff", "aider:udiff"],
    samples: 5,
    result: ({ scenario }) => ({
      verdict: verdicts[Math.floor(random() * verdicts.length)] ?? "pass",
      text: ` ${scenario}`.repeat(scenario < 100 ? wordiness : 1),
    }),
  }).folder;
}

async function writePage(folder: string): Promise<void> {
  writeFileSync(join(folder, "report.html"), await htmlReport(streamRun(folder)));
}

async function scaling(
  smallRun: string,
  largeRun: string,
  report: (folder: string) => unknown,
): Promise<Pick<Figure, "ratio" | "detail">> {
  let small = Infinity;
  let large = Infinity;
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    small = Math.min(small, await cpuTime(() => report(smallRun)));
    large = Math.min(large, await cpuTime(() => report(largeRun)));
  }
  return { ratio: large / small, detail: `${large.toFixed(0)} and ${small.toFixed(0)} ms of CPU` };
}

async function cpuTime(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** Each time runs until the next frame has been drawn. */
async function timePage(path: string): Promise<Figure> {
  const browser = await launchBrowser("chromium");
  const times = { open: Infinity, filter: Infinity, trial: Infinity };
  try {
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const page = await browser.newPage();
      const time = async (name: keyof typeof times, action: () => Promise<unknown>): Promise<void> => {
        const start = performance.now();
        await action();
        await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))");
        times[name] = Math.min(times[name], performance.now() - start);
      };
      await time("open", () => page.goto(pathToFileURL(path).href));
      await time("filter", () => page.select("[name=show]", "lost"));
      await time("trial", () => page.evaluate('document.querySelector("#grid .mark").click()'));
      await page.close();
    }
  } finally {
    await browser.close();
  }
  const steps = Object.entries(times).map(([step, ms]) => `${step} ${ms.toFixed(0)} ms`);
  return {
    name: "page of 10,000 trials, filtering over opening",
    ratio: times.filter / times.open,
    detail: `${(statSync(path).size / 1e6).toFixed(1)} MB; ${steps.join(", ")}`,
  };
}
