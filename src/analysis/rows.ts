import { isScripted } from "../schema/job.js";
import type { Failure, Finish, Role, Round } from "../schema/recording.js";
import type { Manifest } from "../schema/run.js";
import { type Kind, scenarioId } from "../schema/scenario.js";
import type { Rescue, Tally, Trial } from "../schema/scoring.js";
import type { Cause, Drift, DropReason, EditFormat, Effect, Match, Verdict } from "../schema/vocabulary.js";
import { sum } from "./statistics/samples.js";

/** `null` where no round reported the figure. */
export interface Usage {
  input: number | null;
  output: number | null;
  /** US dollars. */
  cost: number | null;
}

export interface RoundRow {
  try: number;
  step: number;
  role: Role;
  format: EditFormat;
  finish: Finish;
  promptCut: boolean;
  servedModel?: string;
  effect: Effect | null;
  dropReason?: DropReason;
  drift: Drift[];
  silent: boolean;
  /** Aider said that the edit failed. */
  reportedFailure: boolean;
  usage: Usage;
  blocks: { path: string | null; match: Match | null; causes: Cause[]; landed: boolean }[];
}

/** A trial as reports see it: flat, and with no blob to open. */
export interface TrialRow {
  id: string;
  scenario: string;
  kind: Kind;
  tags: string[];
  tier?: number;
  model: string;
  scripted: boolean;
  arm: string;
  tool: "aider" | "raw";
  prompt: string;
  sample: number;
  verdict: Verdict;
  firstVerdict: Verdict;
  firstExtractedPasses: boolean | null;
  firstRounds: number;
  reason: string;
  rescuedBy?: Rescue["by"];
  error?: Failure;
  checks: Tally;
  checksByTag: Record<string, Tally>;
  scores: Record<string, number>;
  lists: Record<string, string[]>;
  outOfScope: string[];
  usage: Usage;
  ms: number;
  rounds: RoundRow[];
}

export function trialRow({ recording, scoring }: Trial): TrialRow {
  const { job } = recording;
  const rounds = recording.rounds.map((round, index): RoundRow => {
    const scored = scoring.rounds[index];
    return {
      try: round.try,
      step: round.step,
      role: round.role,
      format: round.format,
      finish: round.finish,
      promptCut: round.promptCut,
      servedModel: round.servedModel,
      effect: scored?.effect ?? null,
      dropReason: scored?.dropReason,
      drift: scored?.drift ?? [],
      silent: scored?.silent ?? false,
      reportedFailure: round.aider?.reportedFailure ?? false,
      usage: usageOf(round),
      blocks: (scored?.blocks ?? []).map(({ path, match, causes, landed }) => ({ path, match, causes, landed })),
    };
  });
  return {
    id: job.id,
    scenario: scenarioId(job.scenario),
    kind: job.scenario.kind,
    tags: job.scenario.tags,
    tier: job.scenario.tier,
    model: job.model.name,
    scripted: isScripted(job.model),
    arm: job.arm.name,
    tool: job.arm.tool,
    prompt: job.prompt,
    sample: job.sample,
    verdict: scoring.verdict,
    firstVerdict: scoring.firstVerdict,
    firstExtractedPasses: scoring.firstExtractedPasses,
    firstRounds: scoring.firstRounds,
    reason: scoring.reason,
    rescuedBy: scoring.rescue?.by,
    error: recording.error,
    checks: scoring.outcome.checks,
    checksByTag: scoring.outcome.byTag,
    scores: scoring.outcome.scores,
    lists: scoring.outcome.lists,
    outOfScope: scoring.outOfScope,
    usage: totalUsage(rounds),
    ms: recording.ms,
    rounds,
  };
}

/** By model, prompt and arm, each in the order that the runs were given them. */
export function inPlanOrder<Row extends TrialRow>(rows: readonly Row[], manifests: readonly Manifest[]): Row[] {
  const ranks = (names: string[]): ((name: string) => number) => {
    const known = new Map([...new Set(names)].map((name, index) => [name, index]));
    return (name) => known.get(name) ?? known.size;
  };
  const model = ranks(manifests.flatMap(({ models }) => models.map(({ name }) => name)));
  const prompt = ranks(manifests.flatMap(({ scenarios }) => scenarios.flatMap(({ prompts }) => prompts)));
  const arm = ranks(manifests.flatMap(({ arms }) => arms.map(({ name }) => name)));
  return rows.toSorted(
    (a, b) => model(a.model) - model(b.model) || prompt(a.prompt) - prompt(b.prompt) || arm(a.arm) - arm(b.arm),
  );
}

export function totalUsage(parts: readonly { usage: Usage }[]): Usage {
  const total = (field: keyof Usage): number | null => {
    const known = parts.map(({ usage }) => usage[field]).filter((value) => value !== null);
    return known.length > 0 ? sum(known) : null;
  };
  return { input: total("input"), output: total("output"), cost: total("cost") };
}

function usageOf({ tokens, cost }: Round): Usage {
  return { input: tokens.input, output: tokens.output, cost };
}
