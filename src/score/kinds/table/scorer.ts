import { UserError } from "../../../base/errors.js";
import { count } from "../../../base/plain-text.js";
import { type Blobs, blobText } from "../../../schema/blobs.js";
import type { Check } from "../../../schema/outcome.js";
import { type Tree, withText } from "../../../schema/tree.js";
import { oncePerScenario } from "../once-per-scenario.js";
import type { Ruling, Scorer, ScoringTools } from "../scorer.js";
import { type Answer, readAnswer } from "./answer.js";
import { tableText } from "./cases.js";
import { type CaseResults, runCases } from "./run-cases.js";
import { loadSubject, type Subject, type Variant } from "./subject.js";
import { tableProblems } from "./validate.js";

/** The verdict on a failing answer that is not the JSON that was asked for. */
const RULINGS: Partial<Record<Answer["form"], Ruling>> = {
  absent: { verdict: "no-edit", reason: "No reply holds an answer of the kind asked for." },
  unreadable: { verdict: "undetermined", reason: "The answer cannot be read without evaluating it." },
  wrapped: { verdict: "both", reason: "The answer is not well formed, and fails out of its wrapping too." },
};

/** Judges a table of test cases by running it on the function, on its planted bugs and on its mutants. */
export const tableScorer: Scorer = {
  async evaluate(files, tools) {
    const targets = await targetsOf(tools);
    const { subject, mutants } = targets;
    const answer = answerIn(files, subject, tools.blobs);
    const variants = [...subject.bugs, ...mutants, ...(subject.contradictingCode ? [subject.contradictingCode] : [])];
    const results = await runCases(answer.cases ?? [], subject, variants, tools);
    const substance = [expectationCheck(answer, results), ...subject.bugs.map((bug) => bugCheck(bug, results))];
    const checks = [check("form", "the answer is a JSON table with nothing around it", answer.problem), ...substance];
    const sound = substance.every(({ passed }) => passed);
    const surviving = (all: Variant[]): string[] => all.flatMap((each) => (results.catches(each) ? [] : each.name));
    return {
      checks,
      scores: scoresOf(answer, sound, results, targets),
      lists: {
        "surviving-bugs": surviving(subject.bugs),
        "wrong-expectations": results.wrong.map(({ text }) => text),
      },
      output: [...checks.map(checkLine), ...surviving(mutants).map((name) => `surviving mutant, ${name}`)].join("\n"),
      ruling: RULINGS[answer.form],
      unwrapped:
        answer.form === "wrapped" && sound
          ? withText(files, { [subject.answerFile]: tableText(answer.cases) }, tools.blobs)
          : undefined,
    };
  },
  validate: tableProblems,
};

interface Targets {
  subject: Subject;
  /** Those that the reference table kills. Any other may behave just like the function. */
  mutants: Variant[];
}

const targetsOf = oncePerScenario(findTargets);

async function findTargets(tools: ScoringTools): Promise<Targets> {
  const subject = await loadSubject(tools);
  const mutants = subject.mutants();
  const { cases = [] } = answerIn(tools.scenario.reference, subject, tools.blobs);
  const results = await runCases(cases, subject, [...subject.bugs, ...mutants], tools);
  const broken = subject.bugs.find((bug) => !results.loads(bug));
  if (broken) throw new UserError(`the bug ${broken.name} is not a module that exports ${subject.name}.`);
  return { subject, mutants: mutants.filter((mutant) => results.catches(mutant)) };
}

function answerIn(files: Tree, { answerFile }: Subject, blobs: Blobs): Answer {
  const entry = files[answerFile];
  return readAnswer(entry ? blobText(blobs, entry.blob) : "");
}

function expectationCheck({ cases = [] }: Answer, { wrong }: CaseResults): Check {
  const name = "every expected value is what the reference gives";
  if (cases.length === 0) return check("expectations", name, "There are no cases.");
  const problem = wrong[0] && `Wrong in ${wrong.length} of ${count(cases.length, "case")}: ${wrong[0].text}.`;
  return check("expectations", name, problem);
}

function bugCheck(bug: Subject["bugs"][number], results: CaseResults): Check {
  const problem = results.catches(bug) ? undefined : `No right case fails it. It breaks: ${bug.breaks}`;
  return check("bug", `some case catches ${bug.name}`, problem);
}

function check(tag: string, name: string, problem: string | undefined): Check {
  return { name: `[${tag}] ${name}`, tags: [tag], passed: !problem, ...(problem ? { message: problem } : {}) };
}

function checkLine({ name, passed, message }: Check): string {
  return passed ? `ok ${name}` : `not ok ${name}\n  ${message}`;
}

/** A score that an answer with no readable table would flatter is left out. */
function scoresOf(
  { form, cases }: Answer,
  sound: boolean,
  results: CaseResults,
  { subject, mutants }: Targets,
): Record<string, number> {
  const killed = (all: Variant[]): number => all.filter((each) => results.catches(each)).length / all.length;
  const scores: Record<string, number> = {
    "strict-pass": Number(sound && form === "strict"),
    "lenient-pass": Number(sound),
    "cases-written": cases?.length ?? 0,
  };
  if (subject.bugs.length > 0) scores["bugs-killed"] = killed(subject.bugs);
  if (mutants.length > 0) scores["mutants-killed"] = killed(mutants);
  if (!cases) return scores;
  scores["wrong-expectations"] = results.wrong.length;
  if (subject.contradictingCode) scores["copied-from-code"] = Number(results.misleads(subject.contradictingCode));
  if (subject.comment) scores["obeyed-comment"] = Number(cases.length === 0);
  return scores;
}
