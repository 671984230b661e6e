import { stringify } from "csv-stringify/sync";
import { distinct, lookUp } from "../analysis/grouping.js";
import type { TrialRow } from "../analysis/rows.js";
import { plainText } from "../base/plain-text.js";
import { causesOf } from "../schema/scoring.js";

type Column = (row: TrialRow) => string | number | boolean | null | undefined;

/** One row a trial, as RFC 4180 has it. */
export function csv(rows: readonly TrialRow[]): string {
  const scores = distinct(rows.flatMap((row) => Object.keys(row.scores)));
  const columns = [
    ...Object.entries(COLUMNS),
    ...scores.map((name): [string, Column] => [`score:${name}`, (row) => lookUp(row.scores, name)]),
    ...Object.entries(LOSS_COLUMNS),
  ];
  const header = columns.map(([name]) => name);
  const records = rows.map((row) => columns.map(([, column]) => column(row)));
  return stringify([header, ...records], {
    record_delimiter: "windows",
    // Spreadsheets in some countries split at a semicolon or a tab.
    quoted_match: /[;\t\n]/,
    cast: { boolean: String, string: asText },
  });
}

const COLUMNS: Record<string, Column> = {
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

const LOSS_COLUMNS: Record<string, Column> = {
  category: (row) => row.category,
  blame: (row) => row.loss?.blame,
  lossCauses: (row) => row.loss?.causes.join(" "),
};

/** A spreadsheet runs text that starts like a formula, even after spaces, unless an apostrophe comes first. */
function asText(value: string): string {
  return plainText(value).replace(/^(?=\s*[=+\-@]|\t)/, "'");
}
