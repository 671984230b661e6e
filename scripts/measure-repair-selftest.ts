import { parseArgs } from "node:util";
import { note, warn } from "../src/cli/print.js";
import { chooseSandbox } from "../src/exec/sandbox/sandbox.js";
import { TrialRunner } from "../src/runner/trial-runner.js";
import { findScenarios } from "../src/scenario/find.js";
import { loadScenario } from "../src/scenario/load.js";
import { blobText, memoryBlobs } from "../src/schema/blobs.js";
import { withRepair } from "../src/schema/job.js";
import type { Round } from "../src/schema/recording.js";
import type { Scenario } from "../src/schema/scenario.js";
import type { Trial } from "../src/schema/scoring.js";
import { applyChanges } from "../src/schema/tree.js";
import { readRound } from "../src/score/read-round.js";
import { landed, withChanges } from "../src/selftest/meaning.js";
import { scripts } from "../src/selftest/plan.js";
import { replyTo, type Script } from "../src/selftest/script.js";
import { openRun } from "../src/store/open.js";
import { repairLinesIn } from "../src/tools/aider/repair/line.js";
import { textSource } from "../src/trial/text-source.js";

const USAGE = `Plays the trials of a kept selftest again with the repair, on the same scripted model.

  patchbench selftest --trials 2000 --out DIR
  npx tsx scripts/measure-repair-selftest.ts DIR [--first NUMBER] [--last NUMBER]

It prints a line of JSON for each trial that lost an edit, and then the counts.`;

const options = { first: { type: "string", default: "1" }, last: { type: "string", default: "Infinity" } } as const;
const { values, positionals } = parseArgs({ allowPositionals: true, options });
if (positionals.length !== 1) {
  console.error(USAGE);
  process.exit(2);
}

const run = openRun(positionals[0]);
const blobs = memoryBlobs(run.blobs);
const inRange = ({ recording: { job } }: Trial): boolean =>
  job.sample >= Number(values.first) && job.sample <= Number(values.last);
const trials = new Map(run.trials.filter(inRange).map((trial) => [trial.recording.job.sample, trial]));
const seed = run.trials[0]?.recording.job.seed ?? 1;
const scenarios: Scenario[] = [];
for (const location of findScenarios([])) scenarios.push(await loadScenario(location, blobs));

const runner = new TrialRunner({ sandbox: await chooseSandbox("auto"), blobs, logger: { note, warn } });
const counts = new Map<string, number>();
const add = (what: string, amount = 1) => counts.set(what, (counts.get(what) ?? 0) + amount);
try {
  const last = Math.max(...trials.keys());
  for (const script of scripts(scenarios, seed, blobs)) {
    const trial = trials.get(script.number);
    if (trial) await compare(script, trial);
    if (script.number >= last) break;
  }
} finally {
  await runner.close();
}
for (const [what, number] of [...counts].sort()) console.log(`${String(number).padStart(5)}  ${what}`);

async function compare(script: Script, plain: Trial): Promise<void> {
  const { job, rounds } = plain.recording;
  const arm = withRepair(job.arm);
  add("trials");
  if (!arm) return;
  const lostAnEdit = plain.scoring.rounds.some(({ effect }) => effect !== "none" && effect !== "exact");
  const repaired = lostAnEdit ? await playAgain(script, plain) : plain;
  const before = plain.scoring.verdict;
  const after = repaired.scoring.verdict;
  const kind = before === "format" ? `format, ${await readingsOf(plain)}` : before;
  add("trials through Aider");
  add("requests without the repair", rounds.length);
  add("requests with the repair", repaired.recording.rounds.length);
  add(`${kind} -> ${after === "pass" ? "pass" : "fail"}`);
  if (!lostAnEdit) return;
  const lines = repaired.recording.rounds.flatMap(repairLinesOf);
  const asMeant = firstRepairIsAsMeant(script, repaired);
  if (asMeant !== undefined) add(`first edits repaired ${asMeant ? "as meant" : "OTHERWISE than meant"}`);
  const faults = script.injections.map(({ fault, wording }) => `${fault.name}/${wording}`);
  const { followUp, bug } = script;
  console.log(JSON.stringify({ id: job.id, kind, after, faults, followUp, bug, asMeant, lines }));
}

function repairLinesOf({ aider }: Round): string[] {
  return aider ? repairLinesIn(blobText(blobs, aider.output)) : [];
}

/** By what the script meant, which the reader never sees. `undefined` if the first edit was not repaired. */
function firstRepairIsAsMeant({ asksFor, first, scenario }: Script, { recording }: Trial): boolean | undefined {
  const round = recording.rounds[asksFor ? 1 : 0];
  if (!round || repairLinesOf(round).length === 0) return undefined;
  const meant = withChanges(scenario.files, first.changes, blobs);
  return landed(
    applyChanges(scenario.files, round.after),
    meant,
    (lines) => lines.map((line) => line.trimEnd()),
    blobs,
  );
}

async function playAgain(script: Script, { recording: { job, rounds } }: Trial): Promise<Trial> {
  const source = textSource((request) => replyTo(request, script, blobs));
  const recording = await runner.record({ ...job, arm: withRepair(job.arm) ?? job.arm }, source);
  if (!recording.error && recording.rounds[0]?.reply !== rounds[0]?.reply)
    throw new Error(`${job.id} was made with other scenarios or faults than these.`);
  return { recording, scoring: await runner.score(recording) };
}

/** Of the reply whose code passes. Where only several replies pass together, of all of them. */
async function readingsOf({ recording: { job, rounds }, scoring: { rescue } }: Trial): Promise<string> {
  const { scenario } = runner.tools(job.scenario.blob);
  for (const [index, round] of rounds.entries()) {
    if (rescue?.round !== undefined && rescue.round !== index + 1) continue;
    const { analysis } = await readRound(round, scenario, blobs, rounds.slice(0, index));
    if (analysis.readings.length !== 1) return "not one reading";
  }
  return "one reading";
}
