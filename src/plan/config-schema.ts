import { z } from "zod";
import { oneOrMany } from "../scenario/yaml-file.js";
import { AIDER_FORMATS } from "../schema/job.js";

const text = z.string().trim().min(1, "it must not be empty.");
const positive = z.int().min(1, "give a whole number of 1 or more.");
const price = z.number().min(0, "a price cannot be negative.");

const model = z.strictObject({
  model: text.optional().describe("Any name or alias that Aider takes. By default, the entry's own name."),
  endpoint: text.optional().describe("The server's address, in place of OPENAI_API_BASE and its like."),
  keyVariable: text.optional().describe("The name of the environment variable that holds the key."),
  context: positive.optional().describe("Tokens. By default, what Aider knows of the model."),
  maxTokens: positive.optional().describe("The limit on one reply. By default, Aider's own for the model."),
  temperature: z
    .number()
    .min(0, "give a number from 0 to 2.")
    .max(2, "give a number from 0 to 2.")
    .nullable()
    .optional()
    .describe("null sends none. By default, Aider's own for the model."),
  prices: z.strictObject({ input: price, output: price }).optional().describe("US dollars per million tokens."),
  params: z.record(z.string(), z.json()).optional().describe("Further fields of each request."),
  concurrency: positive.optional().describe("The most requests in flight."),
  requestTimeout: z
    .number()
    .positive("give a number of seconds above 0.")
    .optional()
    .describe("Seconds for one request."),
});

const arm = z.strictObject({
  format: z
    .enum([...AIDER_FORMATS, "raw"])
    .optional()
    .describe("Aider's edit format, or raw. By default auto: Aider's own choice."),
  aiderConfig: text.optional().describe("An .aider.conf.yml, from this file."),
  modelSettings: text.optional().describe("An .aider.model.settings.yml, from this file."),
  aiderArgs: oneOrMany(z.union([z.string(), z.number().transform(String)]))
    .optional()
    .describe("Further flags for Aider."),
  editorModel: text.optional().describe("The architect's editor: a model's name here, or any that Aider takes."),
  repair: z.boolean().optional().describe("Whether patchbench's repair runs inside Aider."),
  read: oneOrMany(text).optional().describe("Documents that this arm reads, from this file."),
});

/** A `patchbench.yaml`. */
export const configFileSchema = z.strictObject({
  models: z.record(z.string(), model.nullable()).nullish(),
  arms: z.record(z.string(), arm.nullable()).nullish(),
});
export type ModelEntry = z.output<typeof model>;
export type ArmEntry = z.output<typeof arm>;
