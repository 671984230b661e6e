import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../base/text.js";
import { namesIn } from "../../exec/sandbox/programs.js";
import { TRACKS, type Track } from "./tracks.js";

export const PRACTICE = "exercises/practice";

export interface Exercise {
  language: string;
  track: Track;
  name: string;
  folder: string;
}

/** The exercises in a clone of Aider's polyglot benchmark, or of one of Exercism's tracks. */
export function listExercises(source: string): Exercise[] {
  const isOneTrack = existsSync(join(source, PRACTICE));
  return Object.entries(TRACKS).flatMap(([language, track]) => {
    if (isOneTrack && language !== languageOfTrack(source)) return [];
    const practice = join(source, isOneTrack ? "" : language, PRACTICE);
    const names = namesIn(practice).filter((name) => !name.startsWith("."));
    return names.sort().map((name) => ({ language, track, name, folder: join(practice, name) }));
  });
}

function languageOfTrack(source: string): unknown {
  try {
    return JSON.parse(decodeText(readFileSync(join(source, "config.json")))).slug;
  } catch {
    return undefined;
  }
}
