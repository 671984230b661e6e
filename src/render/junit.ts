import { groupBy } from "../analysis/grouping.js";
import type { Note } from "../analysis/notes.js";
import type { Report } from "../analysis/report.js";
import type { TrialRow } from "../analysis/rows.js";
import { sum } from "../analysis/statistics/samples.js";
import { causesOf } from "../schema/scoring.js";
import { modelLabel } from "./figures.js";
import { type Markup, markup } from "./markup.js";

/** A suite for each model, arm and prompt, and a case for each trial. */
export function junit({ run, notes, trials }: Report): string {
  const suites = groupBy(trials, (row) => `${modelLabel(row)} ${row.arm} ${row.prompt}`);
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="patchbench ${run.name}" ${totals(trials)}>
${[...suites].map(([name, rows]) => suite(name, rows, notes))}</testsuites>
`.markup;
}

function suite(name: string, rows: readonly TrialRow[], notes: readonly Note[]): Markup {
  const properties = notes.map(({ kind, text }) => markup`      <property name="${kind}" value="${text}"/>\n`);
  const heading = notes.length > 0 && markup`    <properties>\n${properties}    </properties>\n`;
  const cases = rows.map((row) => testCase(name, row));
  return markup`  <testsuite name="${name}" ${totals(rows)}>\n${heading}${cases}  </testsuite>\n`;
}

function totals(rows: readonly TrialRow[]): Markup {
  const passed = rows.filter((row) => row.verdict === "pass").length;
  const errors = rows.filter((row) => row.verdict === "error").length;
  const time = seconds(sum(rows.map((row) => row.ms)));
  return markup`tests="${rows.length}" failures="${rows.length - passed - errors}" errors="${errors}" time="${time}"`;
}

function testCase(suiteName: string, row: TrialRow): Markup {
  const start = markup`    <testcase classname="${suiteName}" name="${row.id}" time="${seconds(row.ms)}"`;
  if (row.verdict === "pass") return markup`${start}/>\n`;
  const tag = row.verdict === "error" ? "error" : "failure";
  return markup`${start}>
      <${tag} type="${row.verdict}" message="${row.reason}">${failureText(row)}</${tag}>
    </testcase>
`;
}

function failureText(row: TrialRow): string {
  const sentences = [row.error?.message ?? `${row.checks.passed} of ${row.checks.total} checks pass.`];
  const causes = causesOf(row);
  if (causes.length > 0) sentences.push(`Causes: ${causes.join(", ")}.`);
  if (row.loss?.blame) sentences.push(`Blame: ${row.loss.blame}.`);
  return sentences.join(" ");
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}
