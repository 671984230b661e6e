// A reporter for node:test. It reports the innermost tests, and a suite only where it fails by itself.
import { createRequire } from "node:module";
import { inspect } from "node:util";

// To import a CommonJS file, Node would first load a parser, in every run of the tests.
/** @type {typeof import("./hooks/results.cjs")} */
const results = createRequire(import.meta.url)("./hooks/results.cjs");

let start = () => {};
/** @type {Promise<void>} */
export const started = new Promise((resolve) => {
  start = resolve;
});

/** @param {AsyncIterable<import("node:test/reporters").TestEvent>} events */
export default async function* reporter(events) {
  start();
  /** @type {{ name: string, hasSubtests: boolean }[]} */
  const open = [];
  const names = () => open.map(({ name }) => name);
  /** @param {number} nesting */
  const failUnfinished = (nesting) => {
    if (open.length > nesting) results.report(names(), "failed", { message: "It never ended." });
    open.splice(nesting);
  };
  for await (const { type, data } of events) {
    if (type === "test:start") {
      failUnfinished(data.nesting);
      for (const suite of open) suite.hasSubtests = true;
      open.push({ name: data.name, hasSubtests: false });
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    failUnfinished(data.nesting + 1);
    const error = type === "test:fail" ? data.details.error : undefined;
    const failsBySubtests = error && "failureType" in error && error.failureType === "subtestsFailed";
    if (data.skip || data.todo) results.report(names(), "skipped");
    else if (error && !failsBySubtests) results.report(names(), "failed", describe(error.cause));
    else if (!error && !open.at(-1)?.hasSubtests) results.report(names(), "passed");
    open.pop();
  }
  failUnfinished(0);
  results.finish();
  yield "";
}

/**
 * Two strings that should be equal are given whole, so that an invisible difference can be named.
 * @param {unknown} error
 * @returns {import("./hooks/results.cjs").Failure}
 */
function describe(error) {
  if (!(error instanceof Error)) return { message: typeof error === "string" ? error : inspect(error) };
  const message = `${error.name}: ${error.message}`;
  const { operator, expected, actual } = /** @type {Partial<import("node:assert").AssertionError>} */ (error);
  const comparesStrings = typeof expected === "string" && typeof actual === "string";
  return comparesStrings && /^(deep)?(strict)?equal$/i.test(operator ?? "")
    ? { message, expected, actual }
    : { message };
}
