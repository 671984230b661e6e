import type { Tree } from "../schema/tree.js";
import { judgeRounds as judgeRecordedRounds, type RecordedRound } from "./recorded-rounds.js";

/** @deprecated Use recorded-rounds.ts. */
export async function judgeRounds(
  ...given: Parameters<typeof judgeRecordedRounds>
): Promise<(Omit<RecordedRound, "after"> & { after: Tree; judged: RecordedRound })[]> {
  return (await judgeRecordedRounds(...given)).map((round) => ({ ...round, after: round.trees.after, judged: round }));
}
