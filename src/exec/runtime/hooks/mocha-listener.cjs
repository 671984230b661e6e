const { realpathSync } = require("node:fs");
const { createRequire } = require("node:module");
const { finish, report } = require("./results.cjs");

/** @typedef {{ titlePath(): string[] }} Test */

// In parallel mode the main process hears of every test, so a worker has nothing to add.
if (process.env.MOCHA_WORKER_ID === undefined) {
  const loaded = createRequire(realpathSync(process.argv[1] ?? ""))("mocha");
  const { prototype } = loaded.default ?? loaded;
  const { run } = prototype;
  /** @param {unknown[]} args */
  prototype.run = function (...args) {
    prototype.run = run;
    return listenTo(run.apply(this, args));
  };
}

/** @param {import("node:events").EventEmitter} runner */
function listenTo(runner) {
  runner.on("pass", (/** @type {Test} */ test) => report(test.titlePath(), "passed"));
  runner.on("pending", (/** @type {Test} */ test) => report(test.titlePath(), "skipped"));
  // A hook that fails comes here too, under a title of its own.
  runner.on("fail", (/** @type {Test} */ test, /** @type {Error} */ error) =>
    report(test.titlePath(), "failed", { message: error?.message }),
  );
  runner.on("end", finish);
  return runner;
}
