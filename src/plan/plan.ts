import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import { blobId } from "../schema/blobs.js";
import { AIDER_FORMATS, type Arm, type Job, type Model } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";

export type Plan = Pick<Manifest, "scenarios" | "models" | "arms" | "samples" | "seed" | "testLoop" | "tries">;

/** The same in both arms. The temperature is low, but above 0 so that samples differ. */
export const DEFAULTS = { temperature: 0.2, maxTokens: 8192, context: 32_768, seed: 1, samples: 1, tries: 1 } as const;

export const STOCK_ARMS = ["raw", ...AIDER_FORMATS.map((format) => `aider:${format}`)];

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

export function stockModel(id: string): Model {
  return {
    name: id,
    id,
    temperature: DEFAULTS.temperature,
    maxTokens: DEFAULTS.maxTokens,
    context: DEFAULTS.context,
    params: {},
  };
}

/** `others` are further names that the user may have meant. */
export function stockArm(name: string, others: readonly string[] = []): Arm {
  if (name === "raw") return { name, tool: "raw", documents: {} };
  const repaired = AIDER_FORMATS.find((each) => name === `aider:${each}+repair`);
  if (repaired) return { ...stockArm(`aider:${repaired}`), name, repair: true } as Arm;
  const format = AIDER_FORMATS.find((each) => name === `aider:${each}`);
  if (format) return { name, tool: "aider", format, args: [], config: {}, modelSettings: [], documents: {} };
  const choices = [...STOCK_ARMS, ...others];
  const hint = didYouMean(name, choices) || didYouMean(`aider:${name}`, choices);
  throw new UserError(`There is no arm named ${name}.${hint} The arms are ${choices.join(", ")}.`);
}

/** Safe in a shell. A name that had to be changed gets a mark, so that two names never give one id. */
function idPart(name: string): string {
  const safe = name.replace(/[^\p{L}\p{N}_.:/@+-]+/gu, "_");
  return safe === name ? name : `${safe}_${blobId(name).slice(0, 4)}`;
}
