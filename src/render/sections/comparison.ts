import type { Comparison, NamedContrast } from "../../analysis/compare.js";
import { decimal, differenceText, percent, pValue } from "../../analysis/figures.js";
import { distinct, groupBy } from "../../analysis/grouping.js";
import { count } from "../../base/plain-text.js";
import { aside, type Cell, type Part, type Tone } from "../parts.js";
import { tooFewScenarios } from "./scores.js";

const TONES: Record<NamedContrast["result"], Tone> = { higher: "good", lower: "bad", inconclusive: "quiet" };

export function comparisonOutline({ by, runs, metrics, notes, contrasts }: Comparison): Part[] {
  const few = contrasts.filter(({ byScenario }) => byScenario?.length).map(({ scenarios }) => scenarios);
  const meanings = Object.entries(metrics).map(([name, meaning]) => `Metric ${name}: ${meaning}.`);
  const withData = contrasts.filter(({ scenarios }) => scenarios > 0).length;
  const method =
    "Differences are paired by scenario, with 95% intervals. Wins, ties and losses count scenarios. " +
    `p is from the exact sign-flip test, with Holm's correction over ${count(withData, "contrast")}.`;
  return [
    { kind: "heading", text: `Comparison by ${by}: ${runs.join(", ")}` },
    ...notes.map((text): Part => ({ kind: "note", text })),
    ...[...groupBy(contrasts, ({ within }) => Object.values(within).join(", "))].flatMap(([within, own]): Part[] => [
      { kind: "heading", text: within },
      { kind: "table", header: HEADER, rows: own.flatMap(rowsOf), align: "lrrr" },
      ...distinct(own.flatMap(remarks)).map(aside),
    ]),
    aside([...meanings, method, ...(few.length > 0 ? [tooFewScenarios(Math.max(...few))] : [])].join("\n")),
  ];
}

const HEADER = ["", "difference", "win/tie/loss", "p", ""];

function rowsOf(contrast: NamedContrast): (Cell[] | string)[] {
  const {
    a,
    b,
    metric,
    unit,
    scenarios,
    meanA,
    meanB,
    wins,
    ties,
    losses,
    pAdjusted,
    result,
    byScenario = [],
  } = contrast;
  const figure = unit === "scores" ? decimal : percent;
  const title = `${a} against ${b}, by metric ${metric}`;
  if (scenarios === 0) return [title, [{ text: "no data", tone: "quiet" }]];
  return [
    title,
    [
      `${figure(meanA)} against ${figure(meanB)}`,
      differenceText(contrast, unit),
      `${wins}/${ties}/${losses}`,
      pValue(pAdjusted),
      { text: result, tone: unit === "scores" && result !== "inconclusive" ? "strong" : TONES[result] },
    ],
    ...byScenario.filter(({ low }) => low !== null).map((one) => [`  ${one.scenario}`, differenceText(one, unit)]),
  ];
}

function remarks({
  a,
  b,
  unit,
  scenarios,
  sdA,
  sdB,
  cliffsDelta,
  undetermined,
  needed,
  wins,
  losses,
}: NamedContrast): string[] {
  if (scenarios === 0) return [`${a} against ${b}: no scenario has a result on both sides.`];
  const said: string[] = [];
  if (unit === "scores")
    said.push(`Sample SDs ${decimal(sdA)} and ${decimal(sdB)}, Cliff's delta ${decimal(cliffsDelta)}.`);
  if (undetermined > 0) {
    said.push(
      `The difference takes ${count(undetermined, "undetermined trial")} as failing; the interval and p allow for passing.`,
    );
  }
  if (needed) {
    if (wins + losses < needed.differing) {
      said.push(
        `At least ${needed.differing} scenarios must differ for a conclusion, and ${wins + losses} of ${scenarios} did.`,
      );
    }
    if (needed.scenarios)
      said.push(
        `A real difference of this size would need about ${Number(needed.scenarios.toPrecision(2))} scenarios to show.`,
      );
    else if (wins + losses >= needed.differing)
      said.push("Wins and losses cancel out; more scenarios would narrow the interval.");
  }
  return said.length > 0 ? [`${a} against ${b}: ${said.join(" ")}`] : [];
}
