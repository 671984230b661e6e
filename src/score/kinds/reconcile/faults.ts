import type { Check } from "../../../schema/outcome.js";
import { applyChanges, type Tree } from "../../../schema/tree.js";
import { checksAgainst, failedNames, runHiddenTests, withHiddenTests } from "../code/hidden-tests.js";
import { referenceOf } from "../code/reference.js";
import { oncePerScenario } from "../once-per-scenario.js";
import type { ScoringTools } from "../scorer.js";

interface PlantedFaults {
  /** Each with the checks that show it: those that fail in the starting code, and with this fault alone. */
  faults: { name: string; checks: string[] }[];
  /** The checks that the starting code passes. */
  working: string[];
  /** The checks that the starting code fails, and no single fault does. */
  unexplained: string[];
}

/** The starting code holds every fault, and `bugs/` holds each one alone. */
export const plantedFaults = oncePerScenario(async (tools): Promise<PlantedFaults> => {
  const { files, reference, bugs } = tools.scenario;
  const atStart = await checksOf(files, tools);
  const failing = failedNames(atStart);
  const faults = await Promise.all(
    Object.entries(bugs).map(async ([name, bug]) => {
      const alone = failedNames(await checksOf(applyChanges(files, reference, bug), tools));
      return { name, checks: alone.filter((check) => failing.includes(check)) };
    }),
  );
  return {
    faults,
    working: atStart.filter((check) => check.passed).map((check) => check.name),
    unexplained: failing.filter((name) => !faults.some(({ checks }) => checks.includes(name))),
  };
});

async function checksOf(code: Tree, tools: ScoringTools): Promise<Check[]> {
  const { files } = await withHiddenTests(code, tools);
  const reference = await referenceOf(tools);
  return checksAgainst(reference.run, await runHiddenTests(files, tools));
}
