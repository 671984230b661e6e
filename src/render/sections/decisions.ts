import type { Report } from "../../analysis/report.js";
import { aside, command, type Part } from "../parts.js";
import { modelName } from "./labels.js";

/** For each model, what to do and the command for it. */
export function decisions(report: Report): Part[] {
  return report.conclusions.flatMap((conclusion) => {
    const parts: Part[] = [
      { kind: "text", text: `${modelName(report, conclusion.model)}: ${conclusion.sentence}`, tone: "strong" },
    ];
    if (conclusion.command) parts.push(command(conclusion.command));
    if (conclusion.settings) {
      parts.push(aside("Or, in .aider.model.settings.yml:"), {
        kind: "code",
        text: conclusion.settings,
        language: "yaml",
      });
    }
    return parts;
  });
}
