import { groupBy } from "../../analysis/grouping.js";
import { type Group, groupKey } from "../../analysis/groups.js";
import type { Headline, Step } from "../../analysis/headline.js";
import type { Report } from "../../analysis/report.js";
import { tokensOf } from "../../analysis/usage.js";
import { count } from "../../base/plain-text.js";
import { compact, dollars, NONE, percent, rateText } from "../figures.js";
import { aside, type Cell, countCell, type Part } from "../parts.js";
import { modelHeading } from "./labels.js";

/** For each model and prompt, a table with a column for each Aider arm. */
export function fourRates(report: Report): Part[] {
  const byModel = groupBy(report.headlines, (headline) => modelHeading(report, headline));
  const parts = [...byModel].flatMap(([heading, arms]) => tableOf(heading, arms, report));
  return hasRanges(report) ? [...parts, aside(RANGES)] : parts;
}

export const RANGES = "A range such as 60-70% counts errors and undetermined trials first as failures, then as passes.";

export function hasRanges({ headlines }: Report): boolean {
  const rates = headlines.flatMap(({ raw, extracted, final }) => [raw, extracted, final]);
  return rates.some((rate) => rate?.value !== rate?.upTo);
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

export function basisText({ final }: Headline): string {
  return `${count(final.trials, "trial")} on ${count(final.scenarios, "scenario")}`;
}

export function groupOfHeadline({ groups }: Report, headline: Headline): Group | undefined {
  return groups.find((group) => groupKey(group) === groupKey(headline));
}

function tableOf(heading: string, arms: readonly Headline[], report: Report): Part[] {
  const row = (label: string, cellOf: (headline: Headline) => Cell): Cell[] => [label, ...arms.map(cellOf)];
  const rawRows = [
    row("1 raw model", ({ raw }) => rateText(raw)),
    row("    Aider's prompt", ({ steps }) => stepCell(steps.prompt)),
  ];
  const rows = [
    ...(arms.some(({ raw }) => raw) ? rawRows : []),
    row("2 extracted code", ({ extracted }) => rateText(extracted)),
    row("    delivery", ({ steps }) => stepCell(steps.delivery, steps.delivery.lost > 0)),
    row("3 applied by Aider", ({ applied }) => rateText(applied)),
    row("    retries", ({ steps }) => stepCell(steps.retries)),
    row("    their cost", (arm) => ({ text: retriesText(arm), tone: "quiet" })),
    row("4 final files", ({ final }) => rateText(final)),
    row("blocks matched", exactBlocksText),
    row("trials misapplied silently", (arm) =>
      countCell(groupOfHeadline(report, arm)?.losses.silentMisapplies ?? 0, "bad"),
    ),
  ];
  const bases = [...groupBy(arms, basisText)].map(([basis, alike]) => {
    const names = alike.length === arms.length ? "Each arm" : alike.map(({ arm }) => arm).join(", ");
    return `${names}: ${basis}.`;
  });
  return [
    { kind: "heading", text: `What Aider does to ${heading}` },
    { kind: "table", header: ["", ...arms.map(({ arm }) => arm)], rows },
    aside(bases.join(" ")),
  ];
}

function stepCell(step: Step | null, standsOut = false): Cell {
  return { text: step ? `${step.gained} gained, ${step.lost} lost` : NONE, tone: standsOut ? "lost" : "quiet" };
}
