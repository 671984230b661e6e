// node:test hands results to its reporter only when the event loop turns, and tests that never wait give it no turn.
// Without this pause before each test, one that loops or exits would take the results before it along.
import { beforeEach } from "node:test";
import { isMainThread } from "node:worker_threads";
import { started } from "./node-tap.mjs";

// Taken now, before a test can replace the timers.
const { setImmediate } = globalThis;

if (isMainThread) {
  // A process that the tests fork is no test file.
  process.execArgv = process.execArgv.filter((option) => !/node-(flush|tap)\.mjs$/.test(option));
  beforeEach(async () => {
    await started;
    await new Promise((resolve) => setImmediate(resolve));
  });
}
