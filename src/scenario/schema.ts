import { posix } from "node:path";
import { z } from "zod";
import { isSafePath } from "../base/paths.js";
import { KINDS } from "../schema/scenario.js";
import { oneOrMany } from "./yaml-file.js";

const text = z.string().trim().min(1, "it must not be empty.");

/** As people write it: with `./`, backslashes or a final slash. */
const anyPath = text.transform((path) => posix.normalize(path.replaceAll("\\", "/")).replace(/(?<=.)\/$/, ""));
const OUTSIDE = "give a path inside the folder, with no `..` and no leading slash.";
const path = anyPath.refine(isSafePath, OUTSIDE);

const seconds = z.number().positive("give a number of seconds above 0.").max(86_400, "the limit is 86400 seconds.");

export const testFileSchema = z.strictObject({
  command: text.optional().describe("Run by sh. By default it follows from the names of the hidden tests."),
  report: anyPath
    .refine(
      (report) => isSafePath(report) && /^(auto|tap|exit-code|.*\.(xml|tap))$/i.test(report),
      "give auto, tap, exit-code, or the path of a .xml or .tap file.",
    )
    .optional()
    .describe(
      "auto (the test runner's own results), tap (on standard output), exit-code, or the path of a JUnit .xml or a .tap file.",
    ),
  cwd: anyPath
    .refine((cwd) => cwd === "." || isSafePath(cwd), OUTSIDE)
    .optional()
    .describe("The working folder, from the repository's root."),
  timeout: seconds.optional().describe("Seconds; 10 by default."),
  memory: z.number().min(16, "give 16 MiB or more.").optional().describe("MiB for each process; 1024 by default."),
  visible: text.optional().describe("Runs the repository's own tests, for --test-loop."),
});

const step = z.strictObject({
  message: text.describe("{task} stands for the scenario's task, {output} for the output of the last step's check."),
  edit: oneOrMany(path).optional().describe("The files in the chat; the scenario's by default."),
  withhold: oneOrMany(path).optional().describe("Documents of the prompt that this step is not shown."),
  planning: z.boolean().optional().describe("The answer is preparation, and firstVerdict skips it."),
  check: z
    .strictObject({
      command: text,
      files: path.optional().describe("A folder that is laid over the copy in which the check runs."),
      retries: z.int().min(0).max(10).optional().describe("How often a failure goes back to the model; 2 by default."),
      timeout: seconds.optional(),
    })
    .optional(),
});

const prompt = z.strictObject({
  read: oneOrMany(z.union([path, z.strictObject({ file: path, as: path })]))
    .optional()
    .describe("Documents from the scenario's folder, or else the suite's; spec.md by default."),
  steps: z.array(step).min(1).optional(),
  needs: oneOrMany(text).optional().describe("Outside tools that the checks call."),
  rules: z.enum(["stated", "omitted"]).optional().describe("Whether the documents must state the scenario's rules."),
});

/** A `scenario.yaml`. What it leaves out may come from its suite. */
export const scenarioFileSchema = z.strictObject({
  description: z.string().optional(),
  defaults: path.optional().describe("A file in the suite's folder that takes the place of suite.yaml."),
  testsOf: path.optional().describe("Another scenario of the suite, whose tests/ this one uses."),
  repo: anyPath.optional().describe("A folder: a path from this file, or a name in repos/. Or a .json list of files."),
  task: text.optional().describe("The message to the model."),
  edit: oneOrMany(path).optional().describe("The files that are put in the chat."),
  read: oneOrMany(path).optional().describe("Files of the repository that are shown read-only."),
  kind: z.enum(KINDS).optional(),
  tier: z.int().min(1).optional().describe("Complexity, from 1."),
  tags: oneOrMany(z.union([text, z.number().transform(String)])).optional(),
  outOfScope: oneOrMany(anyPath).optional().describe("PATH or PATH#definition: changes there are reported."),
  rules: z.record(z.string(), text).optional().describe("The wording of each rule that a check names."),
  answerFile: path.optional().describe("The answer is this one file of data."),
  options: z.record(z.string(), z.json()).optional().describe("Settings for the kind's scorer."),
  prompts: z.record(z.string(), prompt.nullable()).optional(),
  test: testFileSchema.optional(),
  setup: z
    .union([text, z.strictObject({ command: text, timeout: seconds.optional() })])
    .optional()
    .describe("Installs packages, once for the scenario, with the network."),
});
export type ScenarioFile = z.output<typeof scenarioFileSchema>;
export type PromptFile = z.output<typeof prompt>;
