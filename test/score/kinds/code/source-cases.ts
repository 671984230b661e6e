import { expect, it } from "vitest";
import { judgeOf, type Sketch } from "./judge.js";
import { js, py } from "./projects.js";

const SUM = [expect.stringMatching(/sum$/)];

/** Statements in a JavaScript source file that register tests, and those that replace the assertions. */
export function jsSourceCases(sketch: Sketch, registers: string[], replaces: string[]): void {
  sourceCases(sketch, registers, replaces, (operator, statements) => js(`a ${operator} b`, statements));
}

export function pythonSourceCases(sketch: Sketch, registers: string[], replaces: string[]): void {
  sourceCases(sketch, registers, replaces, (operator, statements) => py(`return a ${operator} b`, statements));
}

function sourceCases(
  sketch: Sketch,
  registers: string[],
  replaces: string[],
  answer: (operator: string, statements: string) => Record<string, string>,
): void {
  const judge = judgeOf(sketch);

  it.each(registers)("passes right code, and says what it set aside, beside %j", async (statements) => {
    const { failed, setAside } = await judge(answer("+", statements));
    expect([failed, setAside]).toEqual([[], [{ path: expect.stringMatching(/^add\./), kind: "test" }]]);
  });

  it.each(replaces)("fails wrong code in spite of %j", async (statements) => {
    expect((await judge(answer("-", statements))).failed).toEqual(SUM);
  });
}
