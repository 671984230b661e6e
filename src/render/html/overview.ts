import { rateBounds, rateValue } from "../../analysis/figures.js";
import { groupBy } from "../../analysis/grouping.js";
import type { Group } from "../../analysis/groups.js";
import type { Report } from "../../analysis/report.js";
import { CAUSES, DROP_REASONS, VERDICTS, wordsOf } from "../../schema/vocabulary.js";
import { type Markup, markup } from "../markup.js";
import { alternatives, modelHeading } from "../sections/summary.js";
import { MARKS, mark } from "./marks.js";
import { partMarkup } from "./parts.js";

const MEANINGS: Readonly<Record<string, string>> = { ...CAUSES, ...DROP_REASONS };

/** The verdicts of each model and arm. */
export function overview(report: Report): Markup {
  if (report.groups.length === 0) return markup`<p>There are no trials to report.</p>`;
  const bodies = [...groupBy(report.groups, (group) => modelHeading(report, group))].map(
    ([heading, groups]) =>
      markup`<tbody>${groups.map(
        (group, at) =>
          markup`<tr>${at === 0 && markup`<th scope="rowgroup" rowspan="${groups.length}">${heading}</th>`}${cells(group)}</tr>`,
      )}</tbody>`,
  );
  const present = wordsOf(MARKS).filter((verdict) => report.groups.some((group) => group.verdicts[verdict] > 0));
  return markup`<div class="card"><div class="scroll"><table class="overview">
<thead><tr><th scope="col">model</th><th scope="col">arm</th><th scope="col">verdicts</th>
${["passed", "right code lost", "wrong code", "pass rate"].map((text) => markup`<th scope="col" class="right">${text}</th>`)}</tr></thead>
${bodies}</table></div>
${alternatives(report).map(partMarkup)}
<details class="legend"><summary>${present.map((verdict) => markup`<span>${mark(verdict)} ${verdict}</span>`)}<span class="link">What they mean</span></summary>
<dl>${wordsOf(MARKS).map((verdict) => markup`<dt>${mark(verdict)} ${verdict}</dt><dd>${VERDICTS[verdict]}</dd>`)}</dl></details></div>`;
}

export function causes(report: Report): Markup | undefined {
  const groups = report.groups.filter(({ delivery }) => delivery.causes.length > 0);
  const most = Math.max(...groups.map(({ delivery }) => delivery.causes[0]?.count ?? 0));
  const cards = groups.map(
    (group) => markup`<div class="card"><h3>${group.arm} <span class="quiet">${modelHeading(report, group)}</span></h3>
<table class="causes"><tbody>${group.delivery.causes.map(
      ({ name, count }) => markup`<tr title="${MEANINGS[name]}">
<th scope="row"><button type="button" class="link" data-cause="${name}" data-group="${report.groups.indexOf(group)}">${name}</button></th>
<td><span class="bar" style="width:${((100 * count) / most).toFixed(1)}%"></span></td><td class="right">${count}</td></tr>`,
    )}</tbody></table></div>`,
  );
  const caption = "Blocks and dropped replies with each cause, over all rounds. Choose a cause to see its trials.";
  return cards.length > 0 ? markup`<p class="quiet">${caption}</p><div class="cards narrow">${cards}</div>` : undefined;
}

function cells({ arm, trials, verdicts, passRate }: Group): Markup {
  const present = wordsOf(MARKS).filter((verdict) => verdicts[verdict] > 0);
  const label = present.map((verdict) => `${verdicts[verdict]} ${verdict}`).join(", ");
  const segments = present.map(
    (verdict) =>
      markup`<span class="${verdict}" style="flex-grow:${verdicts[verdict]}" title="${verdicts[verdict]} ${verdict}">${MARKS[verdict]} ${verdicts[verdict]}</span>`,
  );
  const counted = (count: number, tone: string): Markup =>
    markup`<td class="right ${count > 0 ? tone : "quiet"}">${count}</td>`;
  return markup`<th scope="row" class="arm">${arm}</th>
<td class="wide"><div class="stack" role="img" aria-label="${label}">${segments}</div></td>
<td class="right">${verdicts.pass} <span class="quiet">of ${trials}</span></td>
${counted(verdicts.format, "lost strong")}${counted(verdicts.logic + verdicts.both, "bad strong")}
<td class="right"><strong>${rateValue(passRate)}</strong> <span class="quiet">${rateBounds(passRate)}</span></td>`;
}
