import type { TestRun } from "../../../exec/runners/run-tests.js";
import type { Sandbox } from "../../../exec/sandbox/sandbox.js";
import type { Check } from "../../../schema/outcome.js";
import type { Ruling } from "../scorer.js";

const DENIED = /EACCES|EPERM|permission denied|operation not permitted/i;
/** What bubblewrap gives a command of its own, and the other sandboxes can only close. */
const CLOSED = /(?<![\w/])\/(tmp|dev\/(shm|pts|ptmx))\b|\b(SemLock|listen|bind)\b/;

/** Right code may use what this sandbox closes although the reference does not, and would pass on another machine. */
export function closedBySandbox(
  checks: Check[],
  run: TestRun,
  reference: TestRun,
  sandbox: Sandbox,
): Ruling | undefined {
  const failed = checks.filter((check) => !check.passed);
  if (failed.length === 0 || !sandbox.confines || sandbox.remapsPaths || DENIED.test(reference.output))
    return undefined;
  const text = [...failed.map(({ message }) => message), run.output].join("\n");
  const closed = DENIED.test(text) ? CLOSED.exec(text)?.[0] : undefined;
  if (!closed) return undefined;
  const reason = `The sandbox (${sandbox.name}) denied the code the use of ${closed}, so it cannot be told right or wrong.`;
  return { verdict: "undetermined", reason };
}
