import { count, plainText } from "../base/plain-text.js";
import { estimateRun } from "../plan/estimate.js";
import type { RunRequest } from "../plan/request.js";
import { pendingJobs, planRun, type RunPlan } from "../plan/run-plan.js";
import { renderTable } from "../render/terminal/table.js";
import { ModelServers } from "../runner/model-servers.js";
import { scenarioId } from "../schema/scenario.js";
import { note, print, printJson, warn } from "./print.js";
import { spanOf } from "./progress.js";
import { terminal } from "./terminal.js";

/** Prints what `run` would do. It asks no server, runs no code and writes nothing. */
export async function dryRun(request: RunRequest, json: boolean): Promise<void> {
  const plan = await pricedPlan(request);
  const estimates = estimateRun(plan);
  const jobs = plan.models.flatMap((model) => [...pendingJobs(plan, model)]);
  for (const { scenario, problems } of plan.skipped) warn(`${scenario} is left out: ${problems.join(" ")}`);
  if (json) {
    const trials = jobs.map(({ id, scenario, model, arm, prompt, sample }) => ({
      id,
      scenario: scenarioId(scenario),
      model: model.name,
      arm: arm.name,
      prompt,
      sample,
    }));
    return printJson({ trials, estimates, skipped: plan.skipped });
  }
  print(plainText(jobs.map(({ id }) => id).join("\n")));
  const rows = estimates.map((each) => [
    `${each.model} ${each.arm}`,
    String(each.trials),
    each.inputTokens.toLocaleString("en-US"),
    each.outputTokens.toLocaleString("en-US"),
    each.cost === null ? "unknown" : `$${each.cost.toFixed(2)}`,
    each.seconds === null ? "unknown" : spanOf(each.seconds),
  ]);
  const header = ["estimate", "trials", "tokens in", "tokens out", "cost", "time"];
  if (rows.length > 0) print(`\n${renderTable({ header, rows, align: "lrrrrr" }, terminal())}`);
  const bases = [...new Set(estimates.flatMap(({ basis }) => basis ?? []))];
  const method =
    bases.length > 0
      ? `Retries and time follow the run ${bases.join(", ")}, one request at a time.`
      : "Tokens are for one reply a step; Aider may ask up to four times.";
  print(
    plainText(
      `\n${count(jobs.length, "trial")} to run on ${count(plan.scenarios.length, "scenario")}. Nothing was run.\n${method}`,
    ),
  );
}

async function pricedPlan(request: RunRequest): Promise<RunPlan> {
  const logger = { note, warn };
  const plan = await planRun(request, logger);
  const servers = new ModelServers({ config: plan.config, logger, aider: request.aider });
  try {
    await servers.warnOfLikeSamples(plan.models, plan.arms, plan.samples);
    return { ...plan, ...(await servers.withPrices(plan, request.maxCost)) };
  } finally {
    await servers.close();
  }
}
