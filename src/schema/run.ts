import { z } from "zod";
import type { Blobs } from "./blobs.js";
import { armSchema, modelSchema } from "./job.js";
import { scenarioRefSchema } from "./scenario.js";
import type { Trial } from "./scoring.js";

/** The format of a run's folder. Format 2 only adds fields and words, so the same schemas read format 1. */
export const FORMAT_VERSION = 2;

/** The `formatVersion` of the JSON that commands print. It rises only when a field goes or changes its meaning. */
export const JSON_VERSION = 1;

/** A run's `run.json`. The plan is every scenario × model × arm × prompt × sample. */
export const manifestSchema = z.object({
  formatVersion: z.literal([1, FORMAT_VERSION]),
  createdAt: z.string(),
  /** Any further key is the name of a tool under test. */
  versions: z.object({ patchbench: z.string(), node: z.string() }).catchall(z.string().optional()),
  platform: z.string(),
  /** A random id of the installation that made the run. It tells a user's own runs from other people's. */
  origin: z.string(),
  /** False if any part ran without the sandbox. */
  sandboxed: z.boolean(),
  scenarios: z.array(scenarioRefSchema.extend({ prompts: z.array(z.string()) })),
  models: z.array(modelSchema),
  arms: z.array(armSchema),
  samples: z.number(),
  seed: z.number(),
  testLoop: z.boolean(),
  tries: z.number(),
  /** Set by `--from`: how the scenarios were chosen by earlier results. Such rates compare with no full run's. */
  selection: z.string().optional(),
  /** Set by `import`, whose trials are those that it found, and need not fill the plan. */
  imported: z.object({ trials: z.number() }).optional(),
  /** Scenarios that `--skip-invalid` left out. */
  skipped: z.array(z.object({ scenario: z.string(), problems: z.array(z.string()) })),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** A run whose trials need not all be in memory. They can be gone through more than once. */
export interface RunSource {
  /** The folder's name. */
  name: string;
  folder: string;
  manifest: Manifest;
  /** The scored trials, in order of id. */
  trials: Iterable<Trial>;
  blobs: Blobs;
  /** What was wrong with the folder and could be passed over, such as a torn last line. */
  warnings: string[];
}

/** A run, read whole. */
export interface Run extends RunSource {
  trials: Trial[];
}

export function plannedTrials({ scenarios, models, arms, samples, imported }: Manifest): number {
  if (imported) return imported.trials;
  return scenarios.reduce((sum, { prompts }) => sum + prompts.length, 0) * models.length * arms.length * samples;
}
