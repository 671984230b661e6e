import { basename } from "node:path";
import { type Blobs, memoryBlobs } from "../../src/schema/blobs.js";
import type { AiderArm, Arm, Job, Model } from "../../src/schema/job.js";
import type { Recording, Round } from "../../src/schema/recording.js";
import { FORMAT_VERSION, type Manifest, type Run } from "../../src/schema/run.js";
import type { Kind, Scenario } from "../../src/schema/scenario.js";
import type { Outcome, ScoredRound, Scoring, Trial } from "../../src/schema/scoring.js";
import { withText } from "../../src/schema/tree.js";
import { type Blame, CAUSES, type Cause, type Verdict } from "../../src/schema/vocabulary.js";
import { writeScenario } from "../../src/store/scenarios.js";
import { RunWriter } from "../../src/store/writer.js";

/** A trial's place in the plan. `scenario` counts from 0 and `sample` from 1. */
export interface Place {
  scenario: number;
  model: string;
  arm: string;
  prompt: string;
  sample: number;
}

/** What became of a trial. The rest follows from the verdicts. */
export interface Result {
  verdict: Verdict;
  first?: Verdict;
  scores?: Outcome["scores"];
  lists?: Outcome["lists"];
  /** Put in the reply, the written code and the failed check. */
  text?: string;
  /** Of the edit that is lost. `null` is a run in format 1, which has no blame. */
  blame?: Blame | null;
  cause?: Cause;
  /** Further fields of the request. */
  settings?: Record<string, unknown>;
  round?: Partial<Round>;
  scoredRound?: Partial<ScoredRound>;
  recording?: Partial<Recording>;
  scoring?: Partial<Scoring>;
}

export interface Plan {
  name?: string;
  scenarios?: number;
  models?: string[];
  arms?: string[];
  prompts?: string[];
  samples?: number;
  kind?: Kind;
  suite?: string;
  /** The scenarios that are tagged as traps for Aider. */
  traps?: number[];
  /** The hidden tests' text, and the spec's. */
  tests?: string;
  spec?: string;
  manifest?: Partial<Manifest>;
  /** A folder to write the run to. Without one it stays in memory. */
  folder?: string;
  /** `undefined` leaves the trial out, as in an unfinished run. */
  result(place: Place): Verdict | Result | undefined;
}

const PATH = "src/money.js";
const OLD_LINE = '  const prefix = "R$\u00a0";';
const fileWith = (line: string): string =>
  `export function format(cents) {\n${line}\n  return prefix + cents / 100;\n}\n`;

/** A run with chosen verdicts and blobs that fit them, for tests and benchmarks of the reports. No code is run. */
export function syntheticRun(plan: Plan): Run {
  const { scenarios = 1, models = ["openai/m"], arms = ["aider:diff"], prompts = ["spec"], samples = 1, folder } = plan;
  const writer = folder === undefined ? undefined : new RunWriter(folder);
  const blobs = writer?.blobs ?? memoryBlobs();
  const manifest: Manifest = {
    formatVersion: FORMAT_VERSION,
    createdAt: "2026-01-02T03:04:05.000Z",
    versions: { patchbench: "0.1.0", node: "20.19.0", aider: "0.86.2" },
    platform: "linux-x64",
    origin: "synthetic",
    sandboxed: true,
    scenarios: Array.from({ length: scenarios }, (_, at) => ({
      ...writeScenario(scenarioOf(at, plan, blobs), blobs),
      prompts,
    })),
    models: models.map(
      (name): Model => ({ name, id: name, temperature: 0.2, maxTokens: 4096, context: 32768, params: {} }),
    ),
    arms: arms.map(armOf),
    samples,
    seed: 1,
    testLoop: false,
    tries: 1,
    skipped: [],
    ...plan.manifest,
  };
  const trials: Trial[] = [];
  for (const [at, { prompts: _, ...scenario }] of manifest.scenarios.entries()) {
    for (const [model, arm] of manifest.models.flatMap((one) => manifest.arms.map((other) => [one, other] as const))) {
      for (const prompt of prompts) {
        for (let sample = 1; sample <= samples; sample++) {
          const result = plan.result({ scenario: at, model: model.name, arm: arm.name, prompt, sample });
          const id = [scenario.suite, scenario.name, model.name, arm.name, prompt, sample].join("/");
          const job = { id, scenario, model, arm, prompt, sample, seed: sample, testLoop: false, tries: 1 };
          if (result) trials.push(trialOf(job, typeof result === "string" ? { verdict: result } : result, blobs));
        }
      }
    }
  }
  writer?.writeManifest(manifest);
  for (const { recording, scoring } of trials) {
    writer?.append({ type: "recording", id: recording.job.id, recording });
    writer?.append({ type: "scoring", id: recording.job.id, scoring });
  }
  writer?.close();
  const name = plan.name ?? basename(folder ?? "synthetic");
  return { name, folder: folder ?? `/${name}`, manifest, trials, blobs, warnings: [] };
}

