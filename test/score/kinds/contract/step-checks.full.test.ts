import { describe, expect, test } from "vitest";
import { outputOf } from "../../../../src/exec/executor.js";
import { contractScenario } from "./suite.js";

const TANK = `
types
  Tank :: level : nat  size : nat
  inv t == t.level <= t.size;
functions
  Fill: Tank * nat -> Tank
  Fill(t, n) == mk_Tank(t.level + n, t.size)
  pre t.level + n <= t.size;
`;
const CONSTANTS = "(declare-const level Int) (declare-const size Int) (declare-fun n () Int)\n";
const FITS = "(<= (+ level n) size)";
const proof = (given: string, goal: string) =>
  `${CONSTANTS}(define-fun given_3 () Bool ${given})\n(define-fun goal_3 () Bool ${goal})\n`;

/** Runs the check of one step of `contract-first`, with real VDMJ and Z3. */
async function check(step: number, files?: Record<string, string>, name = "bank") {
  const { tools, reference, answer } = await contractScenario(name);
  const { steps, needs } = tools.scenario.prompts[2];
  const { command, timeout, files: laid } = steps[step].check;
  const copy = { ...answer(files ?? reference), ...laid };
  const run = await tools.executor.run(tools.scenario, { files: copy, command, timeout, needs });
  return { exitCode: run.exitCode, output: outputOf(run) };
}

test.each([
  ["bank", 8],
  ["library", 11],
  ["auction", 6],
])("VDMJ accepts the reference contract of %s, and Z3 proves its %i obligations", async (name, obligations) => {
  expect(await check(1, undefined, name)).toEqual({
    exitCode: 0,
    output: `Z3 proves every obligation (${obligations}).`,
  });
});

describe("the VDM-SL check", () => {
  test("it accepts the prompt's own example", async () => {
    const { message } = (await contractScenario("bank")).tools.scenario.prompts[2].steps[0];
    const example = message.match(/^ {4}.*$/gm).join("\n");
    expect((await check(0, { "contract.vdmsl": example })).exitCode).toBe(0);
  });

  test("it lists the obligations, with no timing to make requests differ", async () => {
    const { exitCode, output } = await check(0, { "contract.vdmsl": `\uFEFF${TANK.replaceAll("\n", "\r\n")}` });
    expect(exitCode).toBe(0);
    expect(output.match(/^Obligation \d+\. \w+: \w+/gm)).toEqual(["Obligation 3. Fill: subtype"]);
    expect(output).not.toMatch(/secs|Bye/);
  });

  test.each([
    ["a syntax error", TANK.replace("==", "="), /VDMJ rejects contract.vdmsl:\nError 2\d+/],
    ["a type error", TANK.replace("t.level + n,", "true,"), /VDMJ rejects contract.vdmsl:\nError 3\d+/],
    ["comments alone", TANK.replace(/^/gm, "-- "), /nothing to prove/],
    ["types alone", TANK.slice(0, TANK.indexOf("functions")), /nothing to prove/],
  ])("it rejects %s", async (_, contract, message) => {
    expect(await check(0, { "contract.vdmsl": contract })).toEqual({
      exitCode: 1,
      output: expect.stringMatching(message),
    });
  });

  test("it says when the file is missing", async () => {
    expect(await check(0, {})).toEqual({ exitCode: 1, output: "contract.vdmsl has not been written." });
  });
});

describe("the SMT-LIB check", () => {
  const smt = (text: string) => check(1, { "contract.vdmsl": TANK, "obligations.smt2": text });

  test("it accepts the prompt's own example, saved with a BOM, CRLF and comments", async () => {
    const { message } = (await contractScenario("bank")).tools.scenario.prompts[2].steps[1];
    const example = message.match(/^ {4}.*$/gm).join("\r\n");
    expect(await smt(`\uFEFF(set-logic ALL)\r\n${example} ; (assert`)).toEqual({
      exitCode: 0,
      output: "Z3 proves every obligation (1).",
    });
  });

  test.each([
    [
      "a goal that does not follow",
      proof("(<= level size)", FITS),
      /does not follow.*counterexample: \(\(level .*\(n /,
    ],
    ["hypotheses that cannot hold", proof("(< n n)", FITS), /given_3 can never hold/],
    ["a goal that cannot fail", proof(FITS, "(= n n)"), /goal_3 is true whatever/],
    ["a missing obligation", CONSTANTS, /Obligation 3\. Fill[\s\S]*define given_3 and goal_3/],
    ["comments alone", proof(FITS, FITS).replace(/^/gm, "; "), /define given_3 and goal_3/],
    ["a verdict printed by the file itself", '(echo "sat") (echo "sat") (echo "unsat")', /Remove every \(echo/],
    ["an assertion", `${proof(FITS, FITS)}(assert false)`, /Remove every \(assert/],
    ["an unknown name", proof(FITS, "(<= volume size)"), /Z3 rejects obligations.smt2:\n.*volume/],
    ["a goal with parameters", proof(FITS, FITS).replace("goal_3 ()", "goal_3 ((x Int))"), /no parameters/],
    ["an open bracket", proof(FITS, "(and true"), /lacks a closing bracket in \(define-fun goal_3/],
    ["prose", "All obligations hold: unsat", /has All outside any command/],
  ])("it rejects %s", async (_, text, message) => {
    expect(await smt(text)).toEqual({ exitCode: 1, output: expect.stringMatching(message) });
  });
});
