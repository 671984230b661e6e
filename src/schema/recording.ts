import { z } from "zod";
import { importedSchema } from "./imported.js";
import { jobSchema } from "./job.js";
import { blobIdSchema, changesSchema, pathSchema, treeSchema } from "./tree.js";
import { EDIT_FORMATS } from "./vocabulary.js";

export const PROTOCOLS = ["openai", "ollama", "anthropic"] as const;
export type ProtocolName = (typeof PROTOCOLS)[number];

/** `length`: the reply was cut off. `context`: the server refused a prompt that was too long, so there is no text. */
export const FINISHES = ["stop", "length", "context"] as const;
export type Finish = (typeof FINISHES)[number];

/** As the server reported them; `null` where it did not. */
const tokensSchema = z.object({ input: z.number().nullable(), output: z.number().nullable() });
export type Tokens = z.infer<typeof tokensSchema>;

/** One request for a reply, and the response that was passed on. */
export const exchangeSchema = z.object({
  /** The response's. A reply in any other protocol is stored in OpenAI's, as litellm read it. */
  protocol: z.enum(PROTOCOLS),
  /** As it was sent, where it has `messages`. Otherwise the arguments that litellm was given. */
  request: blobIdSchema,
  /** The fields of the request as it was sent, without the prompt. Read it with `settingsSent`. */
  sent: z.record(z.string(), z.json()).optional(),
  response: blobIdSchema,
  status: z.number(),
  contentType: z.string(),
  /** Milliseconds that the successful attempt took. */
  ms: z.number(),
  /** Failed attempts before it. */
  retries: z.number(),
  /** Whether the server cut the prompt, where a live one was checked for that. */
  promptCut: z.boolean().optional(),
});
export type Exchange = z.infer<typeof exchangeSchema>;

/** Who wrote a reply. An architect's reply is a plan, and no edit. */
export const ROLES = ["coder", "architect", "editor"] as const;
export type Role = (typeof ROLES)[number];

/** What Aider said of a reply. What it did is read from the files. */
const aiderReportSchema = z.object({
  /** Its messages, without the echo of the reply. */
  output: blobIdSchema,
  reportedFailure: z.boolean(),
  reportedApplied: z.boolean(),
  /** Files that it added to the chat because the reply names them. */
  mentioned: z.array(z.string()),
  crashed: z.boolean(),
});
export type AiderReport = z.infer<typeof aiderReportSchema>;

/** One complete reply. `before` and `after` are changes to the scenario's starting files. */
const roundSchema = z.object({
  /** Both counted from 1. */
  try: z.number(),
  step: z.number(),
  role: z.enum(ROLES),
  /** The format that was asked for, which for `aider:auto` is Aider's choice. */
  format: z.enum(EDIT_FORMATS),
  /** More than one where the reply was continued. */
  exchanges: z.array(exchangeSchema).min(1),
  reply: blobIdSchema,
  /** Reasoning that came in a field of its own. */
  reasoning: blobIdSchema.optional(),
  finish: z.enum(FINISHES),
  /** The server cut the prompt without saying so. */
  promptCut: z.boolean(),
  /** The model's name in the server's answer. */
  servedModel: z.string().optional(),
  tokens: tokensSchema,
  ms: z.number(),
  /** US dollars. */
  cost: z.number().nullable(),
  /** The files in the chat, as the request showed them. */
  editable: z.array(pathSchema),
  readOnly: z.array(pathSchema),
  /** Those of the read-only files that are no part of the scenario's repository. */
  documents: treeSchema,
  before: changesSchema,
  after: changesSchema,
  aider: aiderReportSchema.optional(),
});
export type Round = z.infer<typeof roundSchema>;

const failureSchema = z.object({ source: z.enum(["endpoint", "aider", "patchbench"]), message: z.string() });
export type Failure = z.infer<typeof failureSchema>;

/** A step whose check still failed after its retries. The trial went on. */
const failedCheckSchema = z.object({ step: z.number(), output: z.string() });
export type FailedCheck = z.infer<typeof failedCheckSchema>;

/** What happened in a trial, with no judgement of it. */
export const recordingSchema = z.object({
  job: jobSchema,
  startedAt: z.string(),
  ms: z.number(),
  sandboxed: z.boolean(),
  /** The sandbox's name. Format 1 knew only bubblewrap, and has none. */
  sandbox: z.string().optional(),
  aiderVersion: z.string().optional(),
  rounds: z.array(roundSchema),
  /** Changes to the scenario's starting files. */
  final: changesSchema,
  error: failureSchema.optional(),
  failedChecks: z.array(failedCheckSchema).optional(),
  /** Set where the replies come from a benchmark's logs. */
  imported: importedSchema.optional(),
});
export type Recording = z.infer<typeof recordingSchema>;
