import { distinct } from "../../analysis/grouping.js";
import type { Report } from "../../analysis/report.js";
import { type Markup, markup } from "../markup.js";
import { modelName } from "../sections/labels.js";
import { BLAME_LABELS, SUBSET_LABELS, subsetsIn } from "../selections.js";
import { mark } from "./marks.js";

/** The filters, and the place where the browser draws the grid. `detailed` trials are held in full. */
export function explorer(report: Report, detailed: number): Markup | undefined {
  const { trials } = report;
  if (trials.length === 0) return undefined;
  const limit = `To stay small, this page holds ${detailed} of the ${trials.length} trials in full, failures first. "patchbench show" prints any of them.`;
  return markup`<p class="quiet">Each square is a trial: choose one, or use the arrow keys and Enter. ${mark("passed", "retried")} passed after its right code was first lost. A scenario's name opens its answers side by side. ${detailed < trials.length && limit}</p>
<noscript><p class="note">The grid and the trials need JavaScript.</p></noscript>
<div class="card">
<form id="filters">${filters(report)}<label>scenario or tag <input type="search" name="search"></label><button type="button" id="clear">Clear</button></form>
<div class="pager"><span id="matches" role="status"></span>
<button type="button" id="earlier">Previous page</button><button type="button" id="later">Next page</button></div>
<div class="scroll" id="grid"></div>
</div>`;
}

export function promptReader(scenarios: readonly string[]): Markup | undefined {
  if (scenarios.length === 0) return undefined;
  return markup`<details class="card" id="prompt-reader"><summary>Read a scenario's prompts, side by side</summary>
<label>scenario <select id="prompted">${scenarios.map((id) => option([id, id]))}</select></label><div class="columns" id="prompt-columns"></div></details>`;
}

/** A value, and the words for it. */
type Choice = [string, string];

/** Only what some trial has is offered. */
function filters(report: Report): Markup[] {
  const { groups, trials } = report;
  const named = (names: readonly string[]): Choice[] => distinct(names).map((name) => [name, name]);
  const subsets = new Set<string>(trials.flatMap(subsetsIn(report)));
  const blames = new Set<string>(trials.flatMap(({ loss }) => (loss ? (loss.blame ?? "unknown") : [])));
  const models = distinct(groups.map(({ model }) => model)).map((model): Choice => [model, modelName(report, model)]);
  return [
    select("model", "model", models, 2),
    select("arm", "arm", named(groups.map(({ arm }) => arm)), 2),
    select("prompt", "prompt", named(groups.map(({ prompt }) => prompt)), 2),
    select("show", "result", offered(SUBSET_LABELS, subsets), 1),
    select("blame", "whose fault", offered(BLAME_LABELS, blames), 1),
    select("cause", "cause of the loss", named(trials.flatMap(({ loss }) => loss?.causes ?? []).sort()), 1),
  ];
}

function offered(labels: Readonly<Record<string, string>>, present: ReadonlySet<string>): Choice[] {
  return Object.entries(labels).filter(([value]) => present.has(value));
}

/** With fewer than `least` choices it is hidden, and still holds what a link sets. */
function select(name: string, label: string, choices: readonly Choice[], least: number): Markup {
  return markup`<label ${choices.length < least && "hidden"}>${label}
<select name="${name}"><option value="">all</option>${choices.map(option)}</select></label>`;
}

function option([value, label]: Choice): Markup {
  return markup`<option value="${value}">${label}</option>`;
}