/** Numbers from 0 to 1 that are the same for the same seed. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((again ^ (again >>> 16)) >>> 0) / 2 ** 32;
  };
}

function armOf(name: string): Arm {
  if (name === "raw") return { name, tool: "raw", documents: {} };
  const format = (name.startsWith("aider:") ? name.slice(6).replace("+repair", "") : "diff") as AiderArm["format"];
  const repair = name.endsWith("+repair") || undefined;
  return { name, tool: "aider", format, repair, args: [], config: {}, modelSettings: [], documents: {} };
}

function scenarioOf(
  at: number,
  { prompts = ["spec"], kind = "code", tests = "", spec = "", suite = "demo", traps = [] }: Plan,
  blobs: Blobs,
): Scenario {
  return {
    suite,
    name: `s${at}`,
    kind,
    tags: [at % 2 === 0 ? "even" : "odd", ...(traps.includes(at) ? ["aider-trap"] : [])],
    tier: (at % 3) + 1,
    files: withText({}, { [PATH]: fileWith(OLD_LINE) }, blobs),
    prompts: prompts.map((name) => ({
      name,
      documents: withText({}, { "spec.md": `The ${name} text of s${at}.${spec}\n` }, blobs),
      steps: [{ message: "Use a plain space.", edit: [PATH], planning: false }],
      needs: [],
    })),
    test: { command: "node test.js", report: "tap", timeout: 10, memory: 1024 },
    tests: withText({}, { "test.js": tests }, blobs),
    read: [],
    reference: {},
    bugs: {},
    solutions: {},
    outOfScope: [],
    rules: {},
    options: {},
  };
}

function trialOf(job: Job, result: Result, blobs: Blobs): Trial {
  const { verdict, first = verdict, text = "" } = result;
  const attempts = [...new Set([first, verdict])].filter((attempt) => attempt !== "error");
  const rounds = attempts.map((attempt) => roundOf(job, attempt, result, blobs));
  const outcomeOf = (of: Verdict): Outcome => ({
    checks: { passed: of === "pass" ? 4 : 3, total: 4 },
    byTag: { happy: { passed: 2, total: 2 }, edge: { passed: of === "pass" ? 2 : 1, total: 2 } },
    failed:
      of === "pass"
        ? []
        : [{ name: "uses a plain space", tags: ["edge"], passed: false, message: `got U+00A0${text}` }],
    scores: result.scores ?? {},
    lists: result.lists ?? {},
  });
  const last = rounds.at(-1);
  return {
    recording: {
      job,
      startedAt: "2026-01-02T03:04:05.000Z",
      ms: 2000,
      sandboxed: true,
      rounds: rounds.map(({ recorded }) => recorded),
      final: last?.recorded.after ?? {},
      error: verdict === "error" ? { source: "endpoint", message: `The server answered 500.${text}` } : undefined,
      ...result.recording,
    },
    scoring: {
      verdict,
      firstVerdict: first,
      firstExtractedPasses:
        first === "undetermined" || first === "error" ? null : first === "pass" || first === "format",
      firstRounds: Math.min(1, rounds.length),
      reason: `It was ${verdict}.${text}`,
      outcome: outcomeOf(verdict),
      firstOutcome: outcomeOf(first),
      rounds: rounds.map(({ scored }) => scored),
      rescue: verdict === "format" ? { by: "reply", round: 1, files: last?.scored.extracted ?? {} } : undefined,
      outOfScope: [],
      scenario: job.scenario.blob,
      scoredAt: "2026-01-02T03:04:07.000Z",
      ...result.scoring,
    },
  };
}

function roundOf(
  job: Job,
  verdict: Verdict,
  { text = "", blame = "model", cause = "unicode", settings, round, scoredRound }: Result,
  blobs: Blobs,
): { recorded: Round; scored: ScoredRound } {
  const lost = ["format", "both", "undetermined"].includes(verdict);
  const search = lost ? OLD_LINE.replace("\u00a0", " ") : OLD_LINE;
  const line = `  const prefix = "R$ "; // ${verdict}${text}`;
  const meant = withText({}, { [PATH]: fileWith(line) }, blobs);
  const messages = [
    { role: "system", content: "Answer with edits." },
    { role: "user", content: `Use a plain space in ${job.scenario.name}.${text}` },
  ];
  const request = blobs.put(JSON.stringify({ model: "m", messages, ...settings }));
  const differing = {
    file: { text: OLD_LINE, characters: "U+00A0 NO-BREAK SPACE" },
    search: { text: search, characters: "U+0020 SPACE" },
  };
  return {
    recorded: {
      try: 1,
      step: 1,
      role: "coder",
      format: job.arm.tool === "raw" ? "raw" : job.arm.format === "whole" ? "whole" : "diff",
      finish: "stop",
      promptCut: false,
      exchanges: [
        { protocol: "openai", request, response: request, status: 200, contentType: "", ms: 1000, retries: 0 },
      ],
      reply: blobs.put(`${PATH}\n\`\`\`\n<<<<<<< SEARCH\n${search}\n=======\n${line}\n>>>>>>> REPLACE\n\`\`\`\n`),
      tokens: { input: 1000, output: 100 },
      ms: 1000,
      cost: 0.01,
      editable: [PATH],
      readOnly: [],
      documents: {},
      before: {},
      after: lost ? {} : meant,
      aider: {
        output: blobs.put(lost ? "It failed." : ""),
        reportedFailure: lost,
        reportedApplied: !lost,
        mentioned: [],
        crashed: false,
      },
      ...round,
    },
    scored: {
      effect: job.arm.tool === "raw" ? null : lost ? "rejected" : "exact",
      causes: blame === null ? undefined : lost ? [cause] : [],
      blame: (lost && job.arm.tool !== "raw" && blame) || undefined,
      drift: [],
      damage: [],
      silent: false,
      blocks: [
        {
          kind: "search-replace",
          path: PATH,
          steps: [],
          landed: !lost,
          extracted: verdict !== "undetermined",
          match: lost ? "none" : "exact",
          causes: lost ? [cause] : [],
          evidence: lost ? [{ cause, note: CAUSES[cause], line: 2, column: 21, ...differing }] : [],
        },
      ],
      extracted: verdict === "undetermined" ? null : meant,
      extractedChecks: verdict === "format" ? { passed: 4, total: 4 } : undefined,
      ...scoredRound,
    },
  };
}
