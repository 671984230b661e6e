import { count } from "../base/plain-text.js";
import { driftBetween } from "../edit/delivery.js";
import { sameButForWhitespace } from "../edit/lines.js";
import { isNameComment } from "../edit/parse/names.js";
import { textIn } from "../edit/readings/workspace.js";
import type { TextFiles } from "../edit/types.js";
import type { Tally } from "../schema/outcome.js";
import type { Rescue } from "../schema/scoring.js";
import type { Verdict } from "../schema/vocabulary.js";
import type { Ruling } from "./kinds/scorer.js";
import { mayBeMisread } from "./misread.js";
import { type AlternativeReading, alternativeReadings } from "./readings.js";
import { isRefused, type JudgedRound } from "./round.js";
import { type Sequence, sequenceOf } from "./sequence.js";

// Every set of files here holds only those that differ from the files of the first round.

export interface TestResult {
  passes: boolean;
  checks: Tally;
  /** What the scenario's kind has to say of files that fail: see `Evaluation`. */
  ruling?: Ruling;
  unwrapped?: TextFiles;
}

export interface TrialFacts {
  /** Code in a round that only plans is no attempt at the task. */
  rounds: readonly (JudgedRound & { planning?: boolean })[];
  /** The final files. Left out for `raw`, whose final files are the extracted code. */
  final?: TextFiles;
  test(files: TextFiles): Promise<TestResult>;
  /** Why the model could not finish, if it could not. */
  truncation?: string;
  /** Further ways to take a reply, which the scenario's kind knows of. */
  candidates?: Candidate[];
}

export interface Candidate extends Omit<Rescue, "files"> {
  files: TextFiles;
}

export interface Judgement {
  verdict: Exclude<Verdict, "error">;
  reason: string;
  final: TextFiles;
  rescue?: Candidate;
  sequence: Sequence;
}

/**
 * The verdict on some rounds. Where a reply has several readings, each is judged, and they must agree. The exception
 * is doubt about where code goes: the tests settle that, as no reading passes them by chance.
 */
export async function judge(facts: TrialFacts): Promise<Judgement> {
  const others = alternativeReadings(facts.rounds);
  const first = await judgeReading(
    facts,
    others.filter(({ settledByTests }) => settledByTests),
  );
  if (first.verdict === "undetermined" || (first.verdict === "pass" && facts.final)) return first;
  const asPlaced = first.verdict === "both" ? await judgeAsPlaced(facts, others) : undefined;
  if (asPlaced) return asPlaced;
  const isRight = first.verdict === "pass" || first.verdict === "format";
  for (const { rounds, round, settledByTests, isEarlierVersion } of others) {
    if (settledByTests || (isEarlierVersion && isRight)) continue;
    const { verdict } = await judgeReading({ ...facts, rounds }, []);
    if (verdict === first.verdict) continue;
    const reason = `The reply of round ${round} can be read in two ways: one gives ${first.verdict}, and the other ${verdict}.`;
    return { ...first, verdict: "undetermined", reason, rescue: undefined };
  }
  return first;
}

/** Of places that are equally likely, the one that Aider took is as good as any, so nothing was lost there. */
async function judgeAsPlaced(facts: TrialFacts, others: readonly AlternativeReading[]): Promise<Judgement | undefined> {
  for (const { rounds, round, settledByTests } of others) {
    const doubtful = facts.rounds[round - 1];
    const isTied = settledByTests && doubtful?.analysis.extracted === null;
    if (!isTied || Object.keys(doubtful.after ?? {}).length === 0) continue;
    // A reading in which a block changes nothing is no place that Aider could have taken.
    if (changesIn(rounds[round - 1]) < changesIn(doubtful)) continue;
    const judgement = await judgeReading({ ...facts, rounds }, []);
    if (judgement.verdict === "logic") return judgement;
  }
  return undefined;
}

function changesIn(round: JudgedRound | undefined): number {
  return round?.analysis.blocks.filter(({ change }) => change).length ?? 0;
}

/** The first verdict that holds, for one reading of each reply. */
async function judgeReading(facts: TrialFacts, otherPlaces: readonly AlternativeReading[]): Promise<Judgement> {
  const { rounds, test, truncation } = facts;
  const sequence = await sequenceOf(rounds);
  const final = facts.final ?? sequence.files;
  const { passes, checks } = await test(final);
  const result = `${checks.passed} of ${count(checks.total, "check")}`;
  const given = (verdict: Judgement["verdict"], reason: string): Judgement => ({ verdict, reason, final, sequence });
  if (passes) return given("pass", `The files pass ${result}.`);

  const rescue = await findRescue(facts, final, sequence, otherPlaces);
  if (rescue?.by === "alternative" && !facts.final) {
    return {
      ...given("pass", `The files pass ${checks.total} of ${count(checks.total, "check")}.`),
      final: rescue.files,
    };
  }
  if (rescue) {
    const reason = `The files pass ${result}, and ${describe(rescue)} passes them all: the code was right, and was lost on its way.`;
    return { ...given("format", reason), rescue };
  }
  if (truncation) return given("truncated", truncation);
  const answers = rounds.filter(({ planning }) => !planning);
  if (answers.every(({ analysis }) => analysis.blocks.length === 0)) return given("no-edit", "No reply holds code.");
  if (answers.every(({ analysis, context }) => analysis.blocks.every((block) => isRefused(block, context)))) {
    return given("no-edit", "No reply holds code for a file that may be edited.");
  }
  if (sequence.unreadable) {
    return given(
      "undetermined",
      `An edit in round ${sequence.unreadable} stayed lost, and what it meant cannot be told.`,
    );
  }
  const landed = await hasLanded(sequence, final, facts);
  const meant = await test(landed ? final : sequence.files);
  if (meant.ruling) return given(meant.ruling.verdict, meant.ruling.reason);
  if (landed) return given("logic", `The edits landed as meant, and the code passes ${result}.`);
  if (await hasLanded({ ...sequence, files: sequence.asSeen }, final, facts)) {
    return given(
      "undetermined",
      "A retry changed a file that Aider had damaged, and may have meant all that it left there.",
    );
  }
  const misread = await mayBeMisread(rounds, sequence.files);
  if (misread)
    return given("undetermined", `An edit stayed lost, and ${misread} is not well formed with it as it was read.`);
  return given(
    "both",
    `An edit stayed lost, and with it the code passes ${meant.checks.passed} of ${checks.total} checks.`,
  );
}

