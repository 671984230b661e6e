import { DEFAULTS, stockArm, stockModel } from "../plan/plan.js";
import type { TrialRunner } from "../runner/trial-runner.js";
import type { Job, Model } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import { type ScenarioRef, scenarioId } from "../schema/scenario.js";
import type { Trial } from "../schema/scoring.js";
import { applyChanges } from "../schema/tree.js";
import type { BaseFormat, Verdict } from "../schema/vocabulary.js";
import { scorerFor } from "../score/kinds/scorers.js";
import { textSource } from "../trial/text-source.js";
import type { FollowUp } from "./follow-ups.js";
import { replyTo, type Script, type Sent } from "./script.js";
import { type Facts, type Played, trueVerdicts } from "./truth.js";

/** A verdict beside the truth. */
export interface Attribution {
  /** More than one where the facts allow either. */
  truth: Verdict[];
  given: Verdict;
}

/** One trial of known truth, and what patchbench made of it. */
export interface SelftestTrial {
  number: number;
  id: string;
  scenario: string;
  arm: string;
  bug: string | null;
  /** `named` says whether the first edit's diagnosis has the fault's cause, where it has one. */
  faults: { name: string; wording: string; named: boolean | null }[];
  followUp: FollowUp;
  rounds: number;
  verdict: Attribution;
  firstVerdict: Attribution;
  reason: string;
}

export const SELFTEST_MODEL: Model = stockModel("scripted/selftest");

export function armName(format: BaseFormat): string {
  return format === "raw" ? format : `aider:${format}`;
}

/** Sends a script through the same recording and scoring as any model's replies, and works out the truth apart. */
export async function play(
  script: Script,
  scenario: ScenarioRef,
  runner: TrialRunner,
): Promise<Trial & { finding: SelftestTrial }> {
  const job = jobOf(script, scenario);
  const sent: Sent[] = [];
  const source = textSource((request) => {
    const reply = replyTo(request, script, runner.blobs);
    sent[request.round] = reply;
    return { text: reply.text, finish: reply.finish };
  });
  const recording = await runner.record(job, source);
  const scoring = await runner.score(recording);

  const rounds = playedRounds(recording, sent, script);
  const facts = await factsOf(script, scenario, runner);
  const firstEdit = script.asksFor ? 1 : 0;
  const truth = await trueVerdicts(rounds, facts);
  // `format` needs code that was extracted. Where a first attempt was owned to be unreadable, and was then replaced,
  // the verdict rightly judges what replaced it. The miss is counted, as an undetermined first attempt.
  const replaced = scoring.firstVerdict === "undetermined" && rounds.slice(firstEdit + 1).some(({ meant }) => meant);
  const withoutFirst = replaced ? await trueVerdicts(rounds.slice(firstEdit + 1), facts) : [];
  const finding: SelftestTrial = {
    number: script.number,
    id: job.id,
    scenario: scenarioId(scenario),
    arm: job.arm.name,
    bug: script.bug ?? null,
    faults: script.injections.map(({ fault, wording }) => ({
      name: fault.name,
      wording,
      named: fault.cause ? (scoring.rounds[firstEdit]?.causes ?? []).includes(fault.cause) : null,
    })),
    followUp: script.followUp,
    rounds: rounds.length,
    verdict: { truth: [...new Set([...truth, ...withoutFirst])], given: scoring.verdict },
    firstVerdict: { truth: await trueVerdicts(rounds.slice(0, firstEdit + 1), facts), given: scoring.firstVerdict },
    reason: scoring.reason,
  };
  return { recording, scoring, finding };
}

function jobOf({ number, seed, format, prompt }: Script, scenario: ScenarioRef): Job {
  const arm = stockArm(armName(format));
  const id = [String(number).padStart(4, "0"), scenarioId(scenario), arm.name].join("/");
  return {
    id,
    scenario,
    model: SELFTEST_MODEL,
    arm,
    prompt,
    sample: number,
    seed,
    testLoop: false,
    tries: DEFAULTS.tries,
  };
}

function playedRounds({ rounds }: Recording, sent: Sent[], { scenario }: Script): Played[] {
  return rounds.flatMap(({ after }, at) => {
    const reply = sent[at];
    return reply ? { ...reply, after: applyChanges(scenario.files, after) } : [];
  });
}

async function factsOf({ format }: Script, scenario: ScenarioRef, runner: TrialRunner): Promise<Facts> {
  const scorer = await scorerFor(scenario.kind);
  const tools = runner.tools(scenario.blob);
  return {
    blobs: runner.blobs,
    raw: format === "raw",
    asksForBareFile: tools.scenario.answerFile !== undefined,
    start: tools.scenario.files,
    passes: async (files) => (await scorer.evaluate(files, tools, false)).checks.every((check) => check.passed),
  };
}
