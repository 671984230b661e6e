import type { Report } from "../analysis/report.js";
import type { Part } from "./parts.js";
import { details } from "./sections/details.js";
import { headlines } from "./sections/headline.js";
import { describeRun, summary, verdicts } from "./sections/summary.js";

/** The report in reading order, for the terminal and for Markdown. `brief` stops after the headline. */
export function outline(report: Report, brief = false): Part[] {
  return [
    { kind: "heading", text: `Run ${report.run.name}: ${describeRun(report)}` },
    ...report.notes.map(({ text }): Part => ({ kind: "note", text })),
    ...summary(report),
    ...headlines(report),
    ...(brief ? [] : [...verdicts(report), ...details(report).flat()]),
  ];
}
