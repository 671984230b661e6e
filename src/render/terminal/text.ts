import type { Report } from "../../analysis/report.js";
import { outline } from "../outline.js";
import type { TerminalOptions } from "./paint.js";
import { renderParts } from "./terminal.js";

/** `brief` gives only the counts and the headline, which suits the end of a run. */
export function textReport(report: Report, options: TerminalOptions & { brief?: boolean } = {}): string {
  return renderParts(outline(report, options.brief), options);
}
