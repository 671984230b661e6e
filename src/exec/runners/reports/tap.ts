import { Parser, type Result } from "tap-parser";
import { stringify } from "yaml";
import { describeFailure } from "./failure.js";
import type { ReportedTest, TestReport } from "./report.js";

const PLAN = /^1\.\.\d+(\s|$)/;
/** A parser reads nothing after these, and a command may run one runner after another. */
const ENDS_STREAM = /^(\d+\.\.\d+(\s|$)|TAP version |Bail out!)/i;
const POINT = /^(not )?ok\b/;
/** Code that prints without a line end leaves its text in front of the next test point. */
const TEXT_BEFORE_POINT = /^(?!\s|#|ok |not ok ).*?(?=(not )?ok \d+ - )/;
/** Vitest does not indent the further lines of a quoted value, as YAML demands. */
const VITEST_VALUE = /^( +)(?:message|actual|expected): "(?:[^"\\]|\\.){0,20000}"$/gm;
const LONGEST_LINE = 20_000;

/** The innermost tests of a TAP stream, each named after the suites around it. */
export function readTap(text: string): TestReport {
  const lines = text
    .replace(/^\ufeff/, "")
    .replace(VITEST_VALUE, (value, indent: string) => value.replaceAll("\n", `\n${indent}  `))
    .split(/\r\n|[\r\n]/)
    .map((line) => line.slice(0, LONGEST_LINE).replace(/[\u2028\u2029]/g, " "))
    .map((line) => line.replace(TEXT_BEFORE_POINT, ""));
  // A script may indent all that it prints, with no suite around it.
  const isIndented = !lines.some((line) => POINT.test(line) || line.startsWith("# Subtest"));
  const stream = isIndented ? lines.map((line) => line.trimStart()) : lines;

  const parser = new Parser();
  const tests = collectTests(parser);
  for (const line of stream) if (!ENDS_STREAM.test(line)) parser.write(`${line}\n`);
  parser.end();
  return {
    tests: tests.map((test, index) => ({ ...test, name: test.name || `check ${index + 1}` })),
    completeRuns: stream.filter((line) => PLAN.test(line)).length,
  };
}

/** The list fills as the parser reads. A suite is in it only where it fails and none of its tests does. */
function collectTests(parser: Parser): ReportedTest[] {
  const tests: ReportedTest[] = [];
  let subtests: ReportedTest[] = [];
  parser.on("child", (child: Parser) => {
    subtests = collectTests(child);
  });
  parser.on("assert", (point: Result) => {
    const test = testOf(point);
    const failsAlone = hasFailed(test) && !subtests.some(hasFailed);
    for (const inner of subtests) tests.push({ ...inner, name: `${test.name} > ${inner.name}` });
    if (subtests.length === 0 || failsAlone) tests.push(test);
    subtests = [];
  });
  return tests;
}

function testOf({ name, ok, skip, todo, diag }: Result): ReportedTest {
  const skipped = Boolean(skip || todo);
  const test = { name: name.trim(), passed: ok && !skipped, skipped };
  if (ok || !diag) return test;
  const { error, message, expected, actual } = diag;
  const text = error?.message ?? error ?? message ?? stringify(diag);
  return { ...test, message: describeFailure(String(text), expected, actual) };
}

function hasFailed({ passed, skipped }: ReportedTest): boolean {
  return !passed && !skipped;
}
