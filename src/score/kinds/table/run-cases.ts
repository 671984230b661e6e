import { readFileSync } from "node:fs";
import { UserError } from "../../../base/errors.js";
import { packagePath } from "../../../base/package.js";
import { shorten } from "../../../base/plain-text.js";
import { outputOf } from "../../../exec/executor.js";
import { withText } from "../../../schema/tree.js";
import type { ScoringTools } from "../scorer.js";
import { type Case, toJson } from "./cases.js";
import type { Subject, Variant } from "./subject.js";

export interface CaseResults {
  /** The cases that the reference fails, each with a sentence on how. */
  wrong: { index: number; text: string }[];
  /** Whether the variant fails a case that the reference passes; with `index`, that very case. */
  catches(variant: Variant, index?: number): boolean;
  /** Whether the variant passes a case that the reference fails. */
  misleads(variant: Variant): boolean;
  loads(variant: Variant): boolean;
}

const RUNNER = readFileSync(packagePath("src/score/kinds/table/runner.mjs"), "utf8");

/** Runs the cases on the function and these variants. A case with no expectation expects what the function does. */
export async function runCases(
  cases: readonly Case[],
  subject: Subject,
  variants: readonly Variant[],
  { scenario, executor, blobs }: ScoringTools,
): Promise<CaseResults> {
  const job = { name: subject.name, reference: subject.source, variants: variants.map(({ source }) => source), cases };
  const files = withText({}, { "runner.mjs": RUNNER, "job.json": toJson(job) }, blobs);
  const workspace = { files, test: { ...scenario.test, cwd: undefined } };
  const command = "node runner.mjs job.json result.json";
  const run = await executor.run(workspace, { files, command, collect: "result.json" });
  // Only the scenario's own code has run, so this is no failure of the table's.
  if (run.exitCode !== 0 || !run.collected) {
    throw new UserError(`${subject.name} could not be run.\n${shorten(outputOf(run), 1200)}`);
  }
  const { wrong, failing } = JSON.parse(run.collected) as Pick<CaseResults, "wrong"> & { failing: (number[] | null)[] };
  const isWrong = new Set(wrong.map(({ index }) => index));
  const failedBy = (variant: Variant): number[] | undefined => failing[variants.indexOf(variant)] ?? undefined;
  return {
    wrong,
    catches: (variant, index) => (failedBy(variant) ?? []).some((at) => !isWrong.has(at) && at === (index ?? at)),
    misleads: (variant) => wrong.some(({ index }) => failedBy(variant)?.includes(index) === false),
    loads: (variant) => failedBy(variant) !== undefined,
  };
}
