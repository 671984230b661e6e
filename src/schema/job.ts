import { z } from "zod";
import { scenarioRefSchema } from "./scenario.js";
import { treeSchema } from "./tree.js";

const settings = z.record(z.string(), z.json());
export type JsonObject = z.infer<typeof settings>;

/** How a model is asked. Its address and key belong to the machine, and are never part of a job. */
export const modelSchema = z.object({
  /** As reports show it: the name given to `-m`. */
  name: z.string(),
  /** Any name that Aider takes, such as `PROVIDER/MODEL` or an alias. */
  id: z.string(),
  /** Where this or one of the next two is missing, Aider's own setting holds. `null` sends none. */
  temperature: z.number().nullable().optional(),
  maxTokens: z.number().optional(),
  context: z.number().optional(),
  /** Whether requests hold the trial's seed. In format 1, which lacks this field, they do. */
  sendsSeed: z.boolean().optional(),
  /** Further arguments of each request. */
  params: settings,
  /** US dollars per million tokens. */
  prices: z.object({ input: z.number(), output: z.number() }).optional(),
  /** What Aider knew of the model on the machine that ran the trial. Only recordings have it. */
  resolved: z
    .object({
      /** The name behind an alias. */
      id: z.string(),
      maxInputTokens: z.number().optional(),
      /** Whether a reply that is cut off is handed back to be continued. */
      prefill: z.boolean(),
    })
    .optional(),
});
export type Model = z.infer<typeof modelSchema>;

export const AIDER_FORMATS = [
  "diff",
  "diff-fenced",
  "udiff",
  "udiff-simple",
  "patch",
  "whole",
  "editor-diff",
  "editor-diff-fenced",
  "editor-whole",
  "architect",
  "auto",
] as const;

/** What an arm takes of the user's own Aider. */
const ownSettingsSchema = z.object({
  args: z.array(z.string()),
  /** What is kept of the user's `.aider.conf.yml`. */
  config: settings,
  /** What is kept of the user's `.aider.model.settings.yml`. */
  modelSettings: z.array(settings),
});
export type OwnSettings = z.infer<typeof ownSettingsSchema>;

const aiderArmSchema = z.object({
  name: z.string(),
  tool: z.literal("aider"),
  format: z.enum(AIDER_FORMATS),
  ...ownSettingsSchema.shape,
  editorModel: modelSchema.optional(),
  /** Whether patchbench's repair runs inside Aider. */
  repair: z.boolean().optional(),
  /** Documents that only this arm reads. */
  documents: treeSchema,
});
export type AiderArm = z.infer<typeof aiderArmSchema>;

/** The baseline takes the user's settings too, so that its requests have the same arguments as Aider's. */
const rawArmSchema = z.object({
  name: z.string(),
  tool: z.literal("raw"),
  ...ownSettingsSchema.partial().shape,
  documents: treeSchema,
});

export const armSchema = z.discriminatedUnion("tool", [aiderArmSchema, rawArmSchema]);
export type Arm = z.infer<typeof armSchema>;

/** All that decides one trial. */
export const jobSchema = z.object({
  id: z.string(),
  scenario: scenarioRefSchema,
  model: modelSchema,
  arm: armSchema,
  prompt: z.string(),
  /** Counted from 1. */
  sample: z.number(),
  seed: z.number(),
  testLoop: z.boolean(),
  tries: z.number(),
});
export type Job = z.infer<typeof jobSchema>;

export function isScripted(model: Pick<Model, "id">): boolean {
  return model.id.startsWith("scripted/");
}

/** The baseline reaches the model with no tool in between, so none of its edits can be lost. */
export function isBaseline(arm: Pick<Arm, "tool">): boolean {
  return arm.tool === "raw";
}

/** The edit format that an arm asks for. The baseline has none. */
export function formatOf(arm: Arm): string | undefined {
  return "format" in arm ? arm.format : undefined;
}

/** Whether the arm mends lost edits before Aider gives up on them. */
export function repairs(arm: Arm): boolean {
  return "repair" in arm && arm.repair === true;
}

/** The same arm with the repair. The baseline has none, and neither has an arm that repairs already. */
export function withRepair(arm: Arm): Arm | undefined {
  return arm.tool === "aider" && !arm.repair ? { ...arm, name: `${arm.name}+repair`, repair: true } : undefined;
}

/** Whether the arm brings in flags or files of the user's own Aider. */
export function hasOwnSettings(arm: Arm): boolean {
  const { args, config, modelSettings } = ownSettingsOf(arm);
  return args.length + modelSettings.length + Object.keys(config).length > 0;
}

export function ownSettingsOf({ args = [], config = {}, modelSettings = [] }: Arm): OwnSettings {
  return { args, config, modelSettings };
}

/** The model that answers a trial's requests in this role. */
export function modelFor({ model, arm }: Pick<Job, "model" | "arm">, role: string): Model {
  return (role === "editor" && editorModelOf(arm)) || model;
}

/** The model that writes the edits for an architect, where it is not the trial's own. */
export function editorModelOf(arm: Arm): Model | undefined {
  return "editorModel" in arm ? arm.editorModel : undefined;
}
