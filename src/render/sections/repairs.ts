import type { Saving } from "../../analysis/repair-effects.js";
import type { Report } from "../../analysis/report.js";
import { sum } from "../../analysis/statistics/samples.js";
import { count } from "../../base/plain-text.js";
import { compact, NONE } from "../figures.js";
import { aside, countCell, figuresAfter, type Part, section } from "../parts.js";
import { selection } from "../selections.js";
import { rowsByGroup } from "./labels.js";

/** Each repairing arm beside its plain arm. */
export function repairs(report: Report): Part[] {
  const rows = rowsByGroup(report, (group) =>
    report.repairs
      .filter(({ model, arm, prompt }) => model === group.model && arm === group.arm && prompt === group.prompt)
      .map(({ pairs, gained, harmed, requests, tokens }) => [
        String(pairs),
        countCell(gained.length, "good", selection(group, { show: "repair-gained" })),
        countCell(harmed.length, "bad", selection(group, { show: "repair-harmed" })),
        savingText(requests),
        savingText(tokens),
      ]),
  );
  const header = ["", "pairs", "trials gained", "trials harmed", "requests saved", "tokens saved"];
  const errors = sum(report.repairs.map((effect) => effect.errors));
  const remark =
    "Each trial is paired with the plain arm's for the same scenario and sample. Where the two got different " +
    "replies, chance alone gains and harms some.";
  return section(
    "The repair, against the same arm without it",
    { header, rows, align: figuresAfter(1, header) },
    aside(errors > 0 ? `${remark} Left out for an error, and could go either way: ${count(errors, "pair")}.` : remark),
  );
}

function savingText(saving: Saving | null): string {
  return saving ? `${compact(saving.saved)} of ${compact(saving.plain)}` : NONE;
}
