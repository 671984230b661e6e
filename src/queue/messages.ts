import { z } from "zod";
import { armSchema, jobSchema, modelSchema } from "../schema/job.js";
import { exchangeSchema, recordingSchema } from "../schema/recording.js";
import { scoringSchema } from "../schema/scoring.js";

/** The part of an announcement that every version of patchbench can read, so that it can say why it stays away. */
export const headingSchema = z.object({ patchbench: z.string(), name: z.string(), createdAt: z.string() });

/** What a coordinator tells workers of its run. */
export const announcementSchema = headingSchema.extend({
  /** The run's arms, and the versions of their tools that workers must have. */
  arms: z.array(armSchema),
  tools: z.record(z.string(), z.string()),
  needsSandbox: z.boolean(),
  maxCost: z.number().optional(),
  /** Those with unfinished trials. `open`: not all of them are in a worker's hands. */
  models: z.array(z.object({ model: modelSchema, open: z.boolean() })),
});
export type RunAnnouncement = z.infer<typeof announcementSchema>;

/** What a worker tells a run of itself, every second. Like the heading, it must stay readable across versions. */
export const statusSchema = z.object({
  worker: z.string(),
  refusal: z.string().optional(),
  /** The run's models that it takes: how many trials at once, and what keeps it from them now. */
  models: z.array(z.object({ name: z.string(), lanes: z.int().min(0), problem: z.string().optional() })).default([]),
});
export type WorkerStatus = z.infer<typeof statusSchema>;

/** A queued job's data. Each reply is added as it arrives, so whoever takes the trial next starts from them. */
export const taskSchema = z.object({ job: jobSchema, replies: z.array(exchangeSchema) });
export type Task = z.infer<typeof taskSchema>;

/** A queued job's result. With no trial, it was handed back. */
export const resultSchema = z.object({
  worker: z.string(),
  trial: z.object({ recording: recordingSchema, scoring: scoringSchema }).optional(),
  problem: z.string().optional(),
});
export type Result = z.infer<typeof resultSchema>;

/** Nothing, where the text is not such a message. */
export function readMessage<Message>(schema: z.ZodType<Message>, text: string | null): Message | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ""));
  } catch {
    return undefined;
  }
}
