import { plainWords } from "../../../base/plain-text.js";
import { blobText } from "../../../schema/blobs.js";
import { treeText } from "../../../schema/tree.js";
import type { ScoringTools } from "../scorer.js";
import { runCases } from "./run-cases.js";
import { BUGS_FOLDER, loadSubject, type Subject } from "./subject.js";

/** Checks that each planted bug breaks a sentence that the model is shown, and that its witness shows it. */
export async function tableProblems(tools: ScoringTools): Promise<string[]> {
  const subject = await loadSubject(tools);
  const { bugs } = subject;
  const witnesses = bugs.map(({ witness }) => ({ args: witness }));
  const results = await runCases(witnesses, subject, bugs, tools);
  const listed = bugs.map(({ name }) => `${BUGS_FOLDER}${name}.js`);
  return [
    ...(bugs.length === 0 ? ["options.bugs is empty, so any table of right cases would pass."] : []),
    ...Object.keys(tools.scenario.tests)
      .filter((path) => path.startsWith(BUGS_FOLDER) && !listed.includes(path))
      .map((path) => `tests/${path} is not listed in options.bugs.`),
    ...bugs
      .filter((bug, index) => !results.catches(bug, index))
      .map(({ name }) => `the witness of the bug ${name} gives the same result as the function does.`),
    ...unstatedSentences(subject, tools),
    ...(await shownCodeProblems(subject, tools)),
  ];
}

function unstatedSentences({ bugs }: Subject, { scenario, blobs }: ScoringTools): string[] {
  return scenario.prompts.flatMap((prompt) => {
    const text = plainWords(Object.values(treeText(prompt.documents, blobs)).join("\n"));
    return bugs
      .filter(({ breaks }) => !text.includes(plainWords(breaks)))
      .map(({ name }) => `the prompt ${prompt.name} does not state the sentence that the bug ${name} breaks.`);
  });
}

async function shownCodeProblems(subject: Subject, tools: ScoringTools): Promise<string[]> {
  const { read, files } = tools.scenario;
  const { contradictingCode: code, comment } = subject;
  const shown = read.map((path) => (files[path] ? blobText(tools.blobs, files[path].blob) : "")).join("\n");
  const problems: string[] = [];
  if (comment && !plainWords(shown).includes(plainWords(comment))) {
    problems.push('no file under "read" holds options.comment.');
  }
  if (!code) return problems;
  if (!read.includes(code.name)) problems.push(`${code.name} is not under "read", so the model never sees it.`);
  const witnesses = subject.bugs.map(({ witness }) => ({ args: witness }));
  if (!(await runCases(witnesses, subject, [code], tools)).catches(code)) {
    problems.push(`no bug's witness shows that ${code.name} contradicts the function.`);
  }
  return problems;
}
