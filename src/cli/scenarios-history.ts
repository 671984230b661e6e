import type { Written } from "../author/draft.js";
import { type HistoryOrder, walkHistory } from "../author/history/from-history.js";
import { REASONS, type Reason } from "../author/history/reasons.js";
import { describeCommands, type TestCommands } from "../author/test-options.js";
import { count } from "../base/plain-text.js";
import { shownPath } from "../scenario/user-text.js";
import { note, print, printJson } from "./print.js";
import { noteHowToRun, printValidation } from "./scenario-output.js";

interface PassedOver {
  commit: string;
  reason: Reason;
  detail?: string;
}

/** Runs `--from-history`, with a line for each commit that is tested, and at the end why the others gave nothing. */
export async function showHistoryWalk(order: Omit<HistoryOrder, "onCommands">, format: string): Promise<Written[]> {
  const scenarios: Written[] = [];
  const passedOver: PassedOver[] = [];
  note("Walking back from HEAD. If you stop, the same command goes on from there.");
  for await (const step of walkHistory({ ...order, onCommands: commandPrinter() })) {
    const { id, subject } = step.commit;
    if ("written" in step) scenarios.push(step.written);
    const line = `[${scenarios.length}/${order.count}] ${id.slice(0, 7)} ${subject}`;
    if ("written" in step) {
      note(step.tested ? line : `${line} (already written)`);
      if (format !== "json") printValidation(step.written);
      continue;
    }
    const { reason, detail, tested } = step;
    // The first error of each kind is shown whole. The JSON has them all.
    const isFirst = !passedOver.some((earlier) => earlier.reason === reason && earlier.detail);
    if (tested && reason !== "no-tests") note(`${line}\n      passed over: ${REASONS[reason]}`);
    if (detail && isFirst) note(detail.replace(/^/gm, "        "));
    passedOver.push({ commit: id, reason, detail });
  }
  if (format === "json") printJson({ scenarios, passedOver });
  else print(summarise(scenarios.length, order.count, passedOver));
  if (scenarios.length > 0) noteHowToRun(shownPath(order.out));
  return scenarios;
}

/** The test command names each commit's own tests, so it is shown once for each setup. */
function commandPrinter(): (commands: TestCommands) => void {
  const shown = new Set<string>();
  return (commands) => {
    const key = `${commands.cwd} ${commands.setup}`;
    if (!shown.has(key)) note(describeCommands(commands));
    shown.add(key);
  };
}

function summarise(written: number, wanted: number, passedOver: PassedOver[]): string {
  const rows = Object.entries(REASONS)
    .map(([reason, words]) => ({ words, commits: passedOver.filter((each) => each.reason === reason).length }))
    .filter(({ commits }) => commits > 0)
    .sort((a, b) => b.commits - a.commits);
  const total = `${count(written, "scenario")}${written < wanted ? ` of the ${wanted} asked for` : ""}`;
  return [
    `${total}. Passed over ${count(passedOver.length, "commit")}${rows.length > 0 ? ":" : "."}`,
    ...rows.map(({ words, commits }) => `${String(commits).padStart(6)}  ${words}`),
  ].join("\n");
}
