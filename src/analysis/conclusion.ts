import { count } from "../base/plain-text.js";
import type { Arm } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";
import { contrasts } from "./contrast.js";
import { pValue, signed } from "./figures.js";
import { distinct, groupBy, pairsOf } from "./grouping.js";
import { FIRST, PASS } from "./metrics.js";
import { measured } from "./rate.js";
import type { TrialRow } from "./rows.js";
import { mean } from "./statistics/samples.js";

/** What the run says of one model, in one sentence. */
export interface Conclusion {
  model: string;
  sentence: string;
  /** The edit format that the data supports, and the lines for `.aider.model.settings.yml` that choose it. */
  editFormat: string | null;
  settings: string | null;
}

export function conclusionOf(
  model: string,
  rows: readonly TrialRow[],
  manifest: Manifest,
  selected: boolean,
): Conclusion {
  const scored = measured(rows, PASS);
  const formats = groupBy<TrialRow, string>(
    scored,
    (row) => stockFormat(manifest.arms.find(({ name }) => name === row.arm)) ?? [],
  );
  const plain = { model, editFormat: null, settings: null };
  // Scenarios that were picked for failing in one format would flatter any other.
  if (formats.size < 2 || selected) return { ...plain, sentence: `${costOfTool(rows)}.` };
  const best = bestFormat(formats);
  if (!best) return { ...plain, sentence: `${costOfTool(rows)}; between the edit formats the result is inconclusive.` };
  const id = manifest.models.find(({ name }) => name === model)?.id ?? model;
  const name = /^[a-z][\w./:-]*\w$/i.test(id) ? id : JSON.stringify(id);
  return {
    model,
    sentence: best.sentence,
    editFormat: best.format,
    settings: `- name: ${name}\n  edit_format: ${best.format}`,
  };
}

/** Only an arm that sets nothing but the format says anything about the format. */
function stockFormat(arm: Arm | undefined): string | undefined {
  if (arm?.tool !== "aider" || arm.format === "auto" || arm.format === "architect") return undefined;
  const changes = [arm.args, arm.config, arm.modelSettings].flatMap((part) => Object.keys(part));
  return changes.length === 0 && arm.name === `aider:${arm.format}` ? arm.format : undefined;
}

/** The format that is behind no other and conclusively ahead of one, with Holm's correction over all pairs. */
function bestFormat(formats: Map<string, TrialRow[]>): { format: string; sentence: string } | undefined {
  const questions = pairsOf([...formats]).map(([[a, ofA], [b, ofB]]) => ({
    label: { a, b },
    metric: PASS,
    a: ofA,
    b: ofB,
  }));
  const results = contrasts(questions, ["prompt"]).filter(({ scenarios }) => scenarios > 0);
  const candidates = [...formats.keys()].map((format) => {
    const leads = results
      .filter(({ a, b }) => a === format || b === format)
      .map(({ a, b, difference, pAdjusted, result }) => ({
        over: a === format ? b : a,
        by: (difference ?? 0) * (a === format ? 1 : -1),
        pAdjusted,
        conclusive: result !== "inconclusive",
      }));
    return { format, leads };
  });
  const [best] = candidates
    .filter(({ leads }) => leads.every(({ by }) => by > -1e-9) && leads.some(({ conclusive }) => conclusive))
    .sort((x, y) => mean(y.leads.map(({ by }) => by)) - mean(x.leads.map(({ by }) => by)));
  if (!best) return undefined;
  const ahead = best.leads
    .filter(({ conclusive }) => conclusive)
    .map(
      ({ over, by, pAdjusted }) =>
        `${signed(by, "passes").slice(1)} points more than ${over} (p ${pAdjusted < 0.001 ? "< 0.001" : `= ${pValue(pAdjusted)}`})`,
    );
  const open = best.leads.filter(({ conclusive }) => !conclusive).map(({ over }) => over);
  const rest = open.length > 0 ? `; against ${open.join(" and ")} the result is inconclusive` : "";
  return { format: best.format, sentence: `Use the ${best.format} format: it passed ${ahead.join(" and ")}${rest}.` };
}

/** Speaks of one arm, the one that lost most, since the arms' counts mean nothing added up. */
function costOfTool(rows: readonly TrialRow[]): string {
  const answered = measured(rows, FIRST);
  if (answered.length === 0) return "Every trial ended in error, so there is nothing to conclude";
  const arms = [...groupBy<TrialRow, string>(answered, (row) => (row.tool === "aider" ? row.arm : []))]
    .map(([arm, all]) => ({
      arm,
      all,
      lost: all.filter((row) => row.firstExtractedPasses && row.firstVerdict !== "pass"),
    }))
    .sort((a, b) => b.lost.length / b.all.length - a.lost.length / a.all.length);
  const [worst] = arms;
  if (!worst) return "No Aider arm has a result here, so what the tool costs is not measured";
  if (worst.lost.length === 0) {
    const unknown = arms.flatMap(({ all }) => all).filter((row) => row.firstVerdict === "undetermined").length;
    const caveat = unknown > 0 ? `, though ${count(unknown, "lost edit")} could not be judged` : "";
    return `No first reply with right code was seen to be lost in ${arms.map(({ arm }) => arm).join(" or ")}${caveat}`;
  }
  const prompts = distinct(worst.all.map((row) => row.prompt)).length;
  const replies =
    count(worst.all.length, "first reply", "first replies") + (prompts > 1 ? ` over ${prompts} prompts` : "");
  const wonBack = worst.lost.filter((row) => row.verdict === "pass").length;
  return `${worst.arm} lost right code in ${worst.lost.length} of ${replies}, and retries won back ${wonBack || "none"} of those`;
}
