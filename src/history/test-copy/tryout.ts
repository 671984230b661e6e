import { plainText, shorten } from "../../base/plain-text.js";
import { type Execution, outputOf } from "../../exec/launch.js";
import type { Explanation } from "../explain/explain.js";
import { openRunner, type TestOrder } from "./runner.js";

/** What a test command says of the extracted code. */
export interface Tryout {
  command: string;
  outcome: "fixes" | "passes-anyway" | "breaks" | "still-fails" | "undetermined";
  /** With the extracted code, and without it; `null` where that run was not made, or did not get to a result. */
  passes: boolean | null;
  passesWithout: boolean | null;
  summary: string;
  /** Of the run with the extracted code. */
  output: string;
}

const LONGEST_OUTPUT = 20_000;
const SHOWN_LINES = 20;
/** The copy lacks something that the command needs. Where both runs say so, it is not the edit's doing. */
const UNFIT = [
  /No module named \S+|Cannot find (?:module|package) \S+|\S+: (?:command )?not found|Missing script: \S+/,
  /can't open file \S+|Could not find '\S+|file or directory not found: \S+|cannot open \S+|not a git repository/,
  /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|Connection refused|Network is unreachable|name resolution|dial tcp/,
  /Could not resolve|failed to download|out of memory|MemoryError|Cannot allocate memory|Read-only file system/,
].map(({ source }) => source);

/** Runs a command on copies of the repository, with the extracted code and without it. */
export async function tryOut({ extracted, alternatives }: Explanation, order: TestOrder): Promise<Tryout> {
  const { command } = order;
  if (!extracted) {
    const summary = "The command was not run: no code was extracted, so whether it was right cannot be told.";
    return { command, outcome: "undetermined", passes: null, passesWithout: null, summary, output: "" };
  }
  const run = await openRunner(order);
  const without = await run({});
  const isChange = Object.keys(extracted).length > 0;
  const first = isChange ? await run(extracted) : without;
  const judged = judge(first, without, isChange);
  for (const other of judged.passes === false && !judged.passesWithout ? alternatives : []) {
    if (!passed(await run(other))) continue;
    const summary =
      "The command fails with the edit at the first match of its SEARCH, and passes with it at another: " +
      "the code was right, and SEARCH was too short to say where it goes.";
    return { command, ...judged, outcome: "fixes", summary, output: shorten(outputOf(first), LONGEST_OUTPUT) };
  }
  return { command, ...judged, output: shorten(outputOf(first), LONGEST_OUTPUT) };
}

export function tryoutText({ summary, passes, output }: Tryout): string {
  const lines = passes || output === "" ? [] : output.split("\n");
  const shown = lines.length > SHOWN_LINES ? ["…", ...lines.slice(-SHOWN_LINES)] : lines;
  return plainText([summary, ...shown.map((line) => `  ${line}`.trimEnd())].join("\n"));
}

function judge(edited: Execution, without: Execution, isChange: boolean): Omit<Tryout, "command" | "output"> {
  const obstacle = obstacleTo(edited, without);
  const passes = obstacle ? null : passed(edited);
  const passesWithout = without.stopped ? null : passed(without);
  const result = (outcome: Tryout["outcome"], summary: string) => ({ outcome, passes, passesWithout, summary });
  if (obstacle) return result("undetermined", `Whether the code was right cannot be told: ${obstacle}`);
  if (passes && passesWithout) {
    return result(
      "passes-anyway",
      "The command passes with the extracted code, but already passes without it, so it does not show that the code was right.",
    );
  }
  if (passes) {
    const otherwise = without.stopped ? "does not finish" : "fails";
    return result(
      "fixes",
      `The command passes with the extracted code, and ${otherwise} without it: the code was right.`,
    );
  }
  if (passesWithout)
    return result("breaks", "The command fails with the extracted code, and passes without it: the code was wrong.");
  const again = isChange
    ? "with the extracted code, as it does without it"
    : "on these files, which the reply does not change";
  return result("still-fails", `The command fails ${again}: applying the edit would not have been enough.`);
}

function obstacleTo(edited: Execution, without: Execution): string | undefined {
  if (edited.stopped === "time") return "the command ran out of time. --timeout gives it more.";
  if (edited.stopped) return "the command printed more than it may.";
  if (passed(edited) || passed(without)) return undefined;
  const lacks = [...outputOf(edited).matchAll(new RegExp(UNFIT.join("|"), "g"))].map(([text]) => text);
  const shared = lacks.find((text) => outputOf(without).includes(text));
  const didNotRun = edited.exitCode === without.exitCode && [null, 126, 127, 134, 137].includes(edited.exitCode);
  if (!shared && !didNotRun) return undefined;
  return `with the edit and without it, the command ${shared ? `says "${shared}"` : "does not start, or is killed"}. It runs on a copy, without your variables or .env and, in the sandbox, without a network.`;
}

function passed({ exitCode, stopped }: Execution): boolean {
  return exitCode === 0 && !stopped;
}
