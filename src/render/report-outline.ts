import type { Report } from "../analysis/report.js";
import type { Part } from "./parts.js";
import { decisions } from "./sections/decisions.js";
import { fourRates } from "./sections/four-rates.js";
import { furtherSections } from "./sections/further.js";
import { importAgreement } from "./sections/import-agreement.js";
import { describeRun } from "./sections/labels.js";
import { causes, remedies, rightCodeLost } from "./sections/losses.js";
import { repairs } from "./sections/repairs.js";
import { results, verdicts } from "./sections/results.js";

/** The report in reading order, for the terminal and for Markdown. `brief` is what it takes to decide. */
export function reportOutline(report: Report, brief = false): Part[] {
  const opening: Part[] = [
    { kind: "heading", text: `Run ${report.run.name}: ${describeRun(report)}` },
    ...report.notes.map(({ text }): Part => ({ kind: "note", text })),
    ...[decisions, results, rightCodeLost, repairs, importAgreement, remedies].flatMap((section) => section(report)),
  ];
  if (brief) return opening;
  return [...opening, ...causes(report), ...fourRates(report), ...verdicts(report), ...furtherSections(report).flat()];
}
