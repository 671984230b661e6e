import type { Exchange, Recording } from "../schema/recording.js";
import type { Verdict } from "../schema/vocabulary.js";
import { type LogEntry, readLog } from "./log.js";

/** What a run's log holds of one trial. Of a finished one, only the verdict is kept in memory. */
export interface TrialState {
  readonly verdict?: Verdict;
  readonly replies: readonly Exchange[];
  /** Recorded, and not yet scored. */
  readonly recording?: Recording;
}

/** By the trial's id. */
export type TrialStates = ReadonlyMap<string, TrialState>;

export function readTrialStates(folder: string, warn: (message: string) => void): TrialStates {
  const states = new Map<string, TrialState>();
  for (const entry of readLog(folder, warn)) states.set(entry.id, stateAfter(entry, states.get(entry.id)));
  return states;
}

/** A trial that ended in `error` is run again, from the replies that it already has. */
export function isFinished(states: TrialStates, id: string): boolean {
  const verdict = states.get(id)?.verdict;
  return verdict !== undefined && verdict !== "error";
}

export function endedInError(states: TrialStates, id: string): boolean {
  const state = states.get(id);
  return state?.verdict === "error" || state?.recording?.error !== undefined;
}

export function stateAfter(entry: LogEntry, state: TrialState = { replies: [] }): TrialState {
  switch (entry.type) {
    case "reply": {
      // After a damaged line, the later replies answer requests that will not come again.
      if (entry.index > state.replies.length) return state;
      return { ...state, replies: [...state.replies.slice(0, entry.index), entry.exchange] };
    }
    case "recording": {
      const replies = entry.recording.rounds.flatMap((round) => round.exchanges);
      return { recording: entry.recording, replies: replies.length >= state.replies.length ? replies : state.replies };
    }
    case "scoring": {
      // A scoring counts only where its recording could be read.
      if (!state.recording && !state.verdict) return state;
      const { verdict } = entry.scoring;
      return { verdict, replies: verdict === "error" ? state.replies : [] };
    }
  }
}
