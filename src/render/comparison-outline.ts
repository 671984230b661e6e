import type { Comparison, NamedContrast } from "../analysis/compare.js";
import { distinct, groupBy } from "../analysis/grouping.js";
import { tooFewScenarios } from "../analysis/too-few-scenarios.js";
import { count } from "../base/plain-text.js";
import { decimal, differenceText, percentRange, pValue, settingText } from "./figures.js";
import { aside, type Cell, type Part, type Tone } from "./parts.js";

/** What `compare` prints, for the terminal and for Markdown. */
export function comparisonOutline(comparison: Comparison): Part[] {
  const { by, runs, notes, contrasts } = comparison;
  const sections = [...groupBy(contrasts, ({ within }) => Object.values(within).join(", "))];
  return [
    { kind: "heading", text: `Comparison by ${by}: ${runs.join(", ")}` },
    ...notes.map((text): Part => ({ kind: "note", text })),
    ...sections.flatMap(([within, own]): Part[] => [
      { kind: "heading", text: within },
      { kind: "table", header: HEADER, rows: own.flatMap(rowsOf), align: "lrrr" },
      ...distinct(own.flatMap(remarksOn)).map(aside),
    ]),
    aside(method(comparison)),
  ];
}

const HEADER = ["", "difference", "win/tie/loss", "p", ""];

const TONES: Record<NamedContrast["result"], Tone> = { higher: "good", lower: "bad", inconclusive: "quiet" };

function rowsOf(contrast: NamedContrast): (Cell[] | string)[] {
  const { a, b, metric, unit, wins, ties, losses, result, byScenario = [] } = contrast;
  const title = `${a} against ${b}, by metric ${metric}`;
  if (contrast.scenarios === 0) return [title, [{ text: "no data", tone: "quiet" }]];
  const meanText = unit === "scores" ? decimal : percentRange;
  return [
    title,
    [
      `${meanText(contrast.meanA, contrast.upToA)} against ${meanText(contrast.meanB, contrast.upToB)}`,
      differenceText(contrast, unit),
      `${wins}/${ties}/${losses}`,
      pValue(contrast.pAdjusted),
      // A higher score need not be a better one.
      { text: result, tone: unit === "scores" && result !== "inconclusive" ? "strong" : TONES[result] },
    ],
    ...byScenario.filter(({ low }) => low !== null).map((one) => [`  ${one.scenario}`, differenceText(one, unit)]),
  ];
}

function remarksOn(contrast: NamedContrast): string[] {
  const { a, b, scenarios } = contrast;
  if (scenarios === 0) return [`${a} against ${b}: no scenario has a result on both sides.`];
  const sentences = [onSettings, onSpread, onUnknowns, onScenariosNeeded].flatMap((remark) => remark(contrast));
  return sentences.length > 0 ? [`${a} against ${b}: ${sentences.join(" ")}`] : [];
}

function onSettings({ settings }: NamedContrast): string[] {
  const differences = settings.map(({ name, a, b }) => `${name} (${settingText(a)} against ${settingText(b)})`);
  return settings.length > 0 ? [`Their requests differ in ${differences.join(", ")}.`] : [];
}

function onSpread({ unit, sdA, sdB, cliffsDelta }: NamedContrast): string[] {
  if (unit !== "scores") return [];
  return [`Sample SDs ${decimal(sdA)} and ${decimal(sdB)}, Cliff's delta ${decimal(cliffsDelta)}.`];
}

function onUnknowns({ errors, undetermined }: NamedContrast): string[] {
  const unknown: string[] = [];
  if (errors > 0) unknown.push(`${count(errors, "trial")} in error`);
  if (undetermined > 0) unknown.push(count(undetermined, "undetermined trial"));
  if (unknown.length === 0) return [];
  return [`The difference takes ${unknown.join(" and ")} as failing; the interval and p allow for passing.`];
}

function onScenariosNeeded({ needed, wins, losses, scenarios }: NamedContrast): string[] {
  if (!needed) return [];
  const differing = wins + losses;
  const sentences: string[] = [];
  if (differing < needed.differing) {
    sentences.push(
      `At least ${needed.differing} scenarios must differ for a conclusion, and ${differing} of ${scenarios} did.`,
    );
  }
  if (needed.scenarios) {
    const about = Number(needed.scenarios.toPrecision(2));
    sentences.push(`A real difference of this size would need about ${about} scenarios to show.`);
  } else if (differing >= needed.differing) {
    sentences.push("Wins and losses cancel out; more scenarios would narrow the interval.");
  }
  return sentences;
}

function method({ metrics, contrasts }: Comparison): string {
  const withData = contrasts.filter(({ scenarios }) => scenarios > 0);
  const few = withData.filter(({ byScenario }) => byScenario).map(({ scenarios }) => scenarios);
  return [
    ...Object.entries(metrics).map(([name, meaning]) => `Metric ${name}: ${meaning}.`),
    "Differences are paired by scenario, with 95% intervals. Wins, ties and losses count scenarios. " +
      `p is from the exact sign-flip test, with Holm's correction over ${count(withData.length, "contrast")}.`,
    ...(few.length > 0 ? [tooFewScenarios(Math.max(...few))] : []),
  ].join("\n");
}
