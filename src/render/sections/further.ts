import type { Report } from "../../analysis/report.js";
import type { Part } from "../parts.js";
import { effects, failedByAll, identicalOutputs, lists, outOfScope } from "./observations.js";
import { byTag, byTier, checks, samples, withoutTraps } from "./pass-rates.js";
import { served, settings, usage } from "./requests.js";
import { scoreContrasts, scores, tables } from "./scores.js";

const SECTIONS: readonly ((report: Report, most: number) => Part[])[] = [
  withoutTraps,
  effects,
  tables,
  scores,
  scoreContrasts,
  lists,
  checks,
  samples,
  byTier,
  byTag,
  outOfScope,
  identicalOutputs,
  failedByAll,
  usage,
  settings,
  served,
];

/** All that follows the main figures. A section with nothing to say is left out, and a list ends after `most` items. */
export function furtherSections(report: Report, most = 12): Part[][] {
  return SECTIONS.map((section) => section(report, most)).filter((parts) => parts.length > 0);
}
