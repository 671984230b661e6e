import { shorten } from "../base/plain-text.js";
import { outputOf } from "../exec/executor.js";
import type { Job } from "../schema/job.js";
import type { FailedCheck } from "../schema/recording.js";
import { type Prompt, promptOf, type Step } from "../schema/scenario.js";
import { applyChanges, type Tree } from "../schema/tree.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import { scorerFor } from "../score/kinds/scorers.js";
import type { Turn } from "../tools/tool.js";

const FEEDBACK_CHARACTERS = 6000;
const FAILURES_SHOWN = 8;

type Send = (turn: Turn) => Promise<Tree>;

/** Takes a trial's steps, then its further tries, and returns the final files. */
export async function takeSteps(
  job: Job,
  send: Send,
  tools: ScoringTools,
): Promise<{ files: Tree; failedChecks: FailedCheck[] }> {
  const failedChecks: FailedCheck[] = [];
  const prompt = promptOf(tools.scenario, job.prompt);
  let files = tools.scenario.files;
  let output = "";
  let last: Turn | undefined;
  for (const [index, step] of prompt.steps.entries()) {
    const turn = {
      ...firstTurn(job, prompt, index, files, tools),
      message: step.message.split("{output}").join(output),
    };
    files = await send(turn);
    const checked = await passCheck(step, { ...turn, files }, prompt, send, tools);
    ({ files, output } = checked);
    if (!checked.passed) failedChecks.push({ step: turn.step, output });
    if (!step.planning || !last) last = turn;
  }
  for (let attempt = 2; last && attempt <= job.tries; attempt += 1) {
    const failures = await testFailures(files, tools);
    if (failures === undefined) break;
    const created = Object.keys(files).filter((path) => !tools.scenario.files[path] && !last.readOnly.includes(path));
    const message = `${last.message}\n\nThe files hold an attempt at this, and the tests fail. The tests are right: fix the code.\n\n${failures}`;
    files = await send({
      ...last,
      try: attempt,
      files,
      message,
      editable: [...new Set([...last.editable, ...created])],
    });
  }
  return { files, failedChecks };
}

function firstTurn(
  job: Job,
  prompt: Prompt,
  index: number,
  files: Tree,
  { scenario }: ScoringTools,
): Omit<Turn, "message"> {
  const { edit = [], planning = false, withhold = [] } = prompt.steps[index] ?? {};
  const shown = Object.entries(prompt.documents).filter(([path]) => !withhold.includes(path));
  const documents = { ...Object.fromEntries(shown), ...job.arm.documents };
  // No turn has a history, so what earlier steps wrote is shown to the later ones.
  const written = prompt.steps.slice(0, index).flatMap((step) => step.edit.filter((path) => files[path]));
  const readOnly = [...new Set([...Object.keys(documents), ...scenario.read, ...written])].filter(
    (path) => !edit.includes(path),
  );
  const testCommand = job.testLoop && !planning ? scenario.test.visible : undefined;
  return { job, try: 1, step: index + 1, files, editable: edit, readOnly, documents, testCommand };
}

/** Runs the step's check, and sends its failures back as often as the step allows. */
async function passCheck(
  { check }: Step,
  turn: Turn,
  { needs }: Prompt,
  send: Send,
  tools: ScoringTools,
): Promise<{ files: Tree; output: string; passed: boolean }> {
  let { files } = turn;
  if (!check) return { files, output: "", passed: true };
  for (let retries = check.retries; ; retries -= 1) {
    const { command, timeout } = check;
    const execution = await tools.executor.run(tools.scenario, {
      files: applyChanges(files, check.files),
      command,
      timeout,
      needs,
    });
    const output = shorten(
      outputOf(execution),
      execution.exitCode === 0 ? 4 * FEEDBACK_CHARACTERS : FEEDBACK_CHARACTERS,
    );
    const passed = execution.exitCode === 0;
    if (passed || retries === 0) return { files, output, passed };
    files = await send({
      ...turn,
      files,
      message: `${turn.message}\n\nThe files hold an attempt at this, and its check fails. Fix it.\n\n${output}`,
    });
  }
}

async function testFailures(files: Tree, tools: ScoringTools): Promise<string | undefined> {
  const { checks, output } = await (await scorerFor(tools.scenario.kind)).evaluate(files, tools, false);
  const failed = checks.filter((check) => !check.passed);
  if (failed.length === 0) return undefined;
  const listed = failed.slice(0, FAILURES_SHOWN).map(({ name, message = "" }) => `FAILED ${name}\n${message}`.trim());
  return shorten([...listed, output].join("\n\n").trim(), FEEDBACK_CHARACTERS);
}
