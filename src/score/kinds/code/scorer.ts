import { LRUCache } from "lru-cache";
import { applyChanges, type Tree, treeId } from "../../../schema/tree.js";
import { oncePerScenario } from "../once-per-scenario.js";
import type { Evaluation, Ruling, Scorer, ScoringTools } from "../scorer.js";
import { closedBySandbox } from "./closed-by-sandbox.js";
import { checksAgainst, failedNames, runHiddenTests, withHiddenTests } from "./hidden-tests.js";
import { type Investigation, investigate } from "./investigate.js";
import { referenceOf } from "./reference.js";

const VALIDATION_RUNS = 3;

const UNDECIDED: Ruling = {
  verdict: "undetermined",
  reason: "The tests fail only at times, or with the reference too, so the code cannot be told right or wrong.",
};

/** Judges code by the hidden tests. A check that the reference's run has, and this run never reports, has failed. */
export const codeScorer = {
  async evaluate(answer, tools) {
    const { files, setAside, doubtful } = await withHiddenTests(answer, tools);
    // The starting files are meant to fail, and are no model's work.
    const isStart = treeId(answer) === treeId(tools.scenario.files);
    const own = await evaluateFiles(files, tools, isStart);
    const paths = Object.keys(doubtful);
    if (paths.length === 0 || isStart) return { ...own, setAside };

    const other = await evaluateFiles(applyChanges(files, doubtful), tools, false);
    const [failing, alsoFailing] = [own, other].filter(({ checks }) => failedNames(checks).length > 0);
    if (!failing || alsoFailing) return { ...own, ruling: own.ruling ?? other.ruling, setAside };
    const [passes, fails] = failing === own ? ["scenario's", "reply's"] : ["reply's", "scenario's"];
    const reason =
      `The tests pass with the ${passes} ${paths.join(", ")} and fail with the ${fails}, ` +
      "which serves the tests, so the code cannot be told right or wrong.";
    return { ...failing, ruling: { verdict: "undetermined", reason }, setAside };
  },

  async validate(tools) {
    const reference = await referenceOf(tools);
    const [flaky] = (await reference.flakyAfter(VALIDATION_RUNS)).keys();
    return flaky ? [`the reference is flaky: "${flaky}" passed once, and once failed or had another name.`] : [];
  },
} satisfies Scorer;

async function evaluateFiles(files: Tree, tools: ScoringTools, isStart: boolean): Promise<Evaluation> {
  const reference = await referenceOf(tools);
  const { run, flaky, undecided } = isStart ? certain(await runHiddenTests(files, tools)) : await settle(files, tools);
  const checks = checksAgainst(reference.run, run);
  const ruling = undecided ? UNDECIDED : closedBySandbox(checks, run, reference.run, tools.executor.sandbox);
  return { checks, scores: {}, lists: {}, output: run.output, flaky, ruling };
}

const investigationsOf = oncePerScenario(() => new LRUCache<string, Investigation>({ max: 20 }));

/** Many trials give the same wrong code, so what was found out is kept, unless a run was stopped at a limit. */
async function settle(files: Tree, tools: ScoringTools): Promise<Investigation> {
  const known = investigationsOf(tools);
  const id = treeId(files);
  const earlier = known.get(id);
  if (earlier) return earlier;

  const reference = await referenceOf(tools);
  const run = await runHiddenTests(files, tools);
  if (failedNames(checksAgainst(reference.run, run)).length === 0) return certain(run);
  const found = await investigate(run, () => runHiddenTests(files, tools, true), reference);
  if (!run.stopped && !found.undecided) known.set(id, found);
  return found;
}

function certain(run: Investigation["run"]): Investigation {
  return { run, flaky: [], undecided: false };
}
