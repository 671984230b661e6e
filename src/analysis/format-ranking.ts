import { isDeepStrictEqual } from "node:util";
import { type Arm, formatOf } from "../schema/job.js";
import { type Contrast, contrasts } from "./contrast.js";
import { groupBy, pairsOf } from "./grouping.js";
import { lostBeforeRetries } from "./losses.js";
import { PASS } from "./metrics.js";
import type { TrialRow } from "./rows.js";
import { mean } from "./statistics/samples.js";
import { TIE } from "./statistics/significance.js";

/** The edit format in which one model passed most, and how it stands against each of the others. */
export interface FormatRanking {
  format: string;
  /** The closest first. */
  leads: Lead[];
}

export interface Lead {
  over: string;
  /** The difference in pass rate. */
  by: number;
  pAdjusted: number;
  conclusive: boolean;
  errors: number;
  /** About how many scenarios a run of these two formats would need. `null` where they are level. */
  scenariosNeeded: number | null;
}

/** One model's trials by edit format, from the arms that differ in nothing else. */
export function trialsByFormat(rows: readonly TrialRow[], arms: readonly Arm[]): Map<string, TrialRow[]> {
  const stock = arms.filter((arm) => arm.name === `aider:${formatOf(arm)}` && !NO_FORMAT.has(formatOf(arm)));
  const alike = stock.filter((arm) => stock[0] && differOnlyInFormat(arm, stock[0]));
  const formats = new Map(alike.map((arm) => [arm.name, formatOf(arm)]));
  return groupBy<TrialRow, string>(rows, (row) => formats.get(row.arm) ?? []);
}

/** `undefined` unless two formats have results on the same scenarios. Holm's correction is over all pairs. */
export function rankFormats(formats: ReadonlyMap<string, TrialRow[]>): FormatRanking | undefined {
  const questions = pairsOf([...formats]).map(([[a, ofA], [b, ofB]]) => ({
    label: { a, b },
    metric: PASS,
    a: ofA,
    b: ofB,
  }));
  const results = contrasts(questions, ["prompt"]).map((contrast, index) => {
    const [alone] = contrasts(questions.slice(index, index + 1), ["prompt"]);
    return { ...contrast, scenariosNeeded: alone?.needed?.scenarios ?? contrast.needed?.scenarios ?? null };
  });
  const rankings = [...formats.keys()]
    .map((format) => ({ format, leads: leadsOf(format, results) }))
    .filter(({ leads }) => leads.length > 0);
  const meanLead = ({ leads }: FormatRanking): number => mean(leads.map(({ by }) => by));
  const firstLosses = ({ format }: FormatRanking): number => formats.get(format)?.filter(lostBeforeRetries).length ?? 0;
  // Of two that are level, the one that needs fewer retries comes first.
  return rankings.sort((x, y) => {
    const difference = meanLead(y) - meanLead(x);
    return Math.abs(difference) > TIE ? difference : firstLosses(x) - firstLosses(y);
  })[0];
}

/** With these, the format of the edits is not the arm's own choice. */
const NO_FORMAT = new Set<string | undefined>(["auto", "architect"]);

function differOnlyInFormat(a: Arm, b: Arm): boolean {
  return isDeepStrictEqual({ ...a, name: "", format: "" }, { ...b, name: "", format: "" });
}

type Result = Contrast & { a: string; b: string; scenariosNeeded: number | null };

function leadsOf(format: string, results: readonly Result[]): Lead[] {
  return results
    .filter(({ a, b, scenarios }) => scenarios > 0 && (a === format || b === format))
    .map(({ a, b, difference, pAdjusted, result, errors, scenariosNeeded }) => ({
      over: a === format ? b : a,
      by: (difference ?? 0) * (a === format ? 1 : -1),
      pAdjusted,
      conclusive: result !== "inconclusive",
      errors,
      scenariosNeeded,
    }))
    .sort((x, y) => x.by - y.by);
}
