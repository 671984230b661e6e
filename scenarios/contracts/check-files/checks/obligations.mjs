import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

export const CONTRACT = process.argv[2] ?? "contract.vdmsl";

// Every SMT-LIB function is total, and a claim that something exists has no hypotheses and conclusion to state.
const LEFT_OUT = /^.*: (total function|state init|\w+ satisfiability) obligation /;

/** The contract's proof obligations, as `{ number, text }` in VDMJ's numbering. Fails unless VDMJ accepts it. */
export function listObligations() {
  if (!existsSync(CONTRACT)) fail(`${CONTRACT} has not been written.`);
  const { JAVA, JAVA_FLAGS, VDMJ_JAR } = process.env;
  const args = [...JAVA_FLAGS.split(" "), "-jar", VDMJ_JAR, "-vdmsl", "-w", "-p", CONTRACT];
  const run = spawnSync(JAVA, args, { encoding: "utf8", maxBuffer: 2 ** 26 });
  if (run.error) throw run.error;
  if (!/^(Parsed |Bye$)/m.test(run.stdout)) fail(`VDMJ did not run:\n${run.stdout}${run.stderr}`);
  // The summaries hold timings, which would make the next request differ from run to run.
  const output = `${run.stdout}${run.stderr}`.replace(/^((Parsed|Type checked|Analysed) \d+ .*|Bye)$/gm, "").trim();
  if (run.status !== 0) fail(`VDMJ rejects ${CONTRACT}:\n${output}`);

  const obligations = output
    .split(/^(?=Proof Obligation \d+:)/m)
    .map((part) => part.match(/^Proof Obligation (\d+):.*\n([\s\S]*)/))
    .filter((match) => match && !LEFT_OUT.test(match[2]))
    .map(([, number, text]) => ({ number, text: `Obligation ${number}. ${text.trim()}` }));
  if (obligations.length === 0) {
    fail(`${CONTRACT} gives nothing to prove. It needs invariants, and operations that must keep them.`);
  }
  return obligations;
}

export function fail(message) {
  process.stdout.write(`${message}\n`);
  process.exit(1);
}
