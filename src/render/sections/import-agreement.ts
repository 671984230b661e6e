import type { Report } from "../../analysis/report.js";
import { count } from "../../base/plain-text.js";
import { aside, type Part } from "../parts.js";

/** For imported trials: how far the replay agrees with what the benchmark recorded, and the first `most` that do not. */
export function importAgreement({ imported }: Report, most = 50): Part[] {
  if (!imported) return [];
  const { trials, firstTryAgree, agree, disagreements } = imported;
  const agreeing = `${firstTryAgree} of ${count(trials, "trial")}, and all tries in ${agree}`;
  const parts: Part[] = [
    { kind: "heading", text: "The replay, against the recorded outcomes" },
    { kind: "text", text: `First-try outcomes agree with the recorded ones in ${agreeing}.` },
  ];
  const rows = disagreements
    .slice(0, most)
    .map(({ id, source, recorded, replayed }) => [
      { text: id, trial: id },
      outcome(recorded),
      outcome(replayed),
      source,
    ]);
  if (rows.length > 0) parts.push({ kind: "table", header: ["trial", "recorded", "replayed", "from"], rows });
  if (disagreements.length > most)
    parts.push(aside(`And ${disagreements.length - most} more; --format json has them.`));
  return parts;
}

export function outcome(passingTry: number | null): string {
  return passingTry === null ? "failed" : `passed in try ${passingTry}`;
}
