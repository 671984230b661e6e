import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { z } from "zod";
import { stockArm, stockModel } from "../src/plan/plan.js";
import type { TrialRunner } from "../src/runner/trial-runner.js";
import { findScenarios } from "../src/scenario/find.js";
import { loadScenario } from "../src/scenario/load.js";
import type { Trial } from "../src/schema/scoring.js";
import { writeScenario } from "../src/store/scenarios.js";
import { textSource } from "../src/trial/text-source.js";

const filesSchema = z.record(z.string(), z.string());

/** A small scenario, the replies that a model gives to it, and the verdicts that are true of them. */
const caseSchema = z.object({
  id: z.string(),
  arm: z.string(),
  /** The name that Aider sees, which decides whether it strips reasoning. */
  model: z.string().nullish(),
  files: filesSchema,
  edit: z.array(z.string()),
  spec: z.string(),
  task: z.string(),
  tests: filesSchema,
  /** Its exit code is the only check. */
  command: z.string(),
  reference: filesSchema,
  /** Served in order. After them the model says "Done." */
  replies: z.array(z.string()),
  /** Goes in the first reply's own field for reasoning. */
  reasoning: z.string().nullish(),
  finish: z.enum(["stop", "length"]).default("stop"),
  truth: z.array(z.string()),
  why: z.string(),
  /** Any one of these names the fault. */
  cause: z.array(z.string()).default([]),
  /** What Aider was seen to do in each round: the files that it changed, and whether it added one that the reply names. */
  observed: z.array(z.object({ changed: filesSchema, mentioned: z.boolean() })).optional(),
});
export type ReplyCase = z.infer<typeof caseSchema>;

export function readCases(file: string | URL): ReplyCase[] {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => caseSchema.parse(JSON.parse(line)));
}

/** Runs a case as a whole trial, with real Aider where its arm has one. */
export async function playCase(one: ReplyCase, runner: TrialRunner): Promise<Trial> {
  const root = mkdtempSync(join(tmpdir(), "patchbench-case-"));
  try {
    const folder = join(root, "cases", "case");
    const settings = {
      repo: "./repo",
      task: one.task,
      edit: one.edit,
      test: { command: one.command, report: "exit-code" },
    };
    writeFiles(folder, { "scenario.yaml": JSON.stringify(settings), "spec.md": one.spec });
    writeFiles(join(folder, "repo"), one.files);
    writeFiles(join(folder, "tests"), one.tests);
    writeFiles(join(folder, "reference"), one.reference);
    const [location] = findScenarios([folder]);
    if (!location) throw new Error(`${one.id} makes no scenario.`);
    const scenario = await loadScenario(location, runner.blobs);
    const job = {
      id: one.id,
      scenario: writeScenario(scenario, runner.blobs),
      model: stockModel(`openai/${one.model ?? "scripted"}`),
      arm: stockArm(one.arm),
      prompt: scenario.prompts[0]?.name ?? "",
      sample: 1,
      seed: 1,
      testLoop: false,
      tries: 1,
    };
    const recording = await runner.record(
      job,
      textSource(({ round }) => replyOf(one, round)),
    );
    return { recording, scoring: await runner.score(recording) };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** `round` is counted from 0. */
export function replyOf(
  one: ReplyCase,
  round: number,
): { text: string; reasoning: string; finish: ReplyCase["finish"] } {
  return {
    text: one.replies[round] ?? "Done.",
    reasoning: (round === 0 && one.reasoning) || "",
    finish: round === one.replies.length - 1 ? one.finish : "stop",
  };
}

export function writeFiles(folder: string, files: Readonly<Record<string, string>>): void {
  mkdirSync(folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
