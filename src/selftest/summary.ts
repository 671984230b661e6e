import type { Verdict } from "../schema/vocabulary.js";
import { FAULTS } from "../scripted/faults.js";
import type { Attribution, SelftestTrial } from "./play.js";

type Grade = "right" | "undetermined" | "errors" | "wrong";

export interface Counts extends Record<Grade, number> {
  trials: number;
}

export interface Summary extends Counts {
  seed: number;
  /** The same counts for the first attempts alone. */
  firstAttempts: Counts;
  /** Trials by true verdict, then by given verdict. */
  matrix: Partial<Record<Verdict, Partial<Record<Verdict, number>>>>;
  /** `named` counts the trials whose diagnosis has the fault's cause. */
  faults: (Counts & { name: string; named: number | null })[];
  findings: SelftestTrial[];
}

export function summarize(findings: SelftestTrial[], seed: number): Summary {
  const matrix: Summary["matrix"] = {};
  for (const { truth, given } of findings.map(({ verdict }) => verdict)) {
    const row = truth.includes(given) ? given : (truth[0] ?? "error");
    matrix[row] = { ...matrix[row], [given]: (matrix[row]?.[given] ?? 0) + 1 };
  }
  const faults = FAULTS.flatMap(({ name, cause }) => {
    const having = findings.filter((finding) => finding.faults.some((fault) => fault.name === name));
    const named = having.filter((finding) => finding.faults.some((fault) => fault.name === name && fault.named));
    return having.length > 0 ? { name, ...counted(having.map(gradeTrial)), named: cause ? named.length : null } : [];
  });
  const firstAttempts = counted(findings.map(({ firstVerdict }) => gradeVerdict(firstVerdict)));
  return { seed, ...counted(findings.map(gradeTrial)), firstAttempts, matrix, faults, findings };
}

/** A trial is wrongly attributed if either of its two verdicts is. */
export function gradeTrial({ verdict, firstVerdict }: SelftestTrial): Grade {
  return gradeVerdict(firstVerdict) === "wrong" ? "wrong" : gradeVerdict(verdict);
}

export function gradeVerdict({ truth, given }: Attribution): Grade {
  if (given === "error") return "errors";
  if (given === "undetermined") return given;
  return truth.includes(given) ? "right" : "wrong";
}

function counted(grades: Grade[]): Counts {
  const counts = { trials: grades.length, right: 0, undetermined: 0, errors: 0, wrong: 0 };
  for (const grade of grades) counts[grade] += 1;
  return counts;
}
