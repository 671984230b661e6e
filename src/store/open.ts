import { basename } from "node:path";
import type { Job } from "../schema/job.js";
import type { Recording } from "../schema/recording.js";
import type { Run, RunSource } from "../schema/run.js";
import type { Scoring, Trial } from "../schema/scoring.js";
import { folderBlobs } from "./blob-folder.js";
import { findRun } from "./find.js";
import type { Span } from "./lines.js";
import { readEntry, readLog } from "./log.js";
import { readManifest } from "./manifest.js";

export { findRun, listRuns } from "./find.js";

/** A run that keeps only the places of its trials in memory, and reads each when it is wanted. */
export interface RunStream extends RunSource {
  /** The jobs of the scored trials. */
  jobs: Iterable<Job>;
  trial(id: string): Trial | undefined;
  /** Recordings that a stopped run had no time to score. */
  unscored: Iterable<Recording>;
}

/** Opens a folder, a name in `results/`, or `latest`. It changes nothing and runs nothing. */
export function openRun(reference = "latest"): Run {
  const { latest, ...run } = readRun(
    reference,
    ({ recording }) => recording,
    ({ scoring }) => scoring,
  );
  const trials = [...latest.values()].flatMap(({ recording, scoring }) => (scoring ? [{ recording, scoring }] : []));
  return { ...run, trials };
}

/** As `openRun`, for commands whose memory must not grow with the run. */
export function streamRun(reference = "latest"): RunStream {
  const { latest, ...run } = readRun(
    reference,
    ({ span }) => span,
    ({ span }) => span,
  );
  const recordingAt = (span: Span): Recording => readEntry(run.folder, "recording", span).recording;
  const trial = (id: string): Trial | undefined => {
    const spans = latest.get(id);
    if (!spans?.scoring) return undefined;
    return {
      recording: recordingAt(spans.recording),
      scoring: readEntry(run.folder, "scoring", spans.scoring).scoring,
    };
  };
  return {
    ...run,
    trial,
    trials: lazily(latest, trial),
    jobs: lazily(latest, (_, { recording, scoring }) => (scoring ? recordingAt(recording).job : undefined)),
    unscored: lazily(latest, (_, { recording, scoring }) => (scoring ? undefined : recordingAt(recording))),
  };
}

/** Finds each trial's latest recording, and the latest scoring of that one. `latest` is in order of id. */
function readRun<KeptRecording, KeptScoring>(
  reference: string,
  keepRecording: (entry: { recording: Recording; span: Span }) => KeptRecording,
  keepScoring: (entry: { scoring: Scoring; span: Span }) => KeptScoring,
): Omit<RunSource, "trials"> & { latest: Map<string, { recording: KeptRecording; scoring?: KeptScoring }> } {
  const folder = findRun(reference);
  const manifest = readManifest(folder);
  const warnings: string[] = [];
  const found = new Map<string, { rounds: number; recording: KeptRecording; scoring?: KeptScoring }>();
  for (const entry of readLog(folder, (message) => warnings.push(message))) {
    if (entry.type === "recording") {
      found.set(entry.id, { rounds: entry.recording.rounds.length, recording: keepRecording(entry) });
    } else if (entry.type === "scoring") {
      const trial = found.get(entry.id);
      // With another number of rounds, the scoring belongs to a recording whose line is damaged.
      if (trial?.rounds === entry.scoring.rounds.length) trial.scoring = keepScoring(entry);
    }
  }
  const latest = new Map([...found].sort(([a], [b]) => (a < b ? -1 : 1)));
  return { name: basename(folder), folder, manifest, blobs: folderBlobs(folder), warnings, latest };
}

/** Calls `read` anew each time that the result is gone through, and leaves out what it does not find. */
function lazily<Place, Item>(
  places: Map<string, Place>,
  read: (id: string, place: Place) => Item | undefined,
): Iterable<Item> {
  return {
    *[Symbol.iterator]() {
      for (const [id, place] of places) {
        const item = read(id, place);
        if (item !== undefined) yield item;
      }
    },
  };
}
