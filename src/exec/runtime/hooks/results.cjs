// What the hooks that run in Node share. They write TAP to a file, test by test, so that what the code under test
// prints cannot garble it, and a later hang or exit cannot lose it.
const { appendFileSync } = require("node:fs");
const { basename, relative, resolve } = require("node:path");
const { isMainThread } = require("node:worker_threads");

const FILE = process.env.PATCHBENCH_RESULTS ?? resolve(".patchbench.tap");
const ROOT = process.env.PATCHBENCH_ROOT ?? process.cwd();
const LONGEST_TEXT = 2000;

/** @typedef {{ message?: string, expected?: string, actual?: string }} Failure */

let reported = 0;
/** Drawn now, before a test can replace `Math.random`. */
let serial = Math.floor(Math.random() * 2 ** 40) + process.pid;

/**
 * Whether this process is to report its tests. Only the outermost runner is: one that a test starts is part of that
 * test, and its own tests may be meant to fail.
 */
function claimResults() {
  if (!isMainThread || !process.env.PATCHBENCH_RESULTS || process.env.PATCHBENCH_CLAIMED) return false;
  process.env.PATCHBENCH_CLAIMED = "1";
  return true;
}

/**
 * @param {string[]} names From the outermost suite to the test.
 * @param {"passed" | "failed" | "skipped"} status
 * @param {Failure} [failure]
 */
function report(names, status, failure = {}) {
  const name = names
    .filter(Boolean)
    .join(" > ")
    .replace(/[\\#]/g, "\\$&")
    .replace(/[\r\n]+/g, " ");
  const details = JSON.stringify(failure, (_key, value) =>
    typeof value === "string" ? value.slice(0, LONGEST_TEXT) : value,
  );
  // The space after a name keeps a final brace from opening a block of subtests.
  const lines = {
    passed: `ok - ${name} \n`,
    skipped: `ok - ${name} # SKIP\n`,
    failed: `not ok - ${name} \n  ---\n  ${details}\n  ...\n`,
  };
  write(status, lines[status]);
  reported += 1;
}

/** Records that the runner came to its end. */
function finish() {
  write("plan", `1..${reported}\n`);
}

/**
 * Writes a record under its seal, which reports/sealed.ts checks.
 * @param {string} kind
 * @param {string} lines
 */
function write(kind, lines) {
  serial += 1;
  const seal = [...`${kind} ${serial}`].reduce((sum, letter) => (sum * 8191 + letter.charCodeAt(0)) % 999_999_937, 0);
  appendFileSync(FILE, `# ${serial} ${seal}\n${lines}`);
}

/**
 * A path as it stands in a test's name, the same wherever the copy is.
 * @param {string} path
 */
function shownPath(path) {
  return relative(ROOT, path);
}

/**
 * Whether Node was started on a script of this name.
 * @param {RegExp} name
 */
function isProgram(name) {
  return name.test(basename(process.argv[1] ?? ""));
}

/**
 * Adds options to this process's command line, in front of a `--`.
 * @param {string[]} options
 */
function addOptions(...options) {
  const end = process.argv.indexOf("--");
  process.argv.splice(end === -1 ? process.argv.length : end, 0, ...options);
}

module.exports = { addOptions, claimResults, finish, isProgram, report, shownPath };
