import type { Headline, Step } from "../../analysis/headline.js";
import type { Rate } from "../../analysis/rate.js";
import type { Report } from "../../analysis/report.js";
import { rateBounds, rateText, rateValue } from "../figures.js";
import { type Markup, markup } from "../markup.js";
import { basisText, exactBlocksText, groupOfHeadline, hasRanges, RANGES, retriesText } from "../sections/four-rates.js";
import { modelHeading } from "../sections/labels.js";
import { type Subset, selection } from "../selections.js";
import { countLink } from "./links.js";

const MEANING =
  "Four pass rates follow the code from the model to the files: asked without Aider, as written in Aider's first " +
  "reply, as Aider applied that reply, and after its retries. Between them are the trials gained and lost. " +
  "Whiskers and brackets are 95% intervals.";

/** A chart for each model, Aider arm and prompt. */
export function fourRates(report: Report): Markup | undefined {
  if (report.headlines.length === 0) return undefined;
  return markup`<p class="quiet">${MEANING} ${hasRanges(report) && `${RANGES} It is hatched.`}</p>
<div class="cards">${report.headlines.map((headline) => chart(headline, report))}</div>`;
}

function chart(headline: Headline, report: Report): Markup {
  const { raw, extracted, applied, final, steps } = headline;
  const group = groupOfHeadline(report, headline);
  // In an unfinished run the rates may rest on only some of the arm's trials, and no filter picks out just those.
  const linked = (trials: number, show: Subset, tone: string): Markup =>
    group?.trials === final.trials ? countLink(trials, selection(headline, { show }), tone) : markup`${trials}`;
  const delivery = { lost: linked(steps.delivery.lost, "lost-first", "lost") };
  const retries = {
    gained: linked(steps.retries.gained, "retry-gained", "good"),
    lost: linked(steps.retries.lost, "retry-lost", "bad"),
    cost: retriesText(headline),
  };
  const silent = countLink(group?.losses.silentMisapplies ?? 0, selection(headline, { show: "silent" }), "bad");
  return markup`<figure class="card">
<figcaption><h3>${headline.arm} <span class="quiet">${modelHeading(report, headline)}</span></h3><span class="quiet">${basisText(headline)}</span></figcaption>
<div class="chart">
${raw && steps.prompt ? [rateRow(1, "Raw model", raw), stepRow("Aider's prompt", steps.prompt)] : []}
${rateRow(2, "Extracted code", extracted)}${stepRow("delivery", steps.delivery, delivery)}
${rateRow(3, "Applied by Aider", applied)}${stepRow("retries", steps.retries, retries)}
${rateRow(4, "Final files", final)}
</div>
<dl class="facts">
<div><dt>blocks that matched exactly</dt><dd>${exactBlocksText(headline)}</dd></div>
<div><dt>trials misapplied silently</dt><dd>${silent}</dd></div>
</dl></figure>`;
}

function rateRow(number: number, label: string, rate: Rate): Markup {
  return markup`<span class="label"><span class="quiet">${number}</span> ${label}</span>
<span class="track" role="img" aria-label="${label}: ${rateText(rate)}">
<span class="range" style="width:${position(rate.upTo)}"></span><span class="fill rate-${number}" style="width:${position(rate.value)}"></span>
<svg aria-hidden="true">${rate.low !== null && whisker(position(rate.low), position(rate.high))}</svg></span>
<span class="right"><strong>${rateValue(rate)}</strong> <span class="quiet">${rateBounds(rate)}</span></span>`;
}

function whisker(low: string, high: string): Markup {
  const ends = [low, high].map((x) => markup`<line x1="${x}" x2="${x}" y1="5" y2="15"/>`);
  return markup`<line x1="${low}" x2="${high}" y1="10" y2="10"/>${ends}`;
}

function position(fraction: number | null): string {
  return `${(100 * (fraction ?? 0)).toFixed(1)}%`;
}

function stepRow(label: string, step: Step, shown: { gained?: Markup; lost?: Markup; cost?: string } = {}): Markup {
  return markup`<span class="step quiet">↓ ${label}</span><span class="step change quiet">
<span>${shown.gained ?? step.gained} gained</span>
<span>${shown.lost ?? step.lost} lost</span>
${step.undetermined > 0 && markup`<span>${step.undetermined} not known</span>`}
${shown.cost && markup`<span>${shown.cost}</span>`}</span>`;
}
