import { expect, it } from "vitest";
import type { Sandbox } from "../../../../src/exec/sandbox/sandbox.js";
import { judgeOf } from "./judge.js";
import type { Project } from "./projects.js";

/** What must hold for every test runner, with nothing in the scenario but the plain command. */
export function runnerCases({ sketch, right, wrong, exits, badTest, names }: Project, sandbox?: Sandbox): void {
  const judge = judgeOf(sketch, sandbox);

  it("passes right code test by test, whatever tests the reply adds", async () => {
    const result = await judge({ ...right, ...badTest });
    expect([result.names.toSorted(), result.failed]).toEqual([names.toSorted(), []]);
    expect(result.setAside).toEqual(Object.keys(badTest).map((path) => ({ path, kind: "test" })));
  });

  it("names the test that wrong code fails, and says why", async () => {
    const { failed, checks, flaky } = await judge(wrong);
    expect([failed, flaky]).toEqual([[names[1]], []]);
    expect(checks.find((check) => !check.passed)?.message).toContain("3");
  });

  it("gives nothing for code that prints success and exits with 0", async () => {
    expect((await judge(exits)).failed.toSorted()).toEqual(names.toSorted());
  });
}
