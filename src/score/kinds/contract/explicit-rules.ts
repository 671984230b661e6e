import { outputOf } from "../../../exec/executor.js";
import { applyChanges, type Tree } from "../../../schema/tree.js";
import type { ScoringTools } from "../scorer.js";
import { contractOptions } from "./options.js";

const FIRED_LOG = ".patchbench.fired";
const VDMJ_SECONDS = 60;
/** How VDMJ lists the function that it derives from an invariant, a precondition or a postcondition. */
const CLAUSE = /^(?:inv|pre|post)_\S+ = \(.* \+> bool\)$/gm;

/** The clauses of a contract that VDMJ accepts, plus the runtime checks that fire under the hidden tests. */
export async function countExplicitRules(files: Tree, tools: ScoringTools): Promise<number> {
  const [clauses, fired] = await Promise.all([countClauses(files, tools), countFiredChecks(files, tools)]);
  return clauses + fired;
}

async function countClauses(files: Tree, { scenario, executor }: ScoringTools): Promise<number> {
  const { contract } = contractOptions(scenario);
  const entry = contract && files[contract];
  if (!entry) return 0;
  const run = await executor.run(
    { ...scenario, test: { ...scenario.test, cwd: undefined } },
    {
      files: { "contract.vdmsl": entry },
      command: '"$JAVA" $JAVA_FLAGS -jar "$VDMJ_JAR" -vdmsl -w -cmd env contract.vdmsl',
      needs: ["vdmj"],
      timeout: VDMJ_SECONDS,
    },
  );
  // VDMJ prints one of these even when it rejects a file. Where it never ran, a count of 0 would blame the model.
  if (!run.stopped && !/^(Parsed |Bye$)/m.test(run.stdout)) throw new Error(`VDMJ did not run: ${outputOf(run)}`);
  return run.exitCode === 0 ? (run.stdout.match(CLAUSE)?.length ?? 0) : 0;
}

/** The hidden tests write a line to this log for each error that the answer throws on purpose, naming its place. */
async function countFiredChecks(files: Tree, { scenario, executor }: ScoringTools): Promise<number> {
  const { collected = "" } = await executor.run(scenario, {
    files: applyChanges(files, scenario.tests, { [FIRED_LOG]: null }),
    command: `export PATCHBENCH_FIRED=${FIRED_LOG}\n${scenario.test.command}`,
    collect: FIRED_LOG,
  });
  return new Set(collected.split("\n").filter(Boolean)).size;
}
