import { createHash } from "node:crypto";
import { buildReport, type Report } from "../../analysis/report.js";
import type { RunSource } from "../../schema/run.js";
import type { TrialFilters } from "../../store/select.js";
import { type Markup, markup } from "../markup.js";
import { furtherSections } from "../sections/further.js";
import { importAgreement } from "../sections/import-agreement.js";
import { describeRun } from "../sections/labels.js";
import { repairs } from "../sections/repairs.js";
import { bundleApp } from "./bundle.js";
import { causes } from "./causes.js";
import { RUN_PLACEHOLDER } from "./command.js";
import { decisions } from "./decisions.js";
import { explorer, promptReader } from "./explorer.js";
import { fourRates } from "./four-rates.js";
import { pageIndex } from "./page-index.js";
import { DETAIL_LIMITS, type DetailLimits, pageStore } from "./page-store.js";
import { card, partMarkup } from "./parts.js";
import { results } from "./results.js";

/**
 * The report as one page that needs no other file and no network. The figures are written out here. The grid and the
 * trials are drawn by the app in `../browser`, from two pieces of JSON: the index, and the store.
 */
export async function htmlReport(
  run: RunSource,
  filters: TrialFilters = {},
  limits: DetailLimits = DETAIL_LIMITS,
): Promise<string> {
  const report = buildReport(run, filters, RUN_PLACEHOLDER);
  const { script, style } = await bundleApp();
  const store = await pageStore(run, report, limits);
  const prompted = store.prompts.map(([scenario]) => scenario);
  const sections = [
    section("causes", "Causes", "Why edits were lost, and what to try", causes(report)),
    section("trials", "Trials", "Trials", explorer(report, store.trials.length)),
    section("rates", "Rates", "What Aider does to each model", fourRates(report)),
    section("prompts", "Prompts", "Prompts", promptReader(prompted)),
    section("figures", "More", "More figures", moreFigures(report)),
  ].flat();
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${securityPolicy(script)}">
<link rel="icon" href="data:,">
<title>${run.name}: patchbench report</title>
<style>${{ markup: style }}</style>
</head>
<body>
<header class="masthead">
  <h1><span class="quiet">patchbench /</span> ${run.name}</h1>
  <p class="quiet">${describeRun(report)}, <time>${report.run.createdAt.slice(0, 10)}</time></p>
  <nav aria-label="Sections">
    ${sections.map(({ id, label }) => markup`<a href="#${id}" data-section="${id}">${label}</a>`)}
    <button type="button" id="theme">Theme</button>
  </nav>
</header>
<main>
${report.notes.map(({ text }) => partMarkup({ kind: "note", text }))}
${decisions(report)}
${results(report)}
${[repairs(report), importAgreement(report, 1000)].map(card)}
${sections.map(({ content }) => content)}
</main>
<footer class="quiet">Run with patchbench ${report.run.versions.patchbench}. Rates are means over scenarios, with 95% intervals.</footer>
<dialog id="trial" aria-labelledby="trial-title"></dialog>
<script type="application/json" id="index">${json(pageIndex(report))}</script>
<script type="application/json" id="store">${json(store)}</script>
<script>${{ markup: script }}</script>
</body>
</html>
`.markup;
}

/** Nothing where there is no content. `label` is its name in the page's navigation. */
function section(id: string, label: string, title: string, content: Markup | undefined) {
  return content ? [{ id, label, content: markup`<section id="${id}"><h2>${title}</h2>${content}</section>\n` }] : [];
}

function moreFigures(report: Report): Markup | undefined {
  const cards = furtherSections(report, 200).map(card);
  return cards.length > 0 ? markup`<div class="cards">${cards}</div>` : undefined;
}

/** Only the page's own script may run, and nothing may be fetched, whatever a reply holds. */
function securityPolicy(script: string): string {
  const hash = createHash("sha256").update(script).digest("base64");
  return `default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${hash}'`;
}

/** With no `<` in it, nothing can end the element early or open a comment. */
function json(value: unknown): Markup {
  return { markup: JSON.stringify(value).replaceAll("<", "\\u003c") };
}
