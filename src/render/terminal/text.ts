import type { Report } from "../../analysis/report.js";
import { reportOutline } from "../report-outline.js";
import type { TerminalOptions } from "./paint.js";
import { renderParts } from "./terminal.js";

/** `brief` gives only what it takes to decide, which suits the end of a run. */
export function textReport(report: Report, options: TerminalOptions & { brief?: boolean } = {}): string {
  return renderParts(reportOutline(report, options.brief), options);
}
