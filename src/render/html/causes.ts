import { lookUp } from "../../analysis/grouping.js";
import { type Group, groupKey } from "../../analysis/groups.js";
import type { Report } from "../../analysis/report.js";
import { ROUND_CAUSES } from "../../schema/vocabulary.js";
import { type Markup, markup } from "../markup.js";
import { modelHeading } from "../sections/labels.js";
import { CAUSE_COLUMNS, CAUSES_MEANING, causeCells } from "../sections/losses.js";
import { commandMarkup } from "./command.js";
import { cellContent } from "./parts.js";

/** For each model and arm: its causes with their meanings, and the remedies for the leading ones. */
export function causes(report: Report): Markup | undefined {
  const cards = report.groups.filter(({ losses }) => losses.causes.length > 0).map((group) => card(group, report));
  if (cards.length === 0) return undefined;
  return markup`<p class="quiet">${CAUSES_MEANING}</p><div class="cards">${cards}</div>`;
}

function card(group: Group, report: Report): Markup {
  const rows = group.losses.causes.map(
    (cause) => markup`<tr><th scope="row">${cause.name}<small>${lookUp(ROUND_CAUSES, cause.name)}</small></th>
${causeCells(group, cause).map((cell) => markup`<td>${cellContent(cell)}</td>`)}</tr>`,
  );
  const remedies = report.remedies
    .filter((remedy) => groupKey(remedy) === groupKey(group))
    .map(
      ({ causes: names, advice, command }) => markup`<div class="remedy">
<p><strong>For ${names.join(", ")}:</strong> ${advice} To test that:</p>${commandMarkup(command, report.run.name)}</div>`,
    );
  return markup`<div class="card"><h3>${group.arm} <span class="quiet">${modelHeading(report, group)}</span></h3>
<table class="causes"><thead><tr><td></td>${CAUSE_COLUMNS.map((text) => markup`<th scope="col">${text}</th>`)}</tr></thead>
<tbody>${rows}</tbody></table>${remedies}</div>`;
}
