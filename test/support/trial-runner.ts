import { afterAll } from "vitest";
import { chooseSandbox, type SandboxMode } from "../../src/exec/sandbox/sandbox.js";
import type { Reply } from "../../src/model/types.js";
import { stockArm, stockModel } from "../../src/plan/plan.js";
import { TrialRunner } from "../../src/runner/trial-runner.js";
import { findScenarios } from "../../src/scenario/find.js";
import { loadScenario } from "../../src/scenario/load.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import type { Job } from "../../src/schema/job.js";
import { writeScenario } from "../../src/store/scenarios.js";
import { textSource } from "../../src/trial/text-source.js";

export type Scripted = string | (Partial<Reply> & { text: string }) | Error;

const runners: TrialRunner[] = [];
afterAll(() => Promise.all(runners.map((runner) => runner.close())));

/** Real Aider in the real sandbox, kept loaded for the test file. */
export async function openTrialRunner({ sandbox = "required" as SandboxMode, cold = false } = {}) {
  const blobs = memoryBlobs();
  const warnings: string[] = [];
  const runner = new TrialRunner({
    sandbox: await chooseSandbox(sandbox),
    blobs,
    cold,
    logger: { note: () => {}, warn: (text) => warnings.push(text) },
  });
  runners.push(runner);

  async function jobFor(folder: string, arm = "aider:diff", changes: Partial<Job> = {}): Promise<Job> {
    const scenario = await loadScenario(findScenarios([folder])[0], blobs);
    const settings = { model: stockModel("openai/scripted"), arm: stockArm(arm), prompt: scenario.prompts[0].name };
    return {
      id: "trial",
      scenario: writeScenario(scenario, blobs),
      ...settings,
      sample: 1,
      seed: 1,
      testLoop: false,
      tries: 1,
      ...changes,
    };
  }

  /** One trial on a scripted model that gives these replies, then says that it has nothing to add. */
  async function play(job: Job, replies: Scripted[]) {
    const prompts: string[] = [];
    const recording = await runner.record(
      job,
      textSource((_moment, chat) => {
        const reply = replies[prompts.length] ?? "I have nothing to add.";
        prompts.push(chat.messages.map(({ content }) => content).join("\n"));
        if (reply instanceof Error) throw reply;
        return reply;
      }),
    );
    const scoring = await runner.score(recording);
    const final = Object.fromEntries(
      Object.entries(recording.final).map(([path, entry]) => [path, entry && blobs.get(entry.blob).toString()]),
    );
    return { ...scoring, recording, prompts, final, effects: scoring.rounds.map(({ effect }) => effect) };
  }

  return { runner, blobs, warnings, jobFor, play };
}
