import { z } from "zod";
import { scenarioRefSchema } from "./scenario.js";
import { treeSchema } from "./tree.js";

const settings = z.record(z.string(), z.json());
export type JsonObject = z.infer<typeof settings>;

/** How a model is asked. Its address and key belong to the machine, and are never part of a job. */
export const modelSchema = z.object({
  /** As reports show it: the name given to `-m`. */
  name: z.string(),
  /** As Aider names it: `PROVIDER/MODEL`. */
  id: z.string(),
  /** `null` sends none, for models that refuse one. */
  temperature: z.number().nullable(),
  maxTokens: z.number(),
  context: z.number(),
  /** Further fields of each request. */
  params: settings,
  /** US dollars per million tokens. */
  prices: z.object({ input: z.number(), output: z.number() }).optional(),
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

const aiderArmSchema = z.object({
  name: z.string(),
  tool: z.literal("aider"),
  format: z.enum(AIDER_FORMATS),
  args: z.array(z.string()),
  /** What is kept of the user's `.aider.conf.yml`. */
  config: settings,
  /** What is kept of the user's `.aider.model.settings.yml`. */
  modelSettings: z.array(settings),
  editorModel: modelSchema.optional(),
  /** Whether patchbench's repair runs inside Aider. */
  repair: z.boolean().optional(),
  /** Documents that only this arm reads. */
  documents: treeSchema,
});
export type AiderArm = z.infer<typeof aiderArmSchema>;

const rawArmSchema = z.object({ name: z.string(), tool: z.literal("raw"), documents: treeSchema });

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
  return "args" in arm && arm.args.length + arm.modelSettings.length + Object.keys(arm.config).length > 0;
}

/** The model that answers a trial's requests in this role. */
export function modelFor({ model, arm }: Pick<Job, "model" | "arm">, role: string): Model {
  return (role === "editor" && editorModelOf(arm)) || model;
}

/** The model that writes the edits for an architect, where it is not the trial's own. */
export function editorModelOf(arm: Arm): Model | undefined {
  return "editorModel" in arm ? arm.editorModel : undefined;
}
