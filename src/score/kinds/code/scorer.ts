import { LRUCache } from "lru-cache";
import { type Tree, treeId } from "../../../schema/tree.js";
import { oncePerScenario } from "../once-per-scenario.js";
import type { Ruling, Scorer, ScoringTools } from "../scorer.js";
import { checksAgainst, failedNames, runHiddenTests, withHiddenTests } from "./hidden-tests.js";
import { type Investigation, investigate } from "./investigate.js";
import { referenceOf } from "./reference.js";

const VALIDATION_RUNS = 3;

const UNDECIDED: Ruling = {
  verdict: "undetermined",
  reason: "Only flaky tests fail, so the code cannot be told right or wrong.",
};

/** Judges code by the hidden tests. A check that the reference's run has, and this run never reports, has failed. */
export const codeScorer = {
  async evaluate(answer, tools) {
    const reference = await referenceOf(tools);
    const { files, setAside } = await withHiddenTests(answer, tools);
    // The starting files are meant to fail, and are no model's work.
    const isStart = treeId(answer) === treeId(tools.scenario.files);
    const { run, flaky, undecided } = isStart
      ? certain(await runHiddenTests(files, tools))
      : await settle(files, tools);
    const checks = checksAgainst(reference.run, run);
    return {
      checks,
      scores: {},
      lists: {},
      output: run.output,
      setAside,
      flaky,
      ruling: undecided ? UNDECIDED : undefined,
    };
  },

  async validate(tools) {
    const reference = await referenceOf(tools);
    const [flaky] = (await reference.flakyAfter(VALIDATION_RUNS)).keys();
    return flaky ? [`the reference is flaky: "${flaky}" passed once, and once failed or had another name.`] : [];
  },
} satisfies Scorer;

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
