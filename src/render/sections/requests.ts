import { shortList } from "../../analysis/grouping.js";
import type { Report } from "../../analysis/report.js";
import type { Usage } from "../../analysis/usage.js";
import { compact, dollars, duration, NONE, settingText } from "../figures.js";
import { aside, type Part, section } from "../parts.js";
import { rowsByGroup } from "./labels.js";

// Sections on what was asked of the models, and what it cost.

export function usage(report: Report): Part[] {
  const rows = rowsByGroup(report, (group) => {
    const roles = group.usageByRole.architect ? Object.entries(group.usageByRole) : [];
    return [
      [...usageCells(group.usage), duration(group.ms / group.trials), ""],
      ...roles.map(([role, ofRole]) => [...usageCells(ofRole), "", `as ${role}`]),
    ];
  });
  const header = ["", "tokens in", "tokens out", "cost", "time a trial", ""];
  return section("Tokens, cost and time", { header, rows, align: "lrrrr" });
}

export function settings(report: Report): Part[] {
  const rows = rowsByGroup(report, (group) => {
    if (!group.settings) return [];
    const sent = Object.entries(group.settings).map(([name, value]) => `${name}=${settingText(value)}`);
    return [[sent.join(", ") || "none"]];
  });
  return section("Settings as sent", { header: ["", ""], rows }, aside("Read from each arm's first request."));
}

/** Only what the names of the model and the arm do not already tell. */
export function served(report: Report): Part[] {
  const rows = rowsByGroup(report, ({ model, scripted, baseline, arm, editFormats, servedModels }) => {
    const chosenByAider = !baseline && editFormats.some((format) => arm.split("+")[0] !== `aider:${format}`);
    const renamed = !scripted && servedModels.some((name) => name !== model && !model.endsWith(`/${name}`));
    return chosenByAider || renamed ? [[editFormats.join(", "), shortList(servedModels, 4) || NONE]] : [];
  });
  return section("Edit formats and models in use", { header: ["", "edit format", "the server answered as"], rows });
}

function usageCells({ input, output, cost }: Usage): string[] {
  return [compact(input), compact(output), dollars(cost)];
}
