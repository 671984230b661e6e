import { readFileSync } from "node:fs";
import { z } from "zod";
import { codeOf, UserError } from "../../../base/errors.js";
import { decodeText } from "../../../base/text.js";
import type { Speakers } from "./chat-session.js";

/** Aider's benchmark writes this beside the chat history of each attempt. */
export const RESULTS_FILE = ".aider.results.json";

const name = z.string().trim().min(1);

const resultsSchema = z.object({
  /** The attempt's folder when the benchmark ran, and the exercise's name. */
  testdir: z.string().optional(),
  testcase: name,
  model: name,
  edit_format: name,
  editor_model: name.nullish(),
  editor_edit_format: name.nullish(),
  /** Whether the tests passed after each try. */
  tests_outcomes: z.array(z.boolean()),
  commit_hash: z.string().nullish(),
});
export type BenchmarkResults = z.infer<typeof resultsSchema>;

/** Reads a results file. One that is missing or unfit is a `UserError`. */
export function readBenchmarkResults(path: string): BenchmarkResults {
  const json = readJson(path);
  const parsed = resultsSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  if (typeof json === "object" && json !== null && "exception" in json) {
    throw new UserError("The benchmark failed on it, and recorded only an exception.");
  }
  const field = parsed.error.issues[0]?.path[0];
  throw new UserError(`${RESULTS_FILE} ${field ? `has no valid "${String(field)}"` : "holds no results"}.`);
}

export function speakersOf({ model, edit_format, editor_model, editor_edit_format }: BenchmarkResults): Speakers {
  return {
    main: { model, format: edit_format },
    editor: editor_edit_format ? { model: editor_model ?? model, format: editor_edit_format } : undefined,
  };
}

function readJson(path: string): unknown {
  try {
    return JSON.parse(decodeText(readFileSync(path)));
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT") throw new UserError(`There is no ${RESULTS_FILE}: the attempt was not finished.`);
    throw new UserError(`${RESULTS_FILE} ${code ? `cannot be read (${code})` : "is not valid JSON"}.`);
  }
}