/** Whether the final files are those meant. Whitespace matters only where an edit was about it, or the tests notice it. */
async function hasLanded(sequence: Sequence, final: TextFiles, { rounds, test }: TrialFacts): Promise<boolean> {
  const texts = sideBySide(sequence.files, final, rounds[0]?.context.files ?? {});
  if (!texts.every(([meant, written]) => sameButForWhitespace(meant, written))) return false;
  const drifts = texts.map(([meant, written]) => driftBetween(meant, written));
  if (sequence.lostWhitespace) return drifts.every((drift) => drift?.includes("blank-lines") === false);
  if (!drifts.includes(undefined)) return true;
  return (await test(sequence.files)).checks.passed === (await test(final)).checks.passed;
}

/** Extracted code that passes and did not land. */
async function findRescue(
  facts: TrialFacts,
  final: TextFiles,
  sequence: Sequence,
  otherPlaces: readonly AlternativeReading[],
): Promise<Candidate | undefined> {
  const { rounds, test, candidates = [] } = facts;
  const start = rounds[0]?.context.files ?? {};
  const disks = sequence.steps.map(({ disk }) => disk);
  const rescues = async (candidate: Candidate): Promise<Candidate | undefined> => {
    const since = candidate.by === "reply" ? disks.slice((candidate.round ?? 1) - 1) : disks;
    const landed = since.filter((disk) =>
      sideBySide(candidate.files, disk, start).every((texts) => driftBetween(...texts)),
    );
    // Code that was once on disk, and passed there, was broken by a later reply and not lost.
    for (const disk of landed) if ((await test(disk)).passes) return undefined;
    const { passes, unwrapped } = await test(candidate.files);
    if (passes) return candidate;
    return unwrapped && landed.length === 0 && (await test(unwrapped)).passes
      ? { ...candidate, files: unwrapped }
      : undefined;
  };
  async function* all(): AsyncGenerator<Candidate> {
    const { unwrapped } = await test(final);
    if (unwrapped && rounds.every(({ delivery }) => delivery.effect !== "misapplied"))
      yield { by: "unwrapping", files: unwrapped };
    for (const [at, { meant }] of sequence.steps.entries())
      for (const files of rounds[at]?.planning ? [] : meant) yield { by: "reply", round: at + 1, files };
    yield* candidates;
    if (!sequence.unreadable)
      for (const files of [sequence.files, sequence.withSuperseded]) yield { by: "sequence", files };
    for (const { rounds: other, round } of otherPlaces) {
      if ((await test(disks[round - 1] ?? {})).passes) continue;
      const { steps, files, unreadable } = await sequenceOf(other);
      for (const each of [...(unreadable ? [] : [files]), ...(steps[round - 1]?.meant ?? [])])
        yield { by: "alternative", round, files: each };
    }
  }
  for await (const candidate of all()) {
    const rescue = await rescues(candidate);
    if (rescue) return rescue;
  }
  return undefined;
}

/** Each file as it was meant and as it is. One that Aider made and no edit means is left out: it is no lost edit. */
function sideBySide(meant: TextFiles, disk: TextFiles, start: TextFiles): [meant: string, written: string][] {
  const textOf = (files: TextFiles, path: string): string =>
    withoutNameComment(textIn(files, path) ?? textIn(start, path) ?? "", path);
  return Object.keys({ ...disk, ...meant })
    .filter((path) => Object.hasOwn(meant, path) || textIn(start, path))
    .map((path) => [textOf(meant, path), textOf(disk, path)]);
}

/** A first line that only names the file is a label, which Aider writes in some formats and not in others. */
function withoutNameComment(text: string, path: string): string {
  return text.replace(/^.*\r?\n/, (top) => (isNameComment(top, path) ? "" : top));
}

function describe({ by, round }: Candidate): string {
  return {
    reply: `the code extracted from round ${round}`,
    sequence: "the code of all the replies together",
    alternative: `the edit of round ${round}, at another of its possible places,`,
    unwrapping: "the answer, out of its wrapping,",
  }[by];
}
