import { judgeDelivery } from "../edit/delivery.js";
import type { Delivery } from "../edit/types.js";
import type { Recording, Round } from "../schema/recording.js";
import { promptOf } from "../schema/scenario.js";
import type { ScoredRound } from "../schema/scoring.js";
import { applyChanges, changesBetween, type Tree, withText } from "../schema/tree.js";
import type { DropReason } from "../schema/vocabulary.js";
import { textAt } from "./context.js";
import type { ScoringTools } from "./kinds/scorer.js";
import { type ReadRound, readRound } from "./read-round.js";

/** A round with its reply read, and what became of it. The trees are whole repositories. */
export interface JudgedRound extends ReadRound {
  round: Round;
  /** Counted from 1. */
  number: number;
  planning: boolean;
  before: Tree;
  after: Tree;
  extracted: Tree | null;
  delivery: Delivery;
}

export async function judgeRounds(
  { job, rounds }: Recording,
  { scenario, blobs }: ScoringTools,
): Promise<JudgedRound[]> {
  const { steps } = promptOf(scenario, job.prompt);
  const judged: JudgedRound[] = [];
  for (const [index, round] of rounds.entries()) {
    const read = await readRound(round, scenario, blobs, rounds.slice(0, index));
    const before = applyChanges(scenario.files, round.before);
    const { blocks, extracted: text } = read.analysis;
    const extracted = blocks.length === 0 ? before : text && withText(before, text, blobs);
    const place = {
      ...read,
      round,
      number: index + 1,
      planning: steps[round.step - 1]?.planning ?? false,
      before,
      extracted,
    };
    if (job.arm.tool === "aider") {
      const delivery = judgeDelivery(read.context, read.analysis, textAt(round.after, round, scenario, blobs));
      judged.push({ ...place, after: applyChanges(scenario.files, round.after), delivery });
    } else {
      // No tool stands between a raw reply and the files: they are what extraction, as it is today, makes of it.
      const landed = blocks.map(({ extracted: readable }) => readable && extracted !== null);
      judged.push({
        ...place,
        after: extracted ?? before,
        delivery: { effect: "none", landed, drift: [], damage: [] },
      });
    }
  }
  return judged;
}

/** The round as it is stored and reported. */
export function scoredRound({ round, analysis, delivery, before, extracted }: JudgedRound): ScoredRound {
  const reportedFailure = round.aider?.reportedFailure ?? false;
  const effect = delivery.effect !== "lost" ? delivery.effect : reportedFailure ? "rejected" : "dropped";
  return {
    effect: round.format === "raw" ? null : effect,
    dropReason:
      effect === "dropped" || (effect === "rejected" && round.finish !== "stop") ? dropReason(round) : undefined,
    drift: delivery.drift,
    damage: delivery.damage,
    silent: effect === "misapplied" && !reportedFailure,
    blocks: analysis.blocks.map(({ kind, path, match, causes, evidence, extracted: readable, steps }, index) => ({
      kind,
      path,
      match,
      causes,
      evidence,
      extracted: readable,
      steps,
      landed: delivery.landed[index] ?? false,
    })),
    extracted: extracted && changesBetween(before, extracted),
  };
}

function dropReason({ finish, aider }: Round): DropReason | undefined {
  if (finish !== "stop") return "cut-off";
  if (aider?.crashed) return "crash";
  return aider?.mentioned.length ? "file-mention" : undefined;
}

/**
 * How many rounds the first attempt takes: up to the first reply of the last step that is no plan, not counting
 * replies that only ask for a file. `undefined` if the trial ended before there was such a reply.
 */
export function firstAttemptLength(rounds: JudgedRound[], lastStep: number): number | undefined {
  const ofStep = rounds.filter(({ round }) => round.try === 1 && round.step === lastStep);
  const answers = ({ round, analysis }: JudgedRound): boolean =>
    round.finish !== "stop" ||
    (round.role !== "architect" && (analysis.blocks.length > 0 || !round.aider?.mentioned.length));
  return ofStep.find(answers)?.number;
}
