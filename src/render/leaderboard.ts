import { Document } from "yaml";
import { groupBy } from "../analysis/grouping.js";
import { type Group, groupKey } from "../analysis/groups.js";
import type { Report } from "../analysis/report.js";
import type { TrialRow } from "../analysis/rows.js";
import { UserError } from "../base/errors.js";
import { plainText } from "../base/plain-text.js";
import { modelLabel } from "./figures.js";

/**
 * The YAML of Aider's leaderboard, with the fields that have a meaning here. A test case is a trial.
 * Its rates are single numbers, so each is the low end of its range, and the high end gets a field of its own.
 */
export function leaderboard(report: Report): string {
  const rowsByGroup = groupBy(report.trials, groupKey);
  const entries = report.groups
    .filter((group) => !group.baseline && group.passRate.value !== null)
    .map((group) => entry(report, group, rowsByGroup.get(groupKey(group)) ?? []));
  if (entries.length === 0) {
    throw new UserError("Aider's leaderboard format needs results from an Aider arm, and there are none here.");
  }
  const comments = [
    "Measured on patchbench's scenarios: not comparable with Aider's own leaderboard.",
    ...report.notes.map(({ text }) => text),
  ];
  if (report.groups.some(({ verdicts }) => verdicts.error > 0)) {
    comments.push("Each rate counts trials in error as failures, and its _up_to field counts them as passes.");
  }
  const document = new Document(entries);
  document.commentBefore = plainText(comments.join("\n")).replace(/^/gm, " ");
  return document.toString({ lineWidth: 0 });
}

type Fields = Record<string, unknown>;

function entry({ run }: Report, group: Group, rows: readonly TrialRow[]): Fields {
  const { input, output, cost } = group.usage;
  const hasArchitect = group.usageByRole.architect !== undefined;
  const formats = group.editFormats.join(", ");
  return {
    dirname: `${run.name} ${group.arm} ${group.prompt}`,
    test_cases: rows.length,
    model: modelLabel(group),
    edit_format: hasArchitect ? "architect" : formats,
    editor_edit_format: hasArchitect ? formats : undefined,
    ...passFields(rows, run.tries),
    ...wellFormedFields(rows),
    num_error_cases: group.verdicts.error || undefined,
    exhausted_context_windows: rows.flatMap((row) => row.rounds).filter(({ finish }) => finish !== "stop").length,
    prompt_tokens: input ?? undefined,
    completion_tokens: output ?? undefined,
    total_tests: group.trials,
    date: run.createdAt.slice(0, 10),
    versions: run.versions.aider,
    seconds_per_case: Number((group.ms / group.trials / 1000).toFixed(1)),
    total_cost: cost === null ? undefined : Number(cost.toFixed(4)),
  };
}

function passFields(rows: readonly TrialRow[], tries: number): Fields {
  const rates: Fields = {};
  const counts: Fields = {};
  for (let attempt = 1; attempt <= tries; attempt++) {
    const endedByThen = rows.filter(({ rounds }) => (rounds.at(-1)?.try ?? 1) <= attempt);
    const passed = endedByThen.filter(({ verdict }) => verdict === "pass").length;
    const errors = endedByThen.filter(({ verdict }) => verdict === "error").length;
    Object.assign(rates, rateFields(`pass_rate_${attempt}`, passed, errors, rows.length));
    counts[`pass_num_${attempt}`] = passed;
  }
  return { ...rates, ...counts };
}

function wellFormedFields(rows: readonly TrialRow[]): Fields {
  const wellFormed = rows.filter((row) => !row.rounds.some((round) => round.reportedFailure));
  const errors = wellFormed.filter(({ verdict }) => verdict === "error").length;
  return {
    ...rateFields("percent_cases_well_formed", wellFormed.length - errors, errors, rows.length),
    num_malformed_responses: rows.flatMap((row) => row.rounds).filter((round) => round.reportedFailure).length,
    num_with_malformed_responses: rows.length - wellFormed.length,
  };
}

function rateFields(name: string, known: number, errors: number, trials: number): Fields {
  const percentage = (count: number): number => Number(((100 * count) / trials).toFixed(1));
  return { [name]: percentage(known), [`${name}_up_to`]: errors > 0 ? percentage(known + errors) : undefined };
}
