import { existsSync } from "node:fs";
import { join } from "node:path";
import PQueue from "p-queue";
import { UserError } from "../../base/errors.js";
import { didYouMean } from "../../base/suggest.js";
import type { Executor } from "../../exec/executor.js";
import { findProgram } from "../../exec/sandbox/programs.js";
import { shownPath } from "../../scenario/user-text.js";
import { type Written, writeDraft } from "../draft.js";
import { draftExercise } from "./exercise.js";
import { type Exercise, listExercises, PRACTICE } from "./list.js";

export interface ImportOrder {
  /** A clone of Aider's polyglot benchmark, or of one of Exercism's tracks. */
  source: string;
  /** It gets a suite for each language. */
  out: string;
  languages?: string[];
  exercises?: string[];
}

/** Converts and validates each exercise. One that cannot be scored comes back with the reason, and is not written. */
export async function* importPolyglot(order: ImportOrder, executor: Executor): AsyncGenerator<Written> {
  const exercises = chooseExercises(order);
  const taken = exercises.map(({ language, name }) => join(order.out, language, name)).find((path) => existsSync(path));
  if (taken) {
    throw new UserError(`${shownPath(taken)} already exists. Choose another --out, --language or --exercise.`);
  }
  const queue = new PQueue({ concurrency: 2 });
  const pending = exercises.map((exercise) => queue.add(() => importExercise(exercise, order.out, executor)));
  // A failure is thrown in its turn below, and must not end the process before that.
  for (const each of pending) each.catch(() => queue.clear());
  for (const each of pending) yield await each;
}

function chooseExercises({ source, languages, exercises: names }: ImportOrder): Exercise[] {
  const all = listExercises(source).filter(({ language }) => languages?.includes(language) ?? true);
  if (all.length === 0) {
    const layout = `${languages?.[0] ?? "LANGUAGE"}/${PRACTICE}`;
    throw new UserError(`${shownPath(source)} has no ${layout}. Give a clone of Aider-AI/polyglot-benchmark.`);
  }
  const known = all.map(({ name }) => name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown) throw new UserError(`There is no exercise named ${unknown}.${didYouMean(unknown, known)}`);
  return all.filter(({ name }) => names?.includes(name) ?? true);
}

/** Writes one exercise to `OUT/LANGUAGE/NAME`. With `keepInvalid` it stays there even if it cannot be scored. */
export async function importExercise(
  { language, track, name, folder }: Exercise,
  out: string,
  executor: Executor,
  { keepInvalid = false } = {},
): Promise<Written> {
  const target = join(out, language, name);
  try {
    const absent = track.programs.find((program) => !findProgram(program));
    if (absent) throw new UserError(`${absent} is not installed.`);
    const draft = await draftExercise(folder, language, track, executor.blobs);
    return await writeDraft(draft, target, executor, keepInvalid);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { suite: language, name, path: shownPath(target), valid: false, problems: [error.message] };
  }
}
