import { rateBounds, rateText, rateValue } from "../../analysis/figures.js";
import type { Headline, Step } from "../../analysis/headline.js";
import type { Rate } from "../../analysis/rate.js";
import type { Report } from "../../analysis/report.js";
import { type Markup, markup } from "../markup.js";
import { basisText, exactBlocksText, RANGES, retriesText } from "../sections/headline.js";
import { hasPrompts } from "../sections/summary.js";

/** For each model, its conclusion and a chart for each Aider arm and prompt. */
export function fourRates(report: Report): Markup | undefined {
  if (report.headlines.length === 0) return undefined;
  const models = report.conclusions.map(({ model, sentence, settings }) => {
    const own = report.headlines.filter((headline) => headline.model === model);
    return markup`<div class="model">
<div class="conclusion"><div><h3>${model} ${own[0]?.scripted && markup`<span class="tag">scripted</span>`}</h3><p>${sentence}</p></div>
${settings !== null && markup`<pre><span class="quiet"># .aider.model.settings.yml</span>\n${settings}</pre>`}</div>
<div class="cards">${own.map((headline) => card(headline, hasPrompts(report)))}</div></div>`;
  });
  const ranged = report.headlines.some(({ raw, extracted }) => raw?.undetermined || extracted.undetermined);
  return markup`${models}<p class="quiet">Whiskers and brackets are 95% intervals. ${ranged && `${RANGES} It is hatched.`}</p>`;
}

function card(headline: Headline, withPrompt: boolean): Markup {
  const { arm, prompt, raw, extracted, applied, final, steps, delivery } = headline;
  const leading = delivery.causes.slice(0, 3).map(({ name, count }) => `${name} ${count}`);
  return markup`<figure class="card">
<figcaption><h4>${arm}${withPrompt && `, prompt ${prompt}`}</h4><span class="quiet">${basisText(headline)}</span></figcaption>
<div class="chart">
${raw && steps.prompt ? [rateRow("1", "Raw model", raw), stepRow("Aider's prompt", steps.prompt)] : []}
${rateRow("2", "Extracted code", extracted)}${stepRow("delivery", steps.delivery)}
${rateRow("3", "Applied by Aider", applied)}${stepRow("retries", steps.retries, retriesText(headline))}
${rateRow("4", "Final files", final)}
</div>
<dl class="facts">
<div><dt>blocks matched</dt><dd>${exactBlocksText(headline)}</dd></div>
<div><dt>silent misapplies</dt><dd class="${delivery.silentMisapplies > 0 && "bad"}">${delivery.silentMisapplies}</dd></div>
<div><dt>leading causes</dt><dd>${leading.join(", ") || "none"}</dd></div>
</dl></figure>`;
}

function rateRow(number: string, label: string, rate: Rate): Markup {
  const at = (fraction: number | null): string => `${(100 * (fraction ?? 0)).toFixed(1)}%`;
  const low = at(rate.low);
  const high = at(rate.high);
  const whisker = markup`<line x1="${low}" x2="${high}" y1="10" y2="10"/>${[low, high].map((x) => markup`<line x1="${x}" x2="${x}" y1="5" y2="15"/>`)}`;
  return markup`<span class="label"><span class="quiet">${number}</span> ${label}</span>
<span class="track" role="img" aria-label="${label}: ${rateText(rate)}">
<span class="range" style="width:${at(rate.upTo)}"></span><span class="fill rate-${number}" style="width:${at(rate.value)}"></span>
<svg aria-hidden="true">${rate.low !== null && whisker}</svg></span>
<span class="right"><strong>${rateValue(rate)}</strong> <span class="quiet">${rateBounds(rate)}</span></span>`;
}

function stepRow(label: string, { gained, lost, undetermined }: Step, cost?: string): Markup {
  return markup`<span class="step quiet">↓ ${label}</span><span class="step change">
<span class="${gained === 0 ? "quiet" : label === "retries" && "good"}">${gained} gained</span>
<span class="${lost === 0 ? "quiet" : label === "delivery" && "lost strong"}">${lost} lost</span>
${undetermined > 0 && markup`<span class="quiet">${undetermined} undetermined</span>`}
${cost && markup`<span class="quiet">${cost}</span>`}</span>`;
}
