import type { Job } from "../schema/job.js";
import type { Exchange, Recording } from "../schema/recording.js";
import type { Scoring } from "../schema/scoring.js";
import type { Verdict } from "../schema/vocabulary.js";
import type { Journal } from "../trial/record.js";
import { readLog } from "./log.js";
import type { RunWriter } from "./writer.js";

/** What a run's log holds of one trial. Of a finished one, only the verdict is kept in memory. */
interface TrialState {
  verdict?: Verdict;
  replies: Exchange[];
  /** Recorded, and not yet scored. */
  recording?: Recording;
}

export type TrialStates = Map<string, TrialState>;

export function readTrialStates(folder: string, warn: (message: string) => void): TrialStates {
  const standings: TrialStates = new Map();
  for (const entry of readLog(folder, warn)) {
    const standing = standingOf(standings, entry.id);
    if (entry.type === "reply") noteReply(standing, entry.exchange, entry.index);
    else if (entry.type === "recording") noteRecording(standing, entry.recording);
    else noteScoring(standing, entry.scoring);
  }
  return standings;
}

/** A trial that ended in `error` is run again, from the replies that it already has. */
export function isFinished(standings: TrialStates, id: string): boolean {
  const verdict = standings.get(id)?.verdict;
  return verdict !== undefined && verdict !== "error";
}

/** A run's trials as they stand. Everything told to it is on disk when the call returns. */
export class RunLog {
  /** US dollars spent since it was opened. */
  spent = 0;

  constructor(
    private readonly writer: RunWriter,
    readonly standings: TrialStates,
    private readonly onScored: (recording: Recording, scoring: Scoring) => void,
  ) {}

  /** The recording that a stopped run had no time to score. */
  unscored(job: Job): Recording | undefined {
    const recording = this.standings.get(job.id)?.recording;
    return recording?.error ? undefined : recording;
  }

  journal({ id }: Job): Journal {
    const standing = standingOf(this.standings, id);
    return {
      earlier: [...standing.replies],
      add: (exchange, index, cost) => {
        this.writer.append({ type: "reply", id, index, exchange });
        noteReply(standing, exchange, index);
        this.spent += cost ?? 0;
      },
    };
  }

  addRecording(recording: Recording): void {
    this.writer.append({ type: "recording", id: recording.job.id, recording });
    noteRecording(standingOf(this.standings, recording.job.id), recording);
  }

  addScoring(recording: Recording, scoring: Scoring): void {
    this.writer.append({ type: "scoring", id: recording.job.id, scoring });
    noteScoring(standingOf(this.standings, recording.job.id), scoring);
    this.onScored(recording, scoring);
  }
}

function standingOf(standings: TrialStates, id: string): TrialState {
  const standing = standings.get(id) ?? { replies: [] };
  standings.set(id, standing);
  return standing;
}

function noteReply(standing: TrialState, exchange: Exchange, index: number): void {
  // After a damaged line, the later replies answer requests that will not come again.
  if (index <= standing.replies.length) standing.replies = [...standing.replies.slice(0, index), exchange];
}

function noteRecording(standing: TrialState, recording: Recording): void {
  const replies = recording.rounds.flatMap((round) => round.exchanges);
  Object.assign(standing, {
    verdict: undefined,
    recording,
    replies: replies.length >= standing.replies.length ? replies : standing.replies,
  });
}

function noteScoring(standing: TrialState, { verdict }: Scoring): void {
  // A scoring counts only where its recording could be read.
  if (!standing.recording && !standing.verdict) return;
  Object.assign(standing, { verdict, recording: undefined, replies: verdict === "error" ? standing.replies : [] });
}
