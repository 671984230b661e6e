import { count } from "../base/plain-text.js";
import { plannedTrials, type Run } from "../schema/run.js";
import type { TrialFilters } from "../store/select.js";
import { shortList } from "./figures.js";
import { countEach, distinct, groupBy } from "./grouping.js";
import type { RoundRow, TrialRow } from "./rows.js";

/** What a reader must know before quoting the figures. */
export interface Note {
  kind: keyof typeof NOTES;
  text: string;
}

interface Facts {
  run: Run;
  rows: readonly TrialRow[];
  filters: TrialFilters;
}

export function notesOn(run: Run, rows: readonly TrialRow[], filters: TrialFilters): Note[] {
  return (Object.keys(NOTES) as Note["kind"][]).flatMap((kind) =>
    NOTES[kind]({ run, rows, filters }).map((text) => ({ kind, text })),
  );
}

const NOTES = {
  scripted({ rows }: Facts): string[] {
    const models = distinct(rows.filter((row) => row.scripted).map((row) => row.model));
    const are = models.length === 1 ? "is" : "are";
    return onlyIf(models.length, `${models.join(", ")} ${are} scripted: these figures say nothing of real models.`);
  },

  unfinished({ run }: Facts): string[] {
    const planned = plannedTrials(run.manifest);
    const text = `Unfinished: ${run.trials.length} of ${count(planned, "trial")} are in. "run --resume" adds the rest.`;
    return onlyIf(run.trials.length < planned, text);
  },

  selection({ run: { manifest }, filters }: Facts): string[] {
    const caveat = "so these rates are not comparable with a full run's.";
    return [
      ...onlyIf(
        manifest.selection,
        `The scenarios were selected by earlier results (${manifest.selection}), ${caveat}`,
      ),
      ...onlyIf(
        filters.verdict?.length || filters.cause?.length,
        `The trials were selected by their results, ${caveat}`,
      ),
    ];
  },

  filtered({ run, rows }: Facts): string[] {
    return onlyIf(rows.length < run.trials.length, `Filtered: ${rows.length} of ${count(run.trials.length, "trial")}.`);
  },

  skipped({ run }: Facts): string[] {
    const names = run.manifest.skipped.map(({ scenario }) => scenario);
    return onlyIf(names.length, `Skipped as invalid: ${shortList(names, 10)}. "scenarios validate" says why.`);
  },

  unsandboxed({ run }: Facts): string[] {
    const text =
      "This run was made without the sandbox: the models' code could reach the network and the machine's files.";
    return onlyIf(!run.manifest.sandboxed || run.trials.some(({ recording }) => !recording.sandboxed), text);
  },

  errors({ rows }: Facts): string[] {
    const errors = rows.filter((row) => row.verdict === "error");
    const [commonest] = countEach(errors.map((row) => (row.error?.message ?? row.reason).split("\n", 1)[0] ?? ""));
    const text = `Kept out of the rates: ${count(errors.length, "trial")} that ended in error.`;
    return onlyIf(commonest, `${text} Most often: ${commonest?.name.slice(0, 200)}`);
  },

  "prompt-cut"({ run, rows }: Facts): string[] {
    return perModel(rows, (round) => round.promptCut).map(([name, trials]) => {
      const model = run.manifest.models.find((known) => known.name === name);
      const fix = model?.id.startsWith("ollama")
        ? "Raise --context, as far as the model allows."
        : "Raise the context on the server (for Ollama behind a gateway: num_ctx in the gateway's settings, or " +
          "OLLAMA_CONTEXT_LENGTH), or reach Ollama directly as ollama_chat/MODEL.";
      return `${name}: the server silently cut the prompt in ${trials}. ${fix}`;
    });
  },

  "too-long"({ rows }: Facts): string[] {
    return perModel(rows, (round) => round.finish === "context").map(
      ([name, trials]) =>
        `${name}: the prompt did not fit the context in ${trials}. Raise --context, or the server's own.`,
    );
  },

  "cut-off"({ rows }: Facts): string[] {
    const truncated = rows.filter((row) => row.verdict === "truncated" && !row.scripted);
    return perModel(truncated, (round) => round.finish === "length").map(
      ([name, trials]) => `${name}: the reply reached the token limit in ${trials}. --max-tokens raises it.`,
    );
  },

  folder: ({ run }: Facts): string[] => run.warnings,
};

function onlyIf(condition: unknown, text: string): string[] {
  return condition ? [text] : [];
}

function perModel(rows: readonly TrialRow[], holds: (round: RoundRow) => boolean): [string, string][] {
  const affected = rows.filter((row) => row.rounds.some(holds));
  return [...groupBy(affected, (row) => row.model)].map(([model, some]) => [model, count(some.length, "trial")]);
}
