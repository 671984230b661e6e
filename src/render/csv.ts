import { distinct } from "../analysis/grouping.js";
import type { TrialRow } from "../analysis/rows.js";
import { plainText } from "../base/plain-text.js";
import { causesOf } from "../schema/scoring.js";

type Value = string | number | boolean | null | undefined;

/** One row a trial, as RFC 4180 has it. */
export function csv(rows: readonly TrialRow[]): string {
  const scores = distinct(rows.flatMap((row) => Object.keys(row.scores)));
  const columns = [
    ...Object.entries(COLUMNS),
    ...scores.map(
      (name) =>
        [`score:${name}`, ({ scores: own }: TrialRow) => (Object.hasOwn(own, name) ? own[name] : null)] as const,
    ),
  ];
  const lines = [columns.map(([name]) => name), ...rows.map((row) => columns.map(([, of]) => of(row)))];
  return lines.map((values) => `${values.map(field).join(",")}\r\n`).join("");
}

const COLUMNS: Record<string, (row: TrialRow) => Value> = {
  id: (row) => row.id,
  scenario: (row) => row.scenario,
  model: (row) => row.model,
  scripted: (row) => row.scripted,
  arm: (row) => row.arm,
  prompt: (row) => row.prompt,
  sample: (row) => row.sample,
  verdict: (row) => row.verdict,
  firstVerdict: (row) => row.firstVerdict,
  firstExtractedPasses: (row) => row.firstExtractedPasses,
  rescuedBy: (row) => row.rescuedBy,
  checksPassed: (row) => row.checks.passed,
  checksTotal: (row) => row.checks.total,
  rounds: (row) => row.rounds.length,
  effects: (row) => row.rounds.flatMap(({ effect }) => effect ?? []).join(" "),
  causes: (row) => causesOf(row).join(" "),
  outOfScope: (row) => row.outOfScope.join(" "),
  tier: (row) => row.tier,
  tags: (row) => row.tags.join(" "),
  inputTokens: (row) => row.usage.input,
  outputTokens: (row) => row.usage.output,
  cost: (row) => row.usage.cost,
  ms: (row) => Math.round(row.ms),
  reason: (row) => row.reason,
};

/** A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. */
function field(value: Value): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = plainText(value).replace(/^(?=\s*[=+\-@]|\t)/, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
