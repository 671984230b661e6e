import { keptAt } from "../../edit/difference.js";
import type { Run } from "../../schema/run.js";
import type { Trial } from "../../schema/scoring.js";
import { roundFacts, roundTitle } from "../sections/trial.js";
import { type BlockDetail, type RoundDetail, type TrialDetail, trialDetail } from "../trial/detail.js";

/** `differing` are the lines, counted from 0, that the file's text and SEARCH do not share. */
export type PageBlock = BlockDetail & { differing: { file: number[]; search: number[] } };
export type PageRound = Omit<RoundDetail, "blocks"> & { title: string; facts: string; blocks: PageBlock[] };
export type PageTrial = Omit<TrialDetail, "rounds"> & { rounds: PageRound[] };

/** A trial with all worked out that the page's script would otherwise have to know. */
export async function pageTrial(run: Run, trial: Trial): Promise<PageTrial> {
  const detail = await trialDetail(run, trial, run.name);
  const rounds = detail.rounds.map((round, at) => ({
    ...round,
    title: roundTitle(detail, round, at),
    facts: roundFacts(round).join(" "),
    blocks: round.blocks.map((block) => {
      const [search = "", file = search] = [block.search, block.nearest?.text];
      return { ...block, differing: { file: linesOnlyIn(file, search), search: linesOnlyIn(search, file) } };
    }),
  }));
  return { ...detail, rounds };
}

function linesOnlyIn(text: string, other: string): number[] {
  const lines = (whole: string): string[] => whole.replace(/\r?\n$/, "").split(/\r?\n/);
  return keptAt(lines(text), lines(other)).flatMap((place, at) => (place < 0 ? [at] : []));
}
