// A reporter for node:test. It writes TAP to a file, line by line, so that what the code under test prints cannot
// garble it, and a later hang or exit cannot lose it.
import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import { inspect } from "node:util";

const report = resolve(".patchbench.tap");

let start = () => {};
/** @type {Promise<void>} */
export const started = new Promise((resolve) => {
  start = resolve;
});

/** @param {AsyncIterable<import("node:test/reporters").TestEvent>} events */
export default async function* reporter(events) {
  start();
  for await (const { type, data } of events) {
    if (type === "test:dequeue") write(data.nesting, `# Running: ${escaped(data.name)}`);
    if (type === "test:start") write(data.nesting, `# Subtest: ${escaped(data.name)}`);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const directive = data.skip || data.todo ? " # SKIP" : "";
    write(data.nesting, `${type === "test:pass" ? "ok" : "not ok"} - ${escaped(data.name)}${directive}`);
    if (type === "test:fail") write(data.nesting, `  --- ${JSON.stringify(describe(data.details.error.cause))}`);
  }
  yield "";
}

/** @param {unknown} error */
function describe(error) {
  if (!(error instanceof Error)) return { message: String(error) };
  const message = `${error.name}: ${error.message}`.slice(0, 2000);
  if (
    !("expected" in error && "actual" in error) ||
    !("operator" in error && /^(deep)?(strict)?equal$/i.test(String(error.operator)))
  ) {
    return { message };
  }
  /** @param {unknown} value */
  const shown = (value) =>
    (typeof value === "string" ? value : inspect(value, { depth: 6, breakLength: Infinity })).slice(0, 2000);
  const strings = typeof error.expected === "string" && typeof error.actual === "string";
  return strings ? { message, expected: shown(error.expected), actual: shown(error.actual) } : { message };
}

/** @param {string} name */
function escaped(name) {
  return name.replace(/[\\#]/g, "\\$&").replace(/[\r\n]+/g, " ");
}

/**
 * @param {number} nesting
 * @param {string} line
 */
function write(nesting, line) {
  appendFileSync(report, `${"    ".repeat(nesting)}${line}\n`);
}
