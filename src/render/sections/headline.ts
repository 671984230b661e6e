import { compact, dollars, NONE, percent, rateText, tokensOf } from "../../analysis/figures.js";
import { groupBy } from "../../analysis/grouping.js";
import type { Headline, Step } from "../../analysis/headline.js";
import type { Report } from "../../analysis/report.js";
import { count } from "../../base/plain-text.js";
import { aside, type Cell, countCell, type Part } from "../parts.js";
import { modelHeading } from "./summary.js";

/** For each model: a table of the four rates for each prompt, then its conclusion. */
export function headlines(report: Report): Part[] {
  const parts = report.conclusions.flatMap(({ model, sentence, settings }): Part[] => {
    const own = report.headlines.filter((headline) => headline.model === model);
    const tables = [...groupBy(own, (headline) => modelHeading(report, headline))].flatMap(([title, arms]) =>
      fourRates(title, arms),
    );
    const advice: Part[] = settings
      ? [
          { kind: "text", text: "In .aider.model.settings.yml:" },
          { kind: "code", text: settings, language: "yaml" },
        ]
      : [];
    return [...tables, { kind: "text", text: `${model}: ${sentence}`, tone: "strong" }, ...advice];
  });
  const ranged = report.headlines.some(({ raw, extracted }) => raw?.undetermined || extracted.undetermined);
  return ranged ? [...parts, aside(RANGES)] : parts;
}

export const RANGES = "A range such as 60-70% counts undetermined trials first as failures, then as passes.";

export function stepText(step: Step | null): string {
  if (!step) return NONE;
  return `${step.gained} gained, ${step.lost} lost`;
}

export function retriesText({ retries }: Headline): string {
  if (retries.rounds === 0) return "no retries";
  const tokens = tokensOf(retries);
  const used = tokens === null ? count(retries.rounds, "round") : `${compact(tokens)} tokens`;
  return retries.cost ? `${used}, ${dollars(retries.cost)}` : used;
}

export function exactBlocksText({ delivery: { blocks, exactBlocks } }: Headline): string {
  return blocks > 0 ? `${percent(exactBlocks / blocks)} of ${blocks}` : NONE;
}

/** Says where the four rates do not rest on the same trials. */
export function basisText({ applied, final }: Headline): string {
  const errors = applied.trials - final.trials;
  const basis = `${count(applied.trials, "trial")} on ${count(applied.scenarios, "scenario")}`;
  return errors > 0 ? `${basis}; ${errors} later ended in error` : basis;
}

function fourRates(title: string, arms: readonly Headline[]): Part[] {
  const row = (label: string, cell: (headline: Headline) => Cell): Cell[] => [label, ...arms.map(cell)];
  const step = (of: Step | null): Cell => ({ text: stepText(of), tone: "quiet" });
  const causes = ({ delivery }: Headline): string =>
    delivery.causes
      .slice(0, 3)
      .map(({ name, count }) => `${name} ${count}`)
      .join("\n") || NONE;
  const raw = [
    row("1 raw model", (arm) => rateText(arm.raw)),
    row("    Aider's prompt", ({ steps }) => step(steps.prompt)),
  ];
  const rows = [
    ...(arms.some((arm) => arm.raw) ? raw : []),
    row("2 extracted code", (arm) => rateText(arm.extracted)),
    row("    delivery", ({ steps: { delivery } }) => ({
      text: stepText(delivery),
      tone: delivery.lost ? "lost" : "quiet",
    })),
    row("3 applied by Aider", (arm) => rateText(arm.applied)),
    row("    retries", ({ steps }) => step(steps.retries)),
    row("    their cost", (arm) => ({ text: retriesText(arm), tone: "quiet" })),
    row("4 final files", (arm) => rateText(arm.final)),
    row("blocks matched", exactBlocksText),
    row("silent misapplies", (arm) => countCell(arm.delivery.silentMisapplies, "bad")),
    row("leading causes", causes),
  ];
  const bases = [...groupBy(arms, basisText)];
  const basis = bases.map(([text, alike]) =>
    bases.length > 1 ? `${alike.map(({ arm }) => arm).join(", ")}: ${text}.` : `Each arm: ${text}.`,
  );
  return [
    { kind: "heading", text: `What Aider does to ${title}` },
    { kind: "table", header: ["", ...arms.map(({ arm }) => arm)], rows },
    aside(basis.join(" ")),
  ];
}
