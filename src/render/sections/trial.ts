import { compact, decimal, dollars, duration, modelLabel } from "../../analysis/figures.js";
import type { Usage } from "../../analysis/rows.js";
import { count, shorten } from "../../base/plain-text.js";
import { passes } from "../../schema/scoring.js";
import { DRIFTS, DROP_REASONS, EFFECTS } from "../../schema/vocabulary.js";
import { aside, type Cell, type Part, verdictTone } from "../parts.js";
import type { RoundDetail, TrialDetail } from "../trial/detail.js";

const MOST_CHARACTERS = 6000;
const MOST_CHECKS = 10;
const MOST_COMPLAINT_LINES = 6;

/** One trial, round by round. `full` adds the requests and the test output, and shortens nothing. */
export function trialOutline(trial: TrialDetail, full: boolean): Part[] {
  const code = (caption: string, text: string | undefined, language?: "diff"): Part[] =>
    text?.trim()
      ? [aside(`${caption}:`), { kind: "code", text: full ? text : shorten(text, MOST_CHARACTERS), language }]
      : [];
  const failed = full ? trial.failed : trial.failed.slice(0, MOST_CHECKS);
  const checks = failed.map(({ name, message }) =>
    message ? `${name}\n${message.trimEnd().replace(/^/gm, "    ")}` : name,
  );
  if (failed.length < trial.failed.length)
    checks.push(`and ${trial.failed.length - failed.length} more; --full lists them`);
  return [
    { kind: "heading", text: trial.id },
    ...(trial.scripted ? [{ kind: "note", text: "The model is scripted." } as const] : []),
    { kind: "table", header: ["", ""], rows: facts(trial) },
    ...trial.rounds.flatMap((round, index): Part[] => [
      { kind: "heading", text: roundTitle(trial, round, index) },
      aside(roundFacts(round).join(" ")),
      ...(full ? round.messages.flatMap(({ role, content }) => code(`Request, ${role}`, content)) : []),
      ...code("Reasoning", full ? round.reasoning : undefined),
      ...code("Reply", round.reply),
      ...code(
        "Blocks",
        round.blocks.map(({ diagnosis, landed }) => diagnosis + (landed ? "" : "\n  It did not land.")).join("\n"),
      ),
      ...code("Aider said", full ? round.aiderOutput : complaint(round)),
      ...code(trial.tool === "raw" ? "Put in place" : "Aider wrote", round.written, "diff"),
      ...code("Written, and not meant", round.damage.join("\n")),
      ...code(
        "The reply meant",
        round.effect === "exact" || round.meant === round.written ? undefined : (round.meant ?? undefined),
        "diff",
      ),
      ...extractedChecks(trial, round),
    ]),
    { kind: "heading", text: "Result" },
    { kind: "text", text: `${trial.verdict}: ${trial.reason}`, tone: verdictTone(trial.verdict) },
    ...code(
      "The extracted code that passes",
      trial.rounds.some(({ meant }) => meant === trial.rescued) ? undefined : trial.rescued,
      "diff",
    ),
    ...code("Failed checks", checks.join("\n")),
    ...Object.entries(trial.lists).flatMap(([name, items]) => code(name, items.join("\n"))),
    ...code("Test output", full ? trial.testOutput : undefined),
    ...code("To replay it", trial.replay),
  ];
}

function facts(trial: TrialDetail): Cell[][] {
  const rows: [string, Cell | undefined][] = [
    ["verdict", { text: trial.verdict, tone: verdictTone(trial.verdict) }],
    ["first verdict", trial.firstVerdict],
    ["error", trial.error && `${trial.error.source}: ${trial.error.message}`],
    ["checks", `${trial.checks.passed} of ${trial.checks.total} pass`],
    ...Object.entries(trial.scores).map(([name, value]): [string, string] => [name, decimal(value)]),
    ["out of scope", trial.outOfScope.join(", ")],
    ["scenario", `${trial.scenario}, prompt ${trial.prompt}, sample ${trial.sample}`],
    ["model", `${modelLabel(trial)}, through ${trial.arm}`],
    ["used", `${count(trial.rounds.length, "round")}, ${used(trial.usage, trial.ms)}`],
  ];
  return rows.flatMap(([label, value]) => (value ? [[{ text: label, tone: "quiet" }, value]] : []));
}

export function roundTitle({ rounds }: TrialDetail, round: RoundDetail, index: number): string {
  const where = [
    ...(rounds.some((other) => other.try > 1) ? [`try ${round.try}`] : []),
    ...(rounds.some((other) => other.step > 1) ? [`step ${round.step}`] : []),
    ...(round.role === "coder" ? [] : [round.role]),
  ];
  const effect = round.effect && round.role !== "architect" ? `: ${round.effect}` : "";
  return `Round ${index + 1} of ${rounds.length}${where.length > 0 ? ` (${where.join(", ")})` : ""}${effect}`;
}

/** What there is to say of a round, a sentence each. */
export function roundFacts(round: RoundDetail): string[] {
  const served = round.servedModel ? `, answered as ${round.servedModel}` : "";
  const sentences = [
    round.role === "architect" ? "The architect's plan is no edit." : round.effect && EFFECTS[round.effect],
    round.dropReason && DROP_REASONS[round.dropReason],
    ...round.drift.map((drift) => DRIFTS[drift]),
    round.silent && "Aider reported no failure.",
    round.finish === "length" && "The reply was cut off; --max-tokens raises the limit.",
    round.finish === "context" && "The prompt did not fit the context; --context raises it.",
    round.promptCut && "The server silently cut the prompt: raise its context (num_ctx, for Ollama).",
    `Format ${round.format}${served}, ${used(round.usage, round.ms)}.`,
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

/** The start of what Aider said of a failure. The rest repeats the blocks. */
function complaint({ aiderOutput = "", reportedFailure, dropReason }: RoundDetail): string | undefined {
  if (!reportedFailure && !dropReason) return undefined;
  const lines = aiderOutput.trim().split("\n");
  const more = lines.length - MOST_COMPLAINT_LINES;
  return [
    ...lines.slice(0, MOST_COMPLAINT_LINES),
    ...(more > 0 ? [`[${count(more, "more line")}; --full shows them]`] : []),
  ].join("\n");
}

function extractedChecks({ tool }: TrialDetail, { extractedChecks: checks, blocks, effect }: RoundDetail): Part[] {
  if (!checks || effect === "exact" || effect === "lenient") return [];
  const lost = tool === "aider" && passes(checks) && (effect === "misapplied" || blocks.some(({ landed }) => !landed));
  const text = `The extracted code passes ${checks.passed} of ${checks.total} checks${lost ? ": the code was right, the edit was lost" : ""}.`;
  return [{ kind: "text", text, tone: lost ? "lost" : undefined }];
}

function used({ input, output, cost }: Usage, ms: number): string {
  const tokens = input === null && output === null ? [] : [`${compact(input)} tokens in and ${compact(output)} out`];
  return [...tokens, ...(cost ? [dollars(cost)] : []), duration(ms)].join(", ");
}
