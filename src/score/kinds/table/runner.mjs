// Runs in the executor, as `node runner.mjs JOB RESULT`: calls a function and its variants with a table's cases.
import { readFileSync, writeFileSync } from "node:fs";
import { inspect, isDeepStrictEqual } from "node:util";

/** @typedef {{ args: unknown[], expected?: unknown, throws?: string }} Case */
/** @typedef {{ returns: unknown } | { throws: string } | { endless: true }} Outcome */

const REFERENCE_STEPS = 1_000_000;
const FEWEST_STEPS = 10_000;
/** A variant may take this many times the reference's steps. */
const SLACK = 20;

let stepsLeft = 0;
Object.assign(globalThis, {
  patchbenchStep() {
    stepsLeft -= 1;
    if (stepsLeft < 0) throw new Error("too many steps");
  },
});

const [jobPath = "", resultPath = ""] = process.argv.slice(2);
/** @type {{ name: string, reference: string, variants: string[], cases: Case[] }} */
const job = JSON.parse(readFileSync(jobPath, "utf8"));

const reference = await load(job.reference).catch((error) => {
  console.error(String(error));
  process.exit(1);
});
const rows = job.cases.map((row) => {
  const actual = call(reference, row.args, REFERENCE_STEPS);
  const steps = FEWEST_STEPS + SLACK * (REFERENCE_STEPS - stepsLeft);
  return { args: row.args, actual, wanted: wantedBy(row) ?? actual, steps: "endless" in actual ? FEWEST_STEPS : steps };
});

const wrong = rows.flatMap(({ args, actual, wanted }, index) => {
  if (isDeepStrictEqual(actual, wanted)) return [];
  const called = `${job.name}(${args.map((each) => show(revive(each))).join(", ")})`;
  return { index, text: `${called} ${describe(actual)}, but the table says that it ${describe(wanted)}` };
});

const failing = [];
for (const source of job.variants) {
  const variant = await load(source).catch(() => undefined);
  failing.push(
    variant &&
      rows.flatMap((row, index) => (isDeepStrictEqual(call(variant, row.args, row.steps), row.wanted) ? [] : index)),
  );
}
writeFileSync(resultPath, JSON.stringify({ wrong, failing }));

/**
 * @param {string} source
 * @returns {Promise<Function>}
 */
async function load(source) {
  stepsLeft = REFERENCE_STEPS;
  const loaded = await import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);
  if (typeof loaded[job.name] !== "function") throw new Error(`it exports no function ${job.name}`);
  return loaded[job.name];
}

/**
 * @param {Function} subject
 * @param {unknown[]} args
 * @param {number} steps
 * @returns {Outcome}
 */
function call(subject, args, steps) {
  stepsLeft = steps;
  try {
    const returns = revive(subject(...args.map(revive)));
    return stepsLeft < 0 ? { endless: true } : { returns };
  } catch (error) {
    const overflow = error instanceof RangeError && error.message.includes("call stack");
    if (stepsLeft < 0 || overflow) return { endless: true };
    return { throws: error instanceof Error ? error.constructor.name : show(error) };
  }
}

/**
 * @param {Case} row
 * @returns {Outcome | undefined}
 */
function wantedBy(row) {
  if (row.throws) return { throws: row.throws };
  return "expected" in row ? { returns: revive(row.expected) } : undefined;
}

/**
 * A deep copy, so that no call sees what another did to its arguments. `{"$js":"NaN"}` and its like become the values
 * that they name, and -0 becomes 0.
 * @param {unknown} value
 * @returns {unknown}
 */
function revive(value) {
  if (value === 0) return 0;
  if (Array.isArray(value)) return value.map(revive);
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const name = "$js" in value && typeof value.$js === "string" ? value.$js : "";
  if (name === "undefined") return undefined;
  if (/^(NaN|-?Infinity)$/.test(name)) return Number(name);
  if (/^-?\d+n$/.test(name)) return BigInt(name.slice(0, -1));
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, revive(inner)]));
}

/** @param {Outcome} outcome */
function describe(outcome) {
  if ("endless" in outcome) return "does not end";
  return "throws" in outcome ? `throws ${outcome.throws}` : `returns ${show(outcome.returns)}`;
}

/** @param {unknown} value */
function show(value) {
  const text = inspect(value, { breakLength: Infinity, compact: true, maxArrayLength: 20, maxStringLength: 100 });
  return text.replace(/(?! )[\p{Z}\p{Cf}]/gu, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`);
}
