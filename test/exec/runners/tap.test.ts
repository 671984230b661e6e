import { describe, expect, it } from "vitest";
import { readTap as readReport } from "../../../src/exec/runners/reports/tap.js";
import { outcomes } from "./outcomes.js";

const readTap = (text: string) => readReport(text).tests;

/** Node 24 differs from Node 20 by a `type` on each test. */
const nodeTap = (type: string) => `TAP version 13
# Subtest: one \\# hash
ok 1 - one \\# hash
  ---
  duration_ms: 2.9${type && `\n  ${type}`}
  ...
# Subtest: cart
    # Subtest: adds
    not ok 1 - adds
      ---
      duration_ms: 2.0${type && `\n      ${type}`}
      error: |-
        Expected values to be strictly equal:
        ok 7 - text inside a message
      expected: 'R$ 1'
      actual: 'R$\u00a01'
      ...
    # Subtest: later
    ok 2 - later # SKIP
    # Subtest: inner
        # Subtest: deep
        ok 1 - deep
        1..1
    ok 3 - inner
    1..3
not ok 2 - cart
  ---
  type: 'suite'
  error: '1 subtest failed'
  ...
# Subtest: hooked
    # Subtest: fine
    ok 1 - fine
    1..1
not ok 3 - hooked
  ---
  error: 'the hook threw'
  ...
1..3
# pass 3
`;

describe.each([
  ["20", ""],
  ["24", "type: 'test'"],
])("the TAP of Node %s", (_version, type) => {
  const checks = readTap(nodeTap(type));

  it("gives the innermost tests, named after their suites", () => {
    expect(checks.map(({ name, passed, skipped }) => [name, passed, skipped])).toEqual([
      ["one # hash", true, false],
      ["cart > adds", false, false],
      ["cart > later", false, true],
      ["cart > inner > deep", true, false],
      ["hooked > fine", true, false],
      ["hooked", false, false],
    ]);
  });

  it("names an invisible difference, and a suite's own failure", () => {
    expect(checks[1]?.message).toMatch(/Character 3 should be U\+0020 SPACE, and is U\+00A0 NO-BREAK SPACE/);
    expect(checks[5]?.message).toBe("the hook threw");
  });
});

it("reads Vitest's TAP, whose suites come before their tests", () => {
  const checks = readTap(`TAP version 13
1..2
not ok 1 - cart.test.ts # time=9.10ms {
    1..2
    ok 1 - adds # time=1.00ms
    not ok 2 - totals # time=3.00ms {
        1..1
        not ok 1 - rounds # time=2.00ms
            ---
            error:
                name: "AssertionError"
                message: "expected 1 to be 2"
            actual: "{
  a: 1,
}"
            ...
    }
    ok 3 - follows a suite # time=1.00ms
}
not ok 2 - hook.test.ts # time=1.00ms {
    1..1
    ok 1 - fine # time=1.00ms
}
`);
  expect(outcomes(checks)).toEqual({
    "cart.test.ts > adds": true,
    "cart.test.ts > totals > rounds": false,
    "cart.test.ts > follows a suite": true,
    "hook.test.ts > fine": true,
    "hook.test.ts": false,
  });
  expect(checks[1]?.message).toBe("expected 1 to be 2");
});

it("reads tape's TAP, which has no dashes and whose details are not always YAML", () => {
  const checks = readTap(`TAP version 13
# sums
ok 1 should be equal
not ok 2 keeps the sign
  ---
    operator: equal
    expected: { a: [Function: a] }
    actual:   -1
    at: Test.<anonymous> (/trial/repo/test.js:5:5)
  ...

1..2
# ok
`);
  expect(outcomes(checks)).toEqual({ "should be equal": true, "keeps the sign": false });
  expect(checks[1]?.message).toContain("actual: -1");
});

it("reads hand-written TAP, with a BOM, CRLF, no numbers and no names", () => {
  const checks = readTap("\ufeffok\r\nnot ok 2\r\nok - third  \r\nokay then\r\nnot ok 4 - later # todo soon\r\n");
  expect(outcomes(checks)).toEqual({ "check 1": true, "check 2": false, third: true, later: false });
  expect(checks[3]?.skipped).toBe(true);
});

it("finds a test point behind text that was printed with no line end", () => {
  expect(outcomes(readTap("debug: 3ok 1 - first\ndebug: 4not ok 2 - second\n"))).toEqual({
    first: true,
    second: false,
  });
});

it("reads on after a plan, a bail-out or a stray line end, none of which may hide a failure", () => {
  const { tests, completeRuns } = readReport(
    "ok 1 - a\n1..1\nBail out!\nx\ry\u2028z\nTAP version 13\nnot ok 1 - b\n1..1\n",
  );
  expect([outcomes(tests), completeRuns]).toEqual([{ a: true, b: false }, 2]);
});

it("reads TAP that is indented throughout", () => {
  expect(outcomes(readTap("  ok 1 - a\n  not ok 2 - b\n"))).toEqual({ a: true, b: false });
});
