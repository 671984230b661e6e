import { plainText } from "../../base/plain-text.js";
import { testReadings } from "../../score/readings.js";
import { harnessNote, outputTail } from "../test-copy/output-text.js";
import type { Tester, TestRun } from "../test-copy/tester.js";
import type { Explanation } from "./explain.js";

/** What a test command says of the extracted code. */
export interface TestResult {
  command: string;
  outcome: keyof typeof SUMMARIES | "undetermined";
  /** With the extracted code, and without it; `null` where that run was not made, or did not get to a result. */
  passes: boolean | null;
  passesWithout: boolean | null;
  summary: string;
  /** Of the run with the extracted code. */
  output: string;
  /** The reply's changes to these files were left out: they hold the tests, or say how they run. */
  harness: string[];
}

const SUMMARIES = {
  fixes: "The command passes with the extracted code, and not without it: the code was right.",
  "passes-anyway":
    "The command passes with the extracted code, but already passes without it, so it does not show that the code was right.",
  breaks: "The command fails with the extracted code, and passes without it: the code was wrong.",
  "still-fails":
    "The command fails with the extracted code, as it does without it: applying the edit would not have been enough.",
} as const;

/** Runs a command with each reading and with none. The readings are judged by the same rule as a trial's. */
export async function testExtracted(
  { readings, settledByTests }: Explanation,
  command: string,
  openTester: () => Promise<Tester>,
): Promise<TestResult> {
  const unknown = { command, outcome: "undetermined", passes: null, passesWithout: null, output: "" } as const;
  if (readings.length === 0) {
    const summary = "The command was not run: no code was extracted, so whether it was right cannot be told.";
    return { ...unknown, summary, harness: [] };
  }
  const tester = await openTester();
  const runs: TestRun[] = [];
  const { result, passing } = await testReadings(readings, async (files) => {
    const run = await tester.test(files);
    runs.push(run);
    return run.passes === true;
  });
  const passesWithout = (await tester.test({})).passes;
  const { output = "", harness = [] } = runs[0] ?? {};
  const known = { ...unknown, passesWithout, output, harness };

  const obstacle = runs.find((run) => run.obstacle)?.obstacle;
  if (obstacle) return { ...known, summary: `Whether the code was right cannot be told: ${obstacle}` };
  if (result === "disagree") {
    const number = passing ? readings.indexOf(passing) + 1 : 0;
    const found = `The command passes with reading ${number} of ${readings.length}, and fails with another`;
    if (!settledByTests || passesWithout)
      return { ...known, summary: `${found}. The reply does not say which it meant.` };
    const summary = `${found}: the code was right, and the reply does not say clearly where it goes.`;
    return { ...known, outcome: "fixes", passes: true, summary };
  }
  const passes = result === "pass";
  const outcome = outcomeOf(passes, passesWithout === true);
  return { ...known, outcome, passes, summary: SUMMARIES[outcome] };
}

export function testResultText({ summary, passes, output, harness }: TestResult): string {
  const lines = [summary, ...(passes ? [] : outputTail(output))];
  if (harness.length > 0) lines.push(harnessNote(harness));
  return plainText(lines.join("\n"));
}

function outcomeOf(passes: boolean, passesWithout: boolean): keyof typeof SUMMARIES {
  if (passes) return passesWithout ? "passes-anyway" : "fixes";
  return passesWithout ? "breaks" : "still-fails";
}
