import type { Report } from "../../analysis/report.js";
import { type Markup, markup } from "../markup.js";
import { modelName } from "../sections/labels.js";
import { commandMarkup } from "./command.js";

/** For each model, what to do and the command for it. */
export function decisions(report: Report): Markup | undefined {
  if (report.conclusions.length === 0) return undefined;
  const items = report.conclusions.map(
    ({
      model,
      sentence,
      command,
      editFormat,
      settings,
    }) => markup`<div class="decision ${editFormat !== null && "settled"}">
<h2>${modelName(report, model)}</h2>
<div><p>${sentence}</p>
${command !== null && commandMarkup(command, report.run.name)}
${settings !== null && markup`<details><summary>Or in .aider.model.settings.yml</summary><pre>${settings}</pre></details>`}</div>
</div>`,
  );
  return markup`<section id="decisions" class="card" aria-label="What to do">${items}</section>`;
}
