import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { chooseSandbox } from "../src/exec/sandbox/sandbox.js";
import { TrialRunner } from "../src/runner/trial-runner.js";
import { memoryBlobs } from "../src/schema/blobs.js";
import { causesOf } from "../src/schema/scoring.js";
import { applyChanges } from "../src/schema/tree.js";
import { changedText } from "../src/score/recorded-rounds.js";
import { readScenario } from "../src/store/scenarios.js";
import { playCase, readCases } from "./reply-cases.js";

const USAGE = `Runs replies of known truth as whole trials, and counts the wrong and the undetermined verdicts.

  npx tsx scripts/measure-replies.ts CASES.jsonl [--list] [--observed OUT.jsonl]

--list names each case that is not right. --observed writes the cases again, with what Aider did in each round.`;

const options = { list: { type: "boolean" }, observed: { type: "string" } } as const;
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const [file] = positionals;
if (file === undefined) {
  console.error(USAGE);
  process.exit(2);
}

const blobs = memoryBlobs();
const logger = { note: console.error, warn: console.error };
const runner = new TrialRunner({ sandbox: await chooseSandbox("required"), blobs, logger });
const results: { standing: string; editFailed: boolean }[] = [];
const observedCases: string[] = [];
try {
  for (const one of readCases(file)) {
    const { recording, scoring } = await playCase(one, runner);
    const { verdict, reason } = scoring;
    const standing =
      verdict === "undetermined" || verdict === "error" ? verdict : one.truth.includes(verdict) ? "right" : "wrong";
    // An edit counts as failed if the truth, Aider or the verdict says so. A misreading cannot hide a case that way.
    const isSaidLost = ["format", "both", "undetermined"].includes(verdict);
    const mustHaveLost = !one.truth.some((truth) => ["pass", "logic", "no-edit", "truncated"].includes(truth));
    results.push({
      standing,
      editFailed: mustHaveLost || isSaidLost || recording.rounds.some(({ aider }) => aider?.reportedFailure),
    });
    if (values.list && standing !== "right") {
      console.log(
        `${one.id}: ${verdict} (${causesOf(scoring).join(", ")}), where the truth is ${one.truth.join(" or ")}. ${reason}`,
      );
    }
    const { files } = readScenario(blobs, recording.job.scenario.blob);
    const observed = recording.rounds.map(({ before, after, aider }) => ({
      changed: aider ? changedText(applyChanges(files, before), applyChanges(files, after), blobs) : {},
      mentioned: Boolean(aider?.mentioned.length),
    }));
    observedCases.push(`${JSON.stringify({ ...one, observed })}\n`);
  }
} finally {
  await runner.close();
}
if (values.observed) writeFileSync(values.observed, observedCases.join(""));
for (const [name, some] of Object.entries({
  "All trials": results,
  "An edit failed": results.filter(({ editFailed }) => editFailed),
})) {
  const counts = ["right", "wrong", "undetermined", "error"].map(
    (word) => `${some.filter(({ standing }) => standing === word).length} ${word}`,
  );
  console.log(`${name}: ${some.length}, of which ${counts.join(", ")}`);
}
