import type { OtherReading, TextFiles } from "../edit/types.js";
import { type JudgedRound, judgeAnalysis } from "./round.js";

export interface TestedReadings {
  result: "pass" | "fail" | "disagree" | "none";
  /** The first reading that passes. */
  passing?: TextFiles;
}

/** Runs the tests on every reading. Only where they all agree is there a result. */
export async function testReadings(
  readings: readonly TextFiles[],
  passes: (files: TextFiles) => Promise<boolean>,
): Promise<TestedReadings> {
  const passing: TextFiles[] = [];
  for (const files of readings) if (await passes(files)) passing.push(files);
  if (readings.length === 0) return { result: "none" };
  if (passing.length === 0) return { result: "fail" };
  return { result: passing.length === readings.length ? "pass" : "disagree", passing: passing[0] };
}

/** The rounds of a trial, with one reply taken in another of its readings. */
export interface AlternativeReading extends Omit<OtherReading, "analysis"> {
  rounds: JudgedRound[];
  /** That reply's round, counted from 1. */
  round: number;
}

export function alternativeReadings(rounds: readonly JudgedRound[]): AlternativeReading[] {
  return rounds.flatMap(({ context, analysis, after }, at) =>
    analysis.others.map(({ analysis: other, ...kind }) => ({
      ...kind,
      rounds: rounds.with(at, judgeAnalysis(context, other, after)),
      round: at + 1,
    })),
  );
}
