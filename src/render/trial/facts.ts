import type { Usage } from "../../analysis/usage.js";
import { count } from "../../base/plain-text.js";
import { BLAMES, DRIFTS, DROP_REASONS, EFFECTS } from "../../schema/vocabulary.js";
import { compact, decimal, dollars, duration, modelLabel } from "../figures.js";
import { outcome } from "../sections/import-agreement.js";
import type { RoundDetail, TrialDetail } from "./detail.js";

/** What there is to say of a trial, as labels and values. */
export function trialFacts(trial: TrialDetail): [string, string][] {
  const { agreement, setAside = [], flaky = [] } = trial;
  const setAsideOf = (kind: string): string =>
    setAside.flatMap((change) => (change.kind === kind ? change.path : [])).join(", ");
  const facts: [string, string | undefined][] = [
    ["verdict", trial.verdict],
    ["first verdict", trial.firstVerdict],
    ["error", trial.error && `${trial.error.source}: ${trial.error.message}`],
    ["checks", `${trial.checks.passed} of ${trial.checks.total} pass`],
    ...Object.entries(trial.scores).map(([name, value]): [string, string] => [name, decimal(value)]),
    ["out of scope", trial.outOfScope.join(", ")],
    ["changes to what runs the tests, set aside", setAsideOf("harness")],
    ["changes to tests, set aside", setAsideOf("test")],
    ["flaky tests", flaky.join(", ")],
    ["recorded outcome", agreement && `${outcome(agreement.recorded)}, in ${agreement.source}`],
    ["scenario", `${trial.scenario}, prompt ${trial.prompt}, sample ${trial.sample}`],
    ["model", `${modelLabel(trial)}, through ${trial.arm}`],
    ["used", `${count(trial.rounds.length, "round")}, ${used(trial.usage, trial.ms)}`],
  ];
  return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
}

export function roundTitle({ rounds }: TrialDetail, round: RoundDetail, index: number): string {
  const place: string[] = [];
  if (rounds.some((other) => other.try > 1)) place.push(`try ${round.try}`);
  if (rounds.some((other) => other.step > 1)) place.push(`step ${round.step}`);
  if (round.role !== "coder") place.push(round.role);
  const title = `Round ${index + 1} of ${rounds.length}${place.length > 0 ? ` (${place.join(", ")})` : ""}`;
  return round.effect && round.role !== "architect" ? `${title}: ${round.effect}` : title;
}

/** What there is to say of a round, as one paragraph. */
export function roundFacts(round: RoundDetail): string {
  const served = round.servedModel ? `, answered as ${round.servedModel}` : "";
  const sentences = [
    round.role === "architect" ? "The architect's plan is no edit." : round.effect && EFFECTS[round.effect],
    round.dropReason && DROP_REASONS[round.dropReason],
    ...round.drift.map((drift) => DRIFTS[drift]),
    round.silent && "Aider reported no failure.",
    round.blame && `It was ${round.blame === "aider" ? "Aider's" : "the model's"} fault. ${BLAMES[round.blame]}`,
    round.finish === "length" && "The reply was cut off; --max-tokens raises the limit.",
    round.finish === "context" && "The prompt did not fit the context; --context raises it.",
    round.promptCut && "The server silently cut the prompt: raise its context (num_ctx, for Ollama).",
    `Format ${round.format}${served}, ${used(round.usage, round.ms)}.`,
  ];
  return sentences.filter((sentence) => typeof sentence === "string").join(" ");
}

function used({ input, output, cost }: Usage, ms: number): string {
  const parts: string[] = [];
  if (input !== null || output !== null) parts.push(`${compact(input)} tokens in and ${compact(output)} out`);
  if (cost) parts.push(dollars(cost));
  return [...parts, duration(ms)].join(", ");
}
