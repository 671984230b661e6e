import { parse } from "yaml";
import { describeFailure } from "./failure.js";
import type { Reported } from "./types.js";

interface Point extends Reported {
  indent: number;
  /** Its subtests follow it, as in Vitest's TAP. In Node's they come first. */
  opens: boolean;
}

// Code under test may print without a line end, which leaves its text in front of a numbered test point.
const POINT = /^(?:( *)(not )?ok(?: +\d+)?(?= |$)|.*?(not )?ok \d+(?= - ))(?: +-)? *(.*)$/;
const DIRECTIVE = /(?:^|\s)#\s*(skip|todo|time=).*$/i;

/** The innermost tests of a TAP stream, each named after the suites around it. */
export function readTap(text: string): Reported[] {
  const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
  const reported: Point[] = [];
  const suites: Array<{ indent: number; name: string; point?: Point; from: number }> = [];
  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] ?? "";
    const open = suites.at(-1);
    if (open?.point && line === `${" ".repeat(open.indent)}}`) {
      closeSuite(open.point, reported.slice(open.from), reported);
      suites.pop();
    }
    const header = /^( *)# Subtest: (.*)$/.exec(line);
    const point = header || line.length > 4096 ? undefined : readPoint(line, reported.length + 1);
    const indent = header?.[1]?.length ?? point?.indent;
    if (indent === undefined) continue;
    while ((suites.at(-1)?.indent ?? -1) >= indent) suites.pop();
    if (!point || point.opens) {
      suites.push({ indent, name: point?.name ?? unescaped(header?.[2] ?? ""), point, from: reported.length });
      continue;
    }
    const details = detailsAfter(lines, index);
    index += details.length;
    if (!point.passed) point.message = readDetails(details);
    const inside = reported
      .slice(reported.findLastIndex((other) => other.indent <= indent) + 1)
      .filter((other) => !other.opens);
    if (inside.length === 0)
      reported.push({ ...point, name: [...suites.map(({ name }) => name), point.name].join(" > ") });
    else closeSuite(point, inside, reported);
  }
  const checks = reported.filter((point) => !point.opens);
  // A suite can hang or exit after its last test, in code of its own. Where a test is running, that one is missing.
  if (suites.some((suite) => !suite.point) && !/^ *# Running: /.test(lines.findLast(Boolean) ?? "")) {
    const inside = reported.slice(suites[0]?.from).filter((point) => !point.opens && !point.skipped);
    failUnseen({ passed: false, skipped: false, message: "Its suite never ended." }, inside.slice(-1));
  }
  return checks.map(({ name, passed, skipped, message }) => ({ name, passed, skipped, message }));
}

/** The suite stays in the list, as the end of its tests. */
function closeSuite(suite: Point, inside: Point[], reported: Point[]): void {
  failUnseen(suite, inside);
  reported.push({ ...suite, opens: true });
}

/** A suite is no check, but where it fails by an assertion or hook of its own, that must not go unseen. */
function failUnseen(suite: Omit<Reported, "name">, inside: Point[]): void {
  if (suite.passed || suite.skipped || !inside.every((point) => point.passed || point.skipped)) return;
  for (const point of inside) Object.assign(point, { passed: false, message: suite.message ?? "Its suite failed." });
}

function readPoint(line: string, number: number): Point | undefined {
  const found = line.trimStart().startsWith("#") ? null : POINT.exec(line.trimEnd());
  if (!found) return undefined;
  const rest = found[4] ?? "";
  const opens = /#\s*time=\S+ \{$/.test(rest);
  const skipped = /^(skip|todo)$/i.test(DIRECTIVE.exec(rest)?.[1] ?? "");
  const name = unescaped(rest.replace(DIRECTIVE, "")) || `check ${number}`;
  return { indent: found[1]?.length ?? 0, opens, name, passed: !(found[2] ?? found[3]) && !skipped, skipped };
}

/** The YAML document that follows a test point. */
function detailsAfter(lines: string[], index: number): string[] {
  const first = lines[index + 1] ?? "";
  if (/^ +--- \{/.test(first)) return [first];
  const indent = /^( +)---\s*$/.exec(first)?.[1];
  const end = indent === undefined ? -1 : lines.indexOf(`${indent}...`, index);
  return end === -1 ? [] : lines.slice(index + 1, end + 1);
}

function readDetails(lines: string[]): string | undefined {
  if (lines.length === 0) return undefined;
  const text = lines.length === 1 ? (lines[0] ?? "").replace("---", "") : lines.slice(1, -1).join("\n");
  try {
    const { error, message, expected, actual } =
      lines.length === 1 ? JSON.parse(text) : parse(text, { logLevel: "error" });
    return describeFailure(String(error?.message ?? error ?? message ?? text), expected, actual);
  } catch {
    // Vitest does not indent the further lines of a value, which is no YAML.
    return describeFailure(/^ +message: "(.*)"$/m.exec(text)?.[1] ?? text);
  }
}

function unescaped(name: string): string {
  return name.replace(/\\([\\#])/g, "$1").trim();
}
