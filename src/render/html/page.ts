import { createHash } from "node:crypto";

import { build } from "esbuild";
import { buildReport, type Report } from "../../analysis/report.js";
import { packagePath } from "../../base/package.js";
import type { RunSource } from "../../schema/run.js";
import { type Markup, markup } from "../markup.js";
import { details } from "../sections/details.js";
import { describeRun } from "../sections/summary.js";
import { DETAIL_LIMITS, type DetailLimits, pageData } from "./data.js";
import { explorer, promptReader } from "./explorer.js";
import { fourRates } from "./four-rates.js";
import { causes, overview } from "./overview.js";
import { partMarkup } from "./parts.js";

const CLIENT = packagePath("src/render/html/client");

/** The report as one page that needs no other file and no network. */
export async function htmlReport(
  source: RunSource,
  report: Report = buildReport({ ...source, trials: [...source.trials] }),
  limits: DetailLimits = DETAIL_LIMITS,
): Promise<string> {
  const run = { ...source, trials: [...source.trials] };
  const [script, style, { index, store }] = await Promise.all([
    bundle("main.mjs"),
    bundle("page.css"),
    pageData(run, report, limits),
  ]);
  // Only the page's own script may run, and nothing may be fetched, whatever a reply holds.
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${hash}'`;
  const sections: [id: string, title: string, content: Markup | undefined][] = [
    ["results", "Results", overview(report)],
    ["rates", "What Aider does to each model", fourRates(report)],
    ["causes", "Why edits were lost", causes(report)],
    ["scenarios", "Scenarios", explorer(report, index)],
    ["prompts", "Prompts", promptReader(index)],
    [
      "figures",
      "More figures",
      markup`<div class="cards">${details(report, 200).map((parts) => markup`<div class="card">${parts.map(partMarkup)}</div>`)}</div>`,
    ],
  ];
  const shown = sections.filter(([, , content]) => content);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>${run.name}: patchbench report</title>
<style>${{ markup: style }}</style>
</head>
<body>
<header>
  <div>
    <h1><span class="quiet">patchbench /</span> ${run.name}</h1>
    <p class="quiet">${describeRun(report)}, ${report.run.createdAt.slice(0, 10)}</p>
  </div>
  <nav aria-label="Sections">
    ${shown.map(([id]) => markup`<a href="#${id}">${id}</a>`)}
    <button type="button" id="theme">Light or dark</button>
  </nav>
</header>
<main>
${report.notes.map(({ text }) => partMarkup({ kind: "note", text }))}
${shown.map(([id, title, content]) => markup`<section id="${id}"><h2>${title}</h2>${content}</section>\n`)}
</main>
<footer class="quiet">Written by patchbench ${report.run.versions.patchbench}. Rates are means over scenarios, with 95% intervals.</footer>
<dialog id="trial" aria-labelledby="trial-title"></dialog>
<script type="application/json" id="index">${json(index)}</script>
<script type="application/json" id="store">${json(store)}</script>
<script>${{ markup: script }}</script>
</body>
</html>
`.markup;
}

async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: CLIENT,
    entryPoints: [entry],
    bundle: true,
    format: "iife",
    write: false,
    logLevel: "silent",
  });
  return outputFiles.map(({ text }) => text).join("");
}

/** With no `<` in it, nothing can end the element early or open a comment. */
function json(value: unknown): Markup {
  return { markup: JSON.stringify(value).replaceAll("<", "\\u003c") };
}
