import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import { blobId } from "../schema/blobs.js";
import { type Arm, type Job, type Model, withRepair } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";
import { TOOLS } from "../tools/list.js";

export type Plan = Pick<Manifest, "scenarios" | "models" | "arms" | "samples" | "seed" | "testLoop" | "tries">;

export const DEFAULTS = { seed: 1, samples: 1, tries: 1 } as const;

const ARMS = Object.values(TOOLS).flatMap((tool) => tool.stockArms);

/** The names of the arms that need no entry in `patchbench.yaml`. Most can also be written with `+repair`. */
export const STOCK_ARMS = ARMS.map(({ name }) => name);

/** A model's trials. Each sample covers all scenarios and arms before the next, so a run cut short stays balanced. */
export function* jobsOf(plan: Plan, model: Model): Generator<Job> {
  const { testLoop, tries } = plan;
  for (let sample = 1; sample <= plan.samples; sample += 1) {
    for (const { prompts, ...scenario } of plan.scenarios) {
      for (const prompt of prompts) {
        for (const arm of plan.arms) {
          const id = [scenario.suite, scenario.name, model.name, arm.name, prompt, String(sample)]
            .map(idPart)
            .join("/");
          yield { id, scenario, model, arm, prompt, sample, seed: plan.seed + sample - 1, testLoop, tries };
        }
      }
    }
  }
}

/** A model with none of the user's settings, which is asked as plain Aider would ask it. */
export function stockModel(id: string): Model {
  return { name: id, id, sendsSeed: false, params: {} };
}

/** `others` are further names that the user may have meant. */
export function stockArm(name: string, others: readonly string[] = []): Arm {
  const found = [...ARMS, ...ARMS.map(withRepair)].find((arm) => arm?.name === name);
  if (found) return structuredClone(found);
  const choices = [...STOCK_ARMS, ...others];
  const hint = didYouMean(name, choices) || didYouMean(`aider:${name}`, choices);
  throw new UserError(
    `There is no arm named ${name}.${hint} The arms are ${choices.join(", ")}, and aider:FORMAT+repair.`,
  );
}

/** Safe in a shell. A name that had to be changed gets a mark, so that two names never give one id. */
function idPart(name: string): string {
  const safe = name.replace(/[^\p{L}\p{N}_.:/@+-]+/gu, "_");
  return safe === name ? name : `${safe}_${blobId(name).slice(0, 4)}`;
}
