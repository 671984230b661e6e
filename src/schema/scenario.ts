import { z } from "zod";
import { UserError } from "../base/errors.js";
import { blobIdSchema, pathSchema, treeSchema } from "./tree.js";

/** Each kind has one scorer. */
export const KINDS = ["code", "table", "contract", "reconcile"] as const;
export type Kind = (typeof KINDS)[number];

/** One message to the arm. */
const stepSchema = z.object({
  message: z.string(),
  /** The files that are put in the chat to be edited. They need not exist yet. */
  edit: z.array(pathSchema),
  /** Documents of the prompt that this step is not shown. */
  withhold: z.array(pathSchema).optional(),
  /** Its answer is preparation, not the solution, so `firstVerdict` skips it. */
  planning: z.boolean(),
  /** Runs on the files after the step, with `files` laid over them. A failure's output goes back to the model. */
  check: z.object({ command: z.string(), files: treeSchema, retries: z.number(), timeout: z.number() }).optional(),
});
export type Step = z.infer<typeof stepSchema>;

const promptSchema = z.object({
  name: z.string(),
  /** Documents that are added to the repository, read-only, and shown at every step. */
  documents: treeSchema,
  steps: z.array(stepSchema).min(1),
  /** Outside tools that the steps' checks and the scorer call. */
  needs: z.array(z.string()),
  /** Whether the documents must state the scenario's rules, or must leave them out. */
  rules: z.enum(["stated", "omitted"]).optional(),
});
export type Prompt = z.infer<typeof promptSchema>;

const testSchema = z.object({
  command: z.string(),
  /** `tap`, `exit-code`, or the path of a JUnit XML file from the working folder. */
  report: z.string(),
  /** The working folder, from the repository's root. */
  cwd: pathSchema.optional(),
  /** Seconds. */
  timeout: z.number(),
  /** MiB. */
  memory: z.number(),
  /** Runs the repository's own tests, for `--test-loop`. */
  visible: z.string().optional(),
});
export type TestSettings = z.infer<typeof testSchema>;

/** A loaded scenario: plain JSON and blob ids, complete without its folder. */
export const scenarioSchema = z.object({
  suite: z.string(),
  name: z.string(),
  kind: z.enum(KINDS),
  tags: z.array(z.string()),
  tier: z.number().optional(),
  /** The starting repository. */
  files: treeSchema,
  /** Files of the repository that are shown read-only. */
  read: z.array(pathSchema),
  /** Set where the answer is one file of data: a raw reply is then that file's text, as it stands. */
  answerFile: pathSchema.optional(),
  prompts: z.array(promptSchema).min(1),
  test: testSchema,
  setup: z.object({ command: z.string(), timeout: z.number() }).optional(),
  /** Laid over the files for scoring, and never shown to the model. */
  tests: treeSchema,
  /** Laid over the starting repository, it passes. */
  reference: treeSchema,
  /** Each, laid over the reference, fails. */
  bugs: z.record(z.string(), treeSchema),
  /** Each, laid over the starting repository, passes in another way than the reference. */
  solutions: z.record(z.string(), treeSchema),
  /** `PATH` or `PATH#definition`: what the task must leave alone. */
  outOfScope: z.array(z.string()),
  /** The wording of each rule that a check names with a `rule:ID` tag. */
  rules: z.record(z.string(), z.string()),
  /** Settings that only the kind's scorer reads. */
  options: z.record(z.string(), z.json()),
});
export type Scenario = z.infer<typeof scenarioSchema>;

/** What a trial's entries say of their scenario, so that reports need not open it. */
export const scenarioRefSchema = z.object({
  suite: z.string(),
  name: z.string(),
  kind: z.enum(KINDS),
  tags: z.array(z.string()),
  tier: z.number().optional(),
  /** The whole scenario, as JSON. */
  blob: blobIdSchema,
});
export type ScenarioRef = z.infer<typeof scenarioRefSchema>;

/** `SUITE/NAME`, which names a scenario in every output. */
export function scenarioId(scenario: { suite: string; name: string }): string {
  return `${scenario.suite}/${scenario.name}`;
}

export function promptOf(scenario: Scenario, name: string): Prompt {
  const prompt = scenario.prompts.find((each) => each.name === name);
  if (!prompt) throw new UserError(`${scenarioId(scenario)} has no prompt named ${name}.`);
  return prompt;
}
