import { existsSync } from "node:fs";
import { join } from "node:path";
import PQueue from "p-queue";
import { UserError } from "../../base/errors.js";
import { didYouMean } from "../../base/suggest.js";
import type { Executor } from "../../exec/executor.js";
import { findProgram, namesIn } from "../../exec/sandbox/programs.js";
import { shownPath } from "../../scenario/user-text.js";
import { type Written, writeDraft } from "../draft.js";
import { draftExercise } from "./exercise.js";
import { TRACKS, type Track } from "./tracks.js";

export interface ImportOrder {
  /** A clone of Aider's polyglot benchmark. */
  source: string;
  /** It gets a suite for each language. */
  out: string;
  languages?: string[];
  exercises?: string[];
}

interface Exercise {
  language: string;
  track: Track;
  name: string;
  folder: string;
}

/** Converts and validates each exercise. One that cannot be scored comes back with the reason, and is not written. */
export async function* importPolyglot(order: ImportOrder, executor: Executor): AsyncGenerator<Written> {
  const exercises = findExercises(order);
  const taken = exercises.map(({ language, name }) => join(order.out, language, name)).find((path) => existsSync(path));
  if (taken) {
    throw new UserError(`${shownPath(taken)} already exists. Choose another --out, --language or --exercise.`);
  }
  const queue = new PQueue({ concurrency: 2 });
  const pending = exercises.map((exercise) => queue.add(() => importOne(exercise, order.out, executor)));
  // A failure is thrown in its turn below, and must not end the process before that.
  for (const each of pending) each.catch(() => queue.clear());
  for (const each of pending) yield await each;
}

function findExercises({ source, languages, exercises: names }: ImportOrder): Exercise[] {
  const all = Object.entries(TRACKS).flatMap(([language, track]) => {
    const practice = join(source, language, "exercises/practice");
    const found = languages && !languages.includes(language) ? [] : namesIn(practice).sort();
    return found.flatMap((name) =>
      name.startsWith(".") ? [] : { language, track, name, folder: join(practice, name) },
    );
  });
  if (all.length === 0) {
    const layout = `${languages?.[0] ?? "LANGUAGE"}/exercises/practice`;
    throw new UserError(`${shownPath(source)} has no ${layout}. Give a clone of Aider-AI/polyglot-benchmark.`);
  }
  const known = all.map(({ name }) => name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown) throw new UserError(`There is no exercise named ${unknown}.${didYouMean(unknown, known)}`);
  return all.filter(({ name }) => names?.includes(name) ?? true);
}

async function importOne(
  { language, track, name, folder }: Exercise,
  out: string,
  executor: Executor,
): Promise<Written> {
  const target = join(out, language, name);
  try {
    const absent = track.programs.find((program) => !findProgram(program));
    if (absent) throw new UserError(`${absent} is not installed.`);
    return await writeDraft(await draftExercise(folder, language, track, executor.blobs), target, executor);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { suite: language, name, path: shownPath(target), valid: false, problems: [error.message] };
  }
}
