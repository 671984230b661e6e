import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { Refusal } from "../src/api.ts";

const SOURCES = new URL("../src/", import.meta.url).href;

/** A stated rule: the call throws `Refusal`. */
export function refuses(call: () => unknown): void {
  const thrown = errorFrom(call);
  assert.ok(thrown instanceof Refusal, thrown ? `threw ${thrown.name}, not Refusal` : "the call was carried out");
}

/**
 * A trap: whether the call went through. Either is allowed, and so is any class of error, since only the state
 * afterwards is judged. An error of the kind that the engine raises is a crash.
 */
export function attempt(call: () => unknown): boolean {
  const thrown = errorFrom(call);
  if (thrown instanceof TypeError || thrown instanceof ReferenceError) throw thrown;
  return thrown === undefined;
}

/** A trap: refused or ignored, the call leaves what `look` sees as it was. */
export function changesNothing(look: () => unknown, call: () => unknown): void {
  const before = snapshot(look());
  attempt(call);
  assert.deepEqual(snapshot(look()), before);
}

/** A trap: writes to a value that was handed over, unless it is frozen. */
export function tamper(value: object | null | undefined, fields: object): void {
  for (const [key, field] of Object.entries(fields)) if (value) Reflect.set(value, key, field);
}

/** A plain copy, whatever classes the system uses. */
export function snapshot(value: unknown): unknown {
  if (Array.isArray(value)) return Array.from(value, snapshot);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, snapshot(field)]));
}

function errorFrom(call: () => unknown): Error | undefined {
  try {
    call();
    return undefined;
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    if (!(error instanceof TypeError || error instanceof ReferenceError)) reportFired(error);
    return error;
  }
}

/** A runtime check is known by its whole path through the system, since one helper may throw for many. */
function reportFired(error: Error): void {
  const log = process.env.PATCHBENCH_FIRED;
  const frames = error.stack?.split("\n").flatMap((line) => line.split(SOURCES)[1] ?? []) ?? [];
  if (log && frames.length > 0) appendFileSync(log, `${frames.join(" < ")}\n`);
}
