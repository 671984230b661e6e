import type { Job } from "../schema/job.js";
import type { Journal } from "../schema/journal.js";
import type { Recording } from "../schema/recording.js";
import type { Trial } from "../schema/scoring.js";
import type { Verdict } from "../schema/vocabulary.js";
import type { LogEntry } from "./log.js";
import { isFinished, stateAfter, type TrialState, type TrialStates } from "./trial-states.js";
import type { RunWriter } from "./writer.js";

/** A run's trials as they stand. Everything told to it is on disk when the call returns. */
export class RunLog {
  /** US dollars spent since it was opened. */
  spent = 0;
  readonly #states: Map<string, TrialState>;

  constructor(
    private readonly writer: RunWriter,
    earlier: TrialStates,
    private readonly onScored: (trial: Trial) => void,
  ) {
    this.#states = new Map(earlier);
  }

  get states(): TrialStates {
    return this.#states;
  }

  /** The verdicts of the finished trials, by id. */
  verdicts(): Map<string, Verdict> {
    const verdicts = new Map<string, Verdict>();
    for (const [id, { verdict }] of this.#states) {
      if (verdict && isFinished(this.#states, id)) verdicts.set(id, verdict);
    }
    return verdicts;
  }

  /** The recording that a stopped run had no time to score. */
  unscored(job: Job): Recording | undefined {
    const recording = this.#states.get(job.id)?.recording;
    return recording?.error ? undefined : recording;
  }

  journal({ id }: Job): Journal {
    return {
      earlier: this.#states.get(id)?.replies ?? [],
      add: (exchange, index, cost) => {
        this.#append({ type: "reply", id, index, exchange });
        this.spent += cost ?? 0;
      },
    };
  }

  addRecording(recording: Recording): void {
    this.#append({ type: "recording", id: recording.job.id, recording });
  }

  addScoring(trial: Trial): void {
    this.#append({ type: "scoring", id: trial.recording.job.id, scoring: trial.scoring });
    this.onScored(trial);
  }

  #append(entry: LogEntry): void {
    this.writer.append(entry);
    this.#states.set(entry.id, stateAfter(entry, this.#states.get(entry.id)));
  }
}
