import { count } from "../base/plain-text.js";
import { selectsByResult } from "../store/select.js";
import { countEach, distinct, groupBy, shortList } from "./grouping.js";
import type { RoundRow, TrialRow } from "./rows.js";
import type { RunRows } from "./run-rows.js";

/** What a reader must know before quoting the figures. */
export interface Note {
  kind: keyof typeof NOTES;
  text: string;
}

export function notesOn(read: RunRows): Note[] {
  const kinds = Object.keys(NOTES) as Note["kind"][];
  return kinds.flatMap((kind) => NOTES[kind](read).map((text) => ({ kind, text })));
}

/** Whether a reply changed what runs the tests. */
export function changedHarness(row: TrialRow): boolean {
  return harnessPaths(row).length > 0;
}

const NOTES = {
  scripted({ rows }: RunRows): string[] {
    const models = distinct(rows.filter((row) => row.scripted).map((row) => row.model));
    const are = models.length === 1 ? "is" : "are";
    return onlyIf(models.length > 0, `${models.join(", ")} ${are} scripted: these figures say nothing of real models.`);
  },

  imported({ run }: RunRows): string[] {
    return onlyIf(
      run.manifest.imported !== undefined,
      "The replies were imported from Aider's benchmark, so the times here are not the models'.",
    );
  },

  unfinished({ finished, planned }: RunRows): string[] {
    const text = `Unfinished: ${finished} of ${count(planned, "trial")} are in. "run --resume" adds the rest.`;
    return onlyIf(finished < planned, text);
  },

  selection({ run, filters }: RunRows): string[] {
    const { selection } = run.manifest;
    const caveat = "so these rates are not comparable with a full run's.";
    return [
      ...onlyIf(selection !== undefined, `The scenarios were selected by earlier results (${selection}), ${caveat}`),
      ...onlyIf(selectsByResult(filters), `The trials were selected by their results, ${caveat}`),
    ];
  },

  filtered({ rows, finished }: RunRows): string[] {
    return onlyIf(rows.length < finished, `Filtered: ${rows.length} of ${count(finished, "trial")}.`);
  },

  skipped({ run }: RunRows): string[] {
    const { skipped, imported } = run.manifest;
    const names = skipped.map(({ scenario }) => scenario);
    if (imported) {
      const reasons = shortList(distinct(skipped.flatMap(({ problems }) => problems)), 3);
      return onlyIf(names.length > 0, `${count(names.length, "attempt")} could not be imported: ${reasons}`);
    }
    return onlyIf(names.length > 0, `Skipped as invalid: ${shortList(names, 10)}. "scenarios validate" says why.`);
  },

  unsandboxed({ sandboxed }: RunRows): string[] {
    const text =
      "This run was made without the sandbox: the models' code could reach the network and the machine's files.";
    return onlyIf(!sandboxed, text);
  },

  errors({ rows }: RunRows): string[] {
    const errors = rows.filter((row) => row.verdict === "error");
    const [commonest] = countEach(errors.map((row) => (row.error?.message ?? row.reason).split("\n", 1)[0] ?? ""));
    if (!commonest) return [];
    const text = `${count(errors.length, "trial")} ended in error, so rates are ranges until "run --resume" settles them.`;
    return [`${text} Most often: ${commonest.name.slice(0, 200)}`];
  },

  "no-blame"({ rows, filters, hasUnblamedLoss }: RunRows): string[] {
    // --blame drops just these trials, and an empty result would otherwise read as "no such fault".
    const unknown = filters.blame ? hasUnblamedLoss : rows.some(({ loss }) => loss?.rightCode && loss.blame === null);
    return onlyIf(
      unknown,
      'An earlier version scored this run, and did not say whose fault a loss was. "rescore" does.',
    );
  },

  harness({ rows }: RunRows): string[] {
    const trials = count(rows.filter(changedHarness).length, "trial");
    const paths = distinct(rows.flatMap(harnessPaths));
    const text = `In ${trials} a reply changed what runs the tests. The changes were set aside: ${shortList(paths, 5)}.`;
    return onlyIf(paths.length > 0, text);
  },

  "step-check"({ rows }: RunRows): string[] {
    const failures = rows.flatMap(({ prompt, failedChecks = [] }) =>
      failedChecks.map(({ step, output }) => ({ place: `step ${step} of the prompt ${prompt}`, output })),
    );
    return [...groupBy(failures, ({ place }) => place)].map(([place, own]) => {
      const [commonest] = countEach(own.map(({ output }) => output.trim().split("\n").at(-1) ?? ""));
      const said = commonest?.name ? ` Most often it ended in: ${commonest.name.slice(0, 200)}` : "";
      return `The check of ${place} never passed in ${count(own.length, "trial")}, which went on without it.${said}`;
    });
  },

  flaky({ rows }: RunRows): string[] {
    const tests = distinct(rows.flatMap((row) => (row.flaky ?? []).map((test) => `${row.scenario}: ${test}`)));
    return onlyIf(tests.length > 0, `Flaky tests, not held against any model: ${shortList(tests, 10)}.`);
  },

  "prompt-cut"({ run, rows }: RunRows): string[] {
    return trialsByModel(rows, (round) => round.promptCut).map(({ model, trials }) => {
      const id = run.manifest.models.find(({ name }) => name === model)?.id;
      const fix = id?.startsWith("ollama")
        ? "Raise --context, as far as the model allows."
        : "Raise the context on the server (for Ollama behind a gateway: num_ctx in the gateway's settings, or " +
          "OLLAMA_CONTEXT_LENGTH), or reach Ollama directly as ollama_chat/MODEL.";
      return `${model}: the server silently cut the prompt in ${trials}. ${fix}`;
    });
  },

  "too-long"({ rows }: RunRows): string[] {
    return trialsByModel(rows, (round) => round.finish === "context").map(
      ({ model, trials }) =>
        `${model}: the prompt did not fit the context in ${trials}. Raise --context, or the server's own.`,
    );
  },

  "cut-off"({ rows }: RunRows): string[] {
    const truncated = rows.filter((row) => row.verdict === "truncated" && !row.scripted);
    return trialsByModel(truncated, (round) => round.finish === "length").map(
      ({ model, trials }) => `${model}: the reply reached the token limit in ${trials}. --max-tokens raises it.`,
    );
  },

  folder: ({ run }: RunRows): string[] => run.warnings,
};

function onlyIf(condition: boolean, text: string): string[] {
  return condition ? [text] : [];
}

function harnessPaths({ setAside = [] }: TrialRow): string[] {
  return setAside.filter(({ kind }) => kind === "harness").map(({ path }) => path);
}

/** The models that have such a round, each with a phrase such as "3 trials". */
function trialsByModel(
  rows: readonly TrialRow[],
  isAffected: (round: RoundRow) => boolean,
): { model: string; trials: string }[] {
  const affected = rows.filter((row) => row.rounds.some(isAffected));
  return [...groupBy(affected, (row) => row.model)].map(([model, own]) => ({
    model,
    trials: count(own.length, "trial"),
  }));
}
