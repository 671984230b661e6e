import { count } from "../base/plain-text.js";
import { passes, type Rescue, type Tally } from "../schema/scoring.js";
import { changesBetween, type Tree, treeId, withText } from "../schema/tree.js";
import type { Verdict } from "../schema/vocabulary.js";
import type { Evaluation, ScoringTools } from "./kinds/scorer.js";
import { asAnswerFile } from "./read-round.js";
import type { JudgedRound } from "./rounds.js";
import { extractSequence, isRefused, type Sequence, sameButForDrift } from "./sequence.js";

/** Runs the checks on a repository. */
export type Try = (files: Tree) => Promise<Omit<Evaluation, "checks"> & { checks: Tally }>;

export interface Judgement {
  verdict: Exclude<Verdict, "error">;
  reason: string;
  rescue?: Rescue;
  sequence: Sequence;
}

interface Candidate extends Omit<Rescue, "files"> {
  files: Tree;
}

/** The first verdict that holds for these rounds, which lead from `start` to `final`. */
export async function judge(
  rounds: JudgedRound[],
  start: Tree,
  final: Tree,
  run: Try,
  tools: ScoringTools,
): Promise<Judgement> {
  const sequence = await extractSequence(rounds, start, tools.blobs);
  const { checks } = await run(final);
  const result = `${checks.passed} of ${count(checks.total, "check")}`;
  const given = (verdict: Judgement["verdict"], reason: string): Judgement => ({ verdict, reason, sequence });
  if (passes(checks)) return given("pass", `The files pass ${result}.`);

  const rescue = await findRescue(rounds, final, sequence, run, tools);
  if (rescue) {
    const reason = `The files pass ${result}, and ${rescuedCode(rescue)} passes them all: the code was right, and was lost on its way.`;
    return {
      ...given("format", reason),
      rescue: { ...rescue, files: changesBetween(tools.scenario.files, rescue.files) },
    };
  }
  const truncation = truncationOf(rounds);
  if (truncation) return given("truncated", truncation);
  if (rounds.every(({ planning, analysis }) => planning || analysis.blocks.length === 0))
    return given("no-edit", "No reply holds code.");
  if (rounds.every((round) => round.planning || round.analysis.blocks.every((block) => isRefused(block, round))))
    return given("no-edit", "No reply holds code for a file that may be edited.");
  if (sequence.unreadable) {
    return given(
      "undetermined",
      `An edit in round ${sequence.unreadable} stayed lost, and what it meant cannot be told.`,
    );
  }
  // A file that Aider made under a mistaken name is no lost edit, once the edit has landed where it was meant.
  const landed = sameButForDrift({ ...final, ...sequence.files }, final, tools.blobs);
  const meant = await run(landed ? final : sequence.files);
  if (meant.answer === "absent") return given("no-edit", "No reply holds an answer of the kind asked for.");
  if (meant.answer === "unreadable") return given("undetermined", "The answer cannot be read without evaluating it.");
  if (meant.answer === "wrapped")
    return given("both", "The answer is not well formed, and fails out of its wrapping too.");
  if (landed) return given("logic", `The edits landed as meant, and the code passes ${result}.`);
  return given(
    "both",
    `An edit stayed lost, and with it the code passes ${meant.checks.passed} of ${checks.total} checks.`,
  );
}

/** Extracted code that passes and did not land. */
async function findRescue(
  rounds: JudgedRound[],
  final: Tree,
  sequence: Sequence,
  run: Try,
  tools: ScoringTools,
): Promise<Candidate | undefined> {
  const { unwrapped } = await run(final);
  if (unwrapped && passes((await run(unwrapped)).checks)) return { by: "unwrapping", files: unwrapped };
  const tried = new Set([treeId(final)]);
  for await (const candidate of candidates(rounds, sequence, run, tools)) {
    if (tried.has(treeId(candidate.files))) continue;
    tried.add(treeId(candidate.files));
    if (await landedAndPassed(candidate.files, rounds, run, tools)) continue;
    const result = await run(candidate.files);
    if (passes(result.checks)) return candidate;
    if (
      result.unwrapped &&
      !rounds.some(({ after }) => treeId(after) === treeId(candidate.files)) &&
      passes((await run(result.unwrapped)).checks)
    ) {
      return { ...candidate, files: result.unwrapped };
    }
  }
  return undefined;
}

async function* candidates(
  rounds: JudgedRound[],
  sequence: Sequence,
  run: Try,
  { scenario, blobs }: ScoringTools,
): AsyncGenerator<Candidate> {
  const answers = rounds.filter(({ planning, round }) => !planning && round.role !== "architect");
  for (const { number, extracted, after, before, analysis, context } of answers) {
    if (extracted && treeId(extracted) !== treeId(after)) yield { by: "reply", round: number, files: extracted };
    const bare =
      scenario.answerFile && analysis.blocks.length === 0 && asAnswerFile(scenario.answerFile, context).extracted;
    if (bare) yield { by: "reply", round: number, files: withText(before, bare, blobs) };
  }
  for (const { round, files } of sequence.believed) yield { by: "reply", round, files };
  if (!sequence.unreadable) {
    for (const files of [sequence.files, sequence.withSuperseded]) yield { by: "sequence", files };
  }
  for (const { number, before, after, analysis } of answers) {
    if (analysis.alternatives.length === 0 || passes((await run(after)).checks)) continue;
    for (const files of analysis.alternatives)
      yield { by: "alternative", round: number, files: withText(before, files, blobs) };
  }
}

/** Code that was once on disk, and passed there, was broken by a later reply and not lost. */
async function landedAndPassed(
  files: Tree,
  rounds: JudgedRound[],
  run: Try,
  { blobs }: ScoringTools,
): Promise<boolean> {
  for (const { after } of rounds) {
    if (sameButForDrift(files, after, blobs) && passes((await run(after)).checks)) return true;
  }
  return false;
}

function truncationOf(rounds: JudgedRound[]): string | undefined {
  const cut = rounds.find(({ round }) => round.promptCut);
  if (cut) {
    return `The server read only ${cut.round.tokens.input} tokens of the prompt in round ${cut.number}. Raise the context on the server; for Ollama, use ollama_chat/ or set OLLAMA_CONTEXT_LENGTH.`;
  }
  const finish = rounds.at(-1)?.round.finish;
  if (finish === "context") return "The server refused the prompt as too long for the model's context.";
  return finish === "length"
    ? "The last reply was cut off at the token limit (--max-tokens) or the context."
    : undefined;
}

function rescuedCode({ by, round }: Candidate): string {
  return {
    reply: `the code extracted from round ${round}`,
    sequence: "the code of all the replies together",
    alternative: `the edit of round ${round}, at another of its matches,`,
    unwrapping: "the answer, out of its wrapping,",
  }[by];
}
