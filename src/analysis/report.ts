import { JSON_VERSION, type Manifest, plannedTrials, type Run } from "../schema/run.js";
import { selectTrials, type TrialFilters } from "../store/select.js";
import { failedByAll, type HardScenario, type IdenticalOutputs, identicalOutputs } from "./across.js";
import { type Conclusion, conclusionOf } from "./conclusion.js";
import { type Contrast, contrasts } from "./contrast.js";
import { distinct, groupBy, keyOf, pairsOf } from "./grouping.js";
import { type Group, type GroupName, groupOf, withTiers } from "./groups.js";
import { type Headline, headlineOf } from "./headline.js";
import { isDescribed, scoreMetric } from "./metrics.js";
import { type Note, notesOn } from "./notes.js";
import { inPlanOrder, type TrialRow, trialRow } from "./rows.js";

/** Prompt `a` less prompt `b` on one score. `tier: null` is all tiers. */
export type ScoreContrast = { model: string; arm: string; tier: number | null; a: string; b: string } & Contrast;

/** Everything that is known of a run without opening a blob. It is the JSON format, and feeds all the others. */
export interface Report {
  formatVersion: number;
  run: Pick<
    Manifest,
    "createdAt" | "versions" | "platform" | "sandboxed" | "samples" | "tries" | "selection" | "skipped"
  > & {
    name: string;
    scenarios: number;
    planned: number;
    finished: number;
  };
  notes: Note[];
  groups: Group[];
  headlines: Headline[];
  conclusions: Conclusion[];
  scoreContrasts: ScoreContrast[];
  identicalOutputs: IdenticalOutputs[];
  failedByAll: HardScenario[];
  trials: TrialRow[];
}

export function buildReport(run: Run, filters: TrialFilters = {}): Report {
  const { manifest } = run;
  const { createdAt, versions, platform, sandboxed, samples, tries, selection, skipped } = manifest;
  const trials = selectTrials(run.trials, filters);
  const rows = trials.map(trialRow);
  const ordered = inPlanOrder(rows, [manifest]);
  const cells = [...groupBy(ordered, (row) => keyOf(row.model, row.prompt, row.arm)).values()];
  const headlines = [...groupBy(cells, ([row]) => keyOf(row?.model, row?.prompt)).values()].flatMap(headlinesOf);
  const notes = notesOn(run, rows, filters);
  const chosenByResult = notes.some(({ kind }) => kind === "selection");
  return {
    formatVersion: JSON_VERSION,
    run: {
      name: run.name,
      createdAt,
      versions,
      platform,
      sandboxed,
      samples,
      tries,
      selection,
      skipped,
      scenarios: manifest.scenarios.length,
      planned: plannedTrials(manifest),
      finished: run.trials.length,
    },
    notes,
    groups: cells.map((cell) => groupOf(nameOf(cell), cell)),
    headlines,
    conclusions: [...groupBy(ordered, (row) => row.model)].map(([model, ofModel]) =>
      conclusionOf(model, ofModel, manifest, chosenByResult),
    ),
    scoreContrasts: scoreContrastsOf(ordered),
    identicalOutputs: identicalOutputs(trials),
    failedByAll: failedByAll(rows),
    trials: rows,
  };
}

function nameOf([row]: readonly TrialRow[]): GroupName {
  return { model: row?.model ?? "", arm: row?.arm ?? "", prompt: row?.prompt ?? "" };
}

/** For the arms of one model and prompt. */
function headlinesOf(arms: readonly TrialRow[][]): Headline[] {
  const raw = arms.find(([row]) => row?.arm === "raw") ?? arms.find(([row]) => row?.tool === "raw") ?? [];
  return arms.filter(([row]) => row?.tool === "aider").map((rows) => headlineOf(nameOf(rows), rows, raw));
}

/** Holm's correction is over all that are overall; the rows by tier describe, and are corrected among themselves. */
function scoreContrastsOf(rows: readonly TrialRow[]): ScoreContrast[] {
  const questions = [...groupBy(rows, (row) => keyOf(row.model, row.arm)).values()].flatMap((ofArm) => {
    const { model, arm } = nameOf(ofArm);
    const scores = [...groupBy(ofArm, (row) => Object.keys(row.scores))].filter(([score]) => !isDescribed(score));
    return scores.flatMap(([score, having]) =>
      pairsOf(distinct(having.map((row) => row.prompt))).flatMap(([a, b]) =>
        withTiers(having).map(([tier, ofTier]) => ({
          label: { model, arm, tier, a, b },
          metric: scoreMetric(score),
          a: ofTier.filter((row) => row.prompt === a),
          b: ofTier.filter((row) => row.prompt === b),
        })),
      ),
    );
  });
  return [...groupBy(questions, ({ label }) => label.tier === null).values()]
    .flatMap((family) => contrasts(family))
    .filter(({ scenarios }) => scenarios > 0);
}
