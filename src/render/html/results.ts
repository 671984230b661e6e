import { CATEGORIES, type Category } from "../../analysis/categories.js";
import type { Group } from "../../analysis/groups.js";
import type { ByBlame } from "../../analysis/losses.js";
import type { Report } from "../../analysis/report.js";
import { rateBounds, rateValue } from "../figures.js";
import { type Markup, markup } from "../markup.js";
import { groupsByHeading } from "../sections/labels.js";
import { BLAME_MEANING, blameShares, laterMatchRemark } from "../sections/losses.js";
import { baselineRemark, CATEGORY_TONES, categoriesShown, rangeRemark, trapRemark } from "../sections/results.js";
import { BLAME_LABELS, type Subset, selection } from "../selections.js";
import { addressOf, countLink } from "./links.js";
import { MARKS, mark } from "./marks.js";

/** How the trials of each model and arm ended. Each count is a link to its trials. */
export function results(report: Report): Markup {
  if (report.groups.length === 0) return markup`<p>There are no trials to report.</p>`;
  const categories = categoriesShown(report);
  const columns = categories.flatMap(columnsOf);
  const bodies = [...groupsByHeading(report)].map(
    ([heading, groups]) => markup`<tbody>
<tr><th scope="rowgroup" colspan="${columns.length + 3}" class="model">${heading}</th></tr>
${groups.map((group) => groupRow(group, categories, columns))}</tbody>`,
  );
  const heads = columns.map(({ label }) => markup`<th scope="col"><span>${label}</span></th>`);
  const remarks = [baselineRemark(report), rangeRemark(report), ...laterMatchRemark(report)];
  return markup`<section id="results" class="card" aria-label="Results"><div class="scroll"><table class="results">
<thead><tr><td></td><th scope="col">pass rate<br>[95% interval]</th><td></td>${heads}</tr></thead>
${bodies}</table></div>
<div class="remarks quiet">${remarks.map((text) => text !== "" && markup`<p>${text}</p>`)}${traps(report)}</div>
${legend(categories)}</section>`;
}

interface Column {
  label: string;
  /** Not one of those that every report has. A phone shows it only where it is not zero. */
  further?: boolean;
  cell(group: Group): Markup;
}

/** Right code lost gets two columns, and every other category one. */
function columnsOf(category: Category): Column[] {
  if (category === "lost") {
    return [
      {
        label: "right code lost before retries",
        cell: (group) => byBlame(group, group.losses.beforeRetries, "lost-first"),
      },
      { label: "right code lost after retries", cell: (group) => byBlame(group, group.losses.afterRetries, "lost") },
    ];
  }
  const cell = (group: Group): Markup => {
    const link = countLink(group.categories[category], selection(group, { show: category }), CATEGORY_TONES[category]);
    if (category !== "passed") return link;
    return markup`${link} <small>of ${countLink(group.trials, selection(group))}</small>`;
  };
  return [{ label: CATEGORIES[category].label, further: !(category in CATEGORY_TONES), cell }];
}

function groupRow(group: Group, categories: readonly Category[], columns: readonly Column[]): Markup {
  const segments = categories
    .filter((category) => group.categories[category] > 0)
    .map(
      (category) =>
        markup`<span class="is-${category}" style="flex-grow:${group.categories[category]}">${MARKS[category]}</span>`,
    );
  return markup`<tr class="group">
<th scope="row" class="arm-name">${group.arm} ${group.baseline && markup`<span class="tag">baseline</span>`}</th>
<td class="rate"><strong>${rateValue(group.passRate)}</strong> <small>${rateBounds(group.passRate)}</small></td>
<td class="shares"><div class="stack" aria-hidden="true">${segments}</div></td>
${columns.map(({ label, further, cell }) => markup`<td class="${further && "further"}" data-label="${label}">${cell(group)}</td>`)}</tr>`;
}

function byBlame(group: Group, counts: ByBlame, show: Subset): Markup {
  const total = countLink(counts.trials, selection(group, { show }), "lost");
  if (counts.unknown === counts.trials) return total;
  const shares = blameShares(counts).map(
    ({ blame, trials }) =>
      markup` <span class="share">${BLAME_LABELS[blame]} ${countLink(trials, selection(group, { show, blame }))}</span>`,
  );
  return markup`${total}<small>${shares}</small>`;
}

function traps(report: Report): Markup | false {
  const remark = trapRemark(report);
  return remark !== "" && markup`<p>${remark} <a href="${addressOf({ show: "trap" })}">Show them</a></p>`;
}

function legend(categories: readonly Category[]): Markup {
  const keys = categories.map((category) => markup`<span>${mark(category)} ${CATEGORIES[category].label}</span>`);
  const meanings = categories.map(
    (category) => markup`<dt>${CATEGORIES[category].label}</dt><dd>${CATEGORIES[category].meaning}</dd>`,
  );
  return markup`<details class="legend"><summary>${keys}<span class="link">What the columns mean</span></summary>
<dl>${meanings}
<dt>before retries</dt><dd>The first reply held right code, which did not reach the files. Aider may then ask again, and a retry may pass.</dd>
<dt>Aider, model</dt><dd>${BLAME_MEANING}</dd></dl></details>`;
}
