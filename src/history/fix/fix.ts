import { UserError } from "../../base/errors.js";
import type { TextFiles } from "../../edit/types.js";
import type { LostRequest } from "../request/lost-requests.js";
import type { CarriedChanges } from "../request/remaining-changes.js";
import type { Tester, TestRun } from "../test-copy/tester.js";
import { planFix } from "./plan.js";
import { writeUndoably } from "./undo.js";

export interface FixSettings {
  root: string;
  /** The reading that the user chose, counted from 1. */
  reading?: number;
  dryRun: boolean;
  /** With it, only a reading that passes is written. */
  openTester?(): Promise<Tester>;
}

/** Only with `applied` was anything written. */
export type FixStatus =
  "applied" | "dry-run" | "nothing-to-do" | "unreadable" | "conflict" | "several-readings" | "tests-fail";

export interface FixReading extends CarriedChanges {
  /** Counted from 1. */
  number: number;
  test?: TestRun;
}

export interface FixResult {
  status: FixStatus;
  /** The readings that were considered. */
  readings: FixReading[];
  chosen?: FixReading;
}

/** Applies to the working tree what a request meant and lost, if one reading of it is safe and chosen. */
export async function fixRequest(request: LostRequest, settings: FixSettings): Promise<FixResult> {
  const { root, dryRun, openTester } = settings;
  if (request.unreadable || request.readings.length === 0) return { status: "unreadable", readings: [] };
  const readings = considered(planFix(request, root), settings.reading);
  const possible = readings.filter(({ conflicts }) => conflicts.length === 0);
  if (possible.length === 0) return { status: "conflict", readings };
  // Read against the present files, a request that has been fixed since gets further readings, such as its reverse.
  const deciding = request.start.kind === "working-tree" ? readings.slice(0, 1) : readings;
  if (deciding.every(({ changes, conflicts }) => changes.length + conflicts.length === 0)) {
    return { status: "nothing-to-do", readings: deciding };
  }
  // A reading that conflicts cannot be tested, and may still be the one that was meant.
  if (readings.length > 1 && (!openTester || possible.length < readings.length)) {
    return { status: "several-readings", readings };
  }

  if (openTester) await testEach(readings, await openTester());
  const left = readings.filter(({ test }) => test?.passes !== false);
  const [chosen] = left;
  if (!chosen || left.every(({ test }) => test?.passes === null)) return { status: "tests-fail", readings };
  if (left.length > 1) return { status: "several-readings", readings };
  if (chosen.changes.length === 0) return { status: "nothing-to-do", readings, chosen };
  if (!dryRun) writeUndoably(root, chosen.changes);
  return { status: dryRun ? "dry-run" : "applied", readings, chosen };
}

function considered(plans: readonly CarriedChanges[], wanted: number | undefined): FixReading[] {
  const readings = plans.map((plan, at) => ({ ...plan, number: at + 1 }));
  if (wanted === undefined) return readings;
  if (wanted > readings.length)
    throw new UserError(`--reading ${wanted}: the number of readings is ${readings.length}.`);
  return readings.filter(({ number }) => number === wanted);
}

/** The code must pass the user's own tests. Where the reply changes tests too, the result must pass those as well. */
async function testEach(readings: readonly FixReading[], tester: Tester): Promise<void> {
  for (const reading of readings) {
    const changed: TextFiles = Object.fromEntries(reading.changes.map(({ path, after = "" }) => [path, after]));
    const withOwnTests = await tester.test(changed);
    reading.test = withOwnTests.passes ? await tester.testAsWritten(changed) : withOwnTests;
  }
}
