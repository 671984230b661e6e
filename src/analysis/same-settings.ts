import { hasOwnSettings } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";

/** The flags with which a new run asks a model as an earlier one did. `--from` needs only the samples. */
export function sameSettings({ models, samples, seed, tries, testLoop }: Manifest, name: string): string[] {
  const { temperature, context, maxTokens, sendsSeed, params = {} } = models.find((each) => each.name === name) ?? {};
  const values = {
    "--samples": samples,
    "--temperature": temperature === null ? "none" : temperature,
    "--context": context,
    "--max-tokens": maxTokens,
    "--seed": sendsSeed ? seed : undefined,
    "--tries": tries > 1 ? tries : undefined,
  };
  return [
    ...Object.entries(values).flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)])),
    ...Object.entries(params).flatMap(([key, value]) => ["--model-param", `${key}=${JSON.stringify(value)}`]),
    ...(testLoop ? ["--test-loop"] : []),
  ];
}

/** The run that a command starts with `--from`, with as many samples. */
export function fromRun(reference: string, samples = 1): string[] {
  return ["--from", reference, ...(samples > 1 ? ["--samples", String(samples)] : [])];
}

/** A run keeps the text of the user's files but not their paths, so no command can name them. */
export function ownFilesReminder({ arms }: Manifest): string {
  const stockArms = arms.filter(({ name }) => name.startsWith("aider:"));
  const usesOwn = stockArms.some((arm) => hasOwnSettings(arm) || Object.keys(arm.documents).length > 0);
  return usesOwn ? " Add the --read files and Aider settings that this run had." : "";
}
