import { blobId } from "../schema/blobs.js";
import { type Agreement, agreementOf } from "../schema/imported.js";
import { type Arm, isScripted } from "../schema/job.js";
import type { SetAside, Tally } from "../schema/outcome.js";
import type { FailedCheck, Failure, Finish, Role, Round } from "../schema/recording.js";
import { type Kind, scenarioId } from "../schema/scenario.js";
import { causesOfRound, type Rescue, type ScoredRound, type Trial } from "../schema/scoring.js";
import type { Changes } from "../schema/tree.js";
import type { Blame, Cause, Drift, DropReason, EditFormat, Effect, Match, Verdict } from "../schema/vocabulary.js";
import { type Category, categoryOf } from "./categories.js";
import { type Loss, lossOf, lostAnEdit } from "./loss.js";
import { totalUsage, type Usage } from "./usage.js";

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
  tool: Arm["tool"];
  prompt: string;
  sample: number;
  verdict: Verdict;
  category: Category;
  firstVerdict: Verdict;
  firstExtractedPasses: boolean | null;
  firstRounds: number;
  reason: string;
  loss?: Loss;
  rescuedBy?: Rescue["by"];
  error?: Failure;
  checks: Tally;
  checksByTag: Record<string, Tally>;
  scores: Record<string, number>;
  lists: Record<string, string[]>;
  outOfScope: string[];
  setAside?: SetAside[];
  flaky?: string[];
  failedChecks?: FailedCheck[];
  /** For an imported trial: its outcome as it was recorded, and as it was replayed. */
  agreement?: Agreement;
  /** Equal for trials whose final files are. Absent where nothing was changed. */
  filesHash?: string;
  usage: Usage;
  ms: number;
  rounds: RoundRow[];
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
  causes: string[];
  lostEdit: boolean;
  blame?: Blame;
  drift: Drift[];
  silent: boolean;
  /** Aider said that the edit failed. */
  reportedFailure: boolean;
  /** More than one where the reply was continued. */
  requests: number;
  usage: Usage;
  blocks: { path: string | null; match: Match | null; causes: Cause[]; landed: boolean }[];
}

export function trialRow(trial: Trial): TrialRow {
  const { recording, scoring } = trial;
  const { job } = recording;
  const rounds = recording.rounds.map((round, index) => roundRow(round, scoring.rounds[index]));
  const { outcome } = scoring;
  const loss = lossOf(scoring);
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
    category: categoryOf(scoring.verdict, loss),
    firstVerdict: scoring.firstVerdict,
    firstExtractedPasses: scoring.firstExtractedPasses,
    firstRounds: scoring.firstRounds,
    reason: scoring.reason,
    loss,
    rescuedBy: scoring.rescue?.by,
    error: recording.error,
    checks: outcome.checks,
    checksByTag: outcome.byTag,
    scores: outcome.scores,
    lists: outcome.lists,
    outOfScope: scoring.outOfScope,
    setAside: outcome.setAside,
    flaky: outcome.flaky,
    failedChecks: recording.failedChecks,
    agreement: agreementOf(trial),
    filesHash: hashOf(recording.final),
    usage: totalUsage(rounds),
    ms: recording.ms,
    rounds,
  };
}

function roundRow(round: Round, scored: ScoredRound | undefined): RoundRow {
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
    causes: scored ? causesOfRound(scored) : [],
    lostEdit: scored !== undefined && lostAnEdit(scored),
    blame: scored?.blame,
    drift: scored?.drift ?? [],
    silent: scored?.silent ?? false,
    reportedFailure: round.aider?.reportedFailure ?? false,
    requests: round.exchanges.length,
    usage: { input: round.tokens.input, output: round.tokens.output, cost: round.cost },
    blocks: (scored?.blocks ?? []).map(({ path, match, causes, landed }) => ({ path, match, causes, landed })),
  };
}

function hashOf(changes: Changes): string | undefined {
  const paths = Object.keys(changes).sort();
  if (paths.length === 0) return undefined;
  return blobId(JSON.stringify(paths.map((path) => [path, changes[path]?.blob])));
}
