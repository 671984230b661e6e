import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { shownPath } from "../../scenario/user-text.js";
import type { Written } from "../draft.js";
import { commitOf } from "../span.js";
import { type Commit, commitsOf } from "./commits.js";
import { Journal } from "./journal.js";
import { type Attempt, type CommitTools, tryCommit } from "./try-commit.js";

export interface HistoryOrder extends CommitTools {
  count: number;
  /** The suite's folder. */
  out: string;
  /** Goes in front of the commit's id in each scenario's name. */
  prefix: string;
}

/** What became of one commit. `tested` is false where that was known without running anything. */
export type HistoryStep = Attempt & { commit: Commit; tested: boolean };

const MOST_AT_ONCE = Math.min(availableParallelism(), 4);
/** After so many commits in a row that cannot be installed or tested, older ones will fare no better. */
const MOST_UNRUNNABLE = { atFirst: 3, later: 10 };

/**
 * Walks back from HEAD until the suite has `count` scenarios. Those that it has already count, so the same call goes
 * on where an earlier one stopped. A few commits are tried at once, never more than are still wanted, and they are
 * reported in order: the suite does not depend on the number of cores.
 */
export async function* walkHistory(order: HistoryOrder): AsyncGenerator<HistoryStep> {
  const { test, setup, cwd, report, timeout, memory, visible } = order.options;
  const journal = new Journal(order.out, [test, setup, cwd, report, timeout, memory, visible, order.specModel?.name]);
  const commits = commitsOf(order.project, await commitOf(order.project.root, "HEAD"));
  const underWay: Array<Promise<HistoryStep>> = [];
  let written = 0;
  let unrunnable = 0;
  while (written < order.count && unrunnable < MOST_UNRUNNABLE[written === 0 ? "atFirst" : "later"]) {
    while (underWay.length < Math.min(MOST_AT_ONCE, order.count - written)) {
      const { value: commit, done } = await commits.next();
      if (done) break;
      const reason = commit.unfit ?? journal.reasonFor(commit.id);
      if (reason) yield { commit, reason, tested: false };
      else underWay.push(start(commit, order));
    }
    const step = await underWay.shift();
    if (!step) return;
    if ("written" in step) written += 1;
    else journal.add(step.commit.id, step.reason);
    // Until one commit works, the fault may be this machine's, and nothing is held against the others.
    if (written > 0) journal.save();
    unrunnable = "reason" in step && ["setup-fails", "no-results"].includes(step.reason) ? unrunnable + 1 : 0;
    yield step;
  }
  for (const pending of underWay) yield await pending;
}

function start(commit: Commit, order: HistoryOrder): Promise<HistoryStep> {
  const name = order.prefix + commit.id.slice(0, 7);
  const folder = join(order.out, name);
  if (existsSync(join(folder, "scenario.yaml"))) {
    const written: Written = { suite: basename(order.out), name, path: shownPath(folder), valid: true, problems: [] };
    return Promise.resolve({ commit, written, tested: false });
  }
  const step = tryCommit(commit.id, folder, order).then((attempt) => ({ ...attempt, commit, tested: true }));
  // A failure is thrown in its turn, and must not end the process before that.
  step.catch(() => {});
  return step;
}
