import { modelLabel } from "../analysis/figures.js";
import { groupBy } from "../analysis/grouping.js";
import type { Report } from "../analysis/report.js";
import type { TrialRow } from "../analysis/rows.js";
import { sum } from "../analysis/statistics/samples.js";
import { causesOf } from "../schema/scoring.js";
import { type Markup, markup } from "./markup.js";

/** A suite for each model, arm and prompt, and a case for each trial. */
export function junit(report: Report): string {
  const notes = report.notes.map(({ kind, text }) => markup`      <property name="${kind}" value="${text}"/>\n`);
  const suites = [...groupBy(report.trials, (row) => `${modelLabel(row)} ${row.arm} ${row.prompt}`)].map(
    ([name, rows]) => markup`  <testsuite name="${name}" ${totals(rows)}>
${notes.length > 0 && markup`    <properties>\n${notes}    </properties>\n`}${rows.map((row) => testCase(name, row))}  </testsuite>
`,
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="patchbench ${report.run.name}" ${totals(report.trials)}>
${suites}</testsuites>
`.markup;
}

function totals(rows: readonly TrialRow[]): Markup {
  const count = (verdict: string): number => rows.filter((row) => row.verdict === verdict).length;
  const failures = rows.length - count("pass") - count("error");
  const time = seconds(sum(rows.map((row) => row.ms)));
  return markup`tests="${rows.length}" failures="${failures}" errors="${count("error")}" time="${time}"`;
}

function testCase(suite: string, row: TrialRow): Markup {
  const start = markup`    <testcase classname="${suite}" name="${row.id}" time="${seconds(row.ms)}"`;
  if (row.verdict === "pass") return markup`${start}/>\n`;
  const tag = row.verdict === "error" ? "error" : "failure";
  const causes = causesOf(row);
  const detail = row.error?.message ?? `${row.checks.passed} of ${row.checks.total} checks pass.`;
  return markup`${start}>
      <${tag} type="${row.verdict}" message="${row.reason}">${detail}${causes.length > 0 && ` Causes: ${causes.join(", ")}.`}</${tag}>
    </testcase>
`;
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}
