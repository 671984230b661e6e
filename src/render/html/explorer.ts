import { distinct } from "../../analysis/grouping.js";
import type { Report } from "../../analysis/report.js";
import { wordsOf } from "../../schema/vocabulary.js";
import { type Markup, markup } from "../markup.js";
import type { PageIndex } from "./data.js";
import { MARKS } from "./marks.js";

/** The filters, and the place where the page's script draws the grid. */
export function explorer(report: Report, { groups, trials, detailed }: PageIndex): Markup | undefined {
  if (trials.length === 0) return undefined;
  const choices = {
    model: distinct(groups.map(({ model }) => model)),
    arm: distinct(groups.map(({ arm }) => arm)),
    prompt: distinct(groups.map(({ prompt }) => prompt)),
    verdict: wordsOf(MARKS).filter((verdict) => report.groups.some((group) => group.verdicts[verdict] > 0)),
    cause: distinct(trials.flatMap(({ causes }) => causes)).sort(),
  };
  const selects = Object.entries(choices).map(
    ([name, values]) => markup`<label ${values.length < (name === "cause" ? 1 : 2) && "hidden"}>${name}
<select name="${name}"><option value="">all</option>${values.map(option)}</select></label>`,
  );
  const limit = `To stay small, this page holds ${detailed} of the ${trials.length} trials in full, failures first. "patchbench show" prints any of them.`;
  return markup`<p class="quiet">Each square is a trial: click one, or use the arrow keys and Enter. ${detailed < trials.length && limit}</p>
<noscript><p class="note">The grid and the trials need JavaScript.</p></noscript>
<div class="card">
<form id="filters"><label>scenario or tag <input type="search" name="search"></label>${selects}<button type="reset">Clear</button></form>
<div class="scroll" id="grid"></div>
<div class="pager"><span id="matches" role="status"></span>
<button type="button" id="earlier">Previous</button><button type="button" id="later">Next</button></div>
</div>`;
}

export function promptReader({ prompted }: PageIndex): Markup | undefined {
  if (prompted.length === 0) return undefined;
  return markup`<details class="card" id="prompt-reader"><summary>Read a scenario's prompts, side by side</summary>
<label>scenario <select id="prompted">${prompted.map(option)}</select></label><div class="columns" id="prompt-columns"></div></details>`;
}

function option(value: string): Markup {
  return markup`<option value="${value}">${value}</option>`;
}
