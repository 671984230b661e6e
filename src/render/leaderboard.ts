import { Document } from "yaml";
import { modelLabel } from "../analysis/figures.js";
import { groupBy, keyOf } from "../analysis/grouping.js";
import type { Group } from "../analysis/groups.js";
import { PASS } from "../analysis/metrics.js";
import { measured } from "../analysis/rate.js";
import type { Report } from "../analysis/report.js";
import { type RoundRow, type TrialRow, totalUsage } from "../analysis/rows.js";
import { mean } from "../analysis/statistics/samples.js";
import { UserError } from "../base/errors.js";
import { plainText } from "../base/plain-text.js";

/** The YAML of Aider's leaderboard, with the fields that have a meaning here. A test case is a trial. */
export function leaderboard(report: Report): string {
  const cells = groupBy(measured(report.trials, PASS), (row) => keyOf(row.model, row.arm, row.prompt));
  const entries = report.groups.flatMap((group) => {
    const rows = cells.get(keyOf(group.model, group.arm, group.prompt)) ?? [];
    return rows[0]?.tool === "aider" ? [entry(report, group, rows)] : [];
  });
  if (entries.length === 0)
    throw new UserError("Aider's leaderboard format needs results from an Aider arm, and there are none here.");
  const document = new Document(entries);
  const comments = [
    "Measured on patchbench's scenarios: not comparable with Aider's own leaderboard.",
    ...report.notes.map(({ text }) => text),
  ];
  document.commentBefore = plainText(comments.join("\n")).replace(/^/gm, " ");
  return document.toString({ lineWidth: 0 });
}

function entry({ run }: Report, group: Group, rows: readonly TrialRow[]): Record<string, unknown> {
  const share = (count: number): number => Number(((100 * count) / rows.length).toFixed(1));
  const passes = Array.from(
    { length: run.tries },
    (_, index) =>
      rows.filter(({ verdict, rounds }) => verdict === "pass" && (rounds.at(-1)?.try ?? 1) <= index + 1).length,
  );
  const rounds = rows.flatMap((row) => row.rounds);
  const malformed = (round: RoundRow): boolean => round.reportedFailure;
  const withMalformed = rows.filter((row) => row.rounds.some(malformed)).length;
  const { input, output, cost } = totalUsage(rows);
  return {
    dirname: `${run.name} ${group.arm} ${group.prompt}`,
    test_cases: rows.length,
    model: modelLabel(group),
    edit_format: group.usageByRole.architect ? "architect" : group.editFormats.join(", "),
    editor_edit_format: group.usageByRole.architect && group.editFormats.join(", "),
    ...Object.fromEntries(passes.map((count, index) => [`pass_rate_${index + 1}`, share(count)])),
    ...Object.fromEntries(passes.map((count, index) => [`pass_num_${index + 1}`, count])),
    percent_cases_well_formed: share(rows.length - withMalformed),
    num_malformed_responses: rounds.filter(malformed).length,
    num_with_malformed_responses: withMalformed,
    exhausted_context_windows: rounds.filter(({ finish }) => finish !== "stop").length,
    prompt_tokens: input ?? undefined,
    completion_tokens: output ?? undefined,
    total_tests: group.trials,
    date: run.createdAt.slice(0, 10),
    versions: run.versions.aider,
    seconds_per_case: Number((mean(rows.map((row) => row.ms)) / 1000).toFixed(1)),
    total_cost: cost === null ? undefined : Number(cost.toFixed(4)),
  };
}
