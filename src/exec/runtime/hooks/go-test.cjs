// `go test` starts each package's tests through this file. With -test.v=test2json, Go's testing package puts a
// control character in front of its own lines, which tells them from what the code prints.
const { claimResults, finish, report, shownPath } = require("./results.cjs");
const { binaryHolds, runBinary } = require("./test-binary.cjs");

const MARK = "\x16";
/** @type {Record<string, "passed" | "failed" | "skipped">} */
const STATUS = { PASS: "passed", FAIL: "failed", SKIP: "skipped" };

const [program = "", ...args] = process.argv.slice(1);
const isVerbosity = (/** @type {string} */ option) => /^-test\.v(=|$)/.test(option);
const verbosity = args.findLast(isVerbosity);

/** @type {Map<string, string>} */
const printedBy = new Map();
/** @type {Map<string, string>} */
const subtestStatus = new Map();
let running = "";

if (program.endsWith(".test") && binaryHolds(program, "test2json") && claimResults()) {
  runBinary(program, ["-test.v=test2json", ...args.filter((option) => !isVerbosity(option))], readLine);
} else {
  runBinary(program, args);
}

/** @param {string} line */
function readLine(line) {
  const [printed = "", own = ""] = line.split(MARK);
  if (printed) printedBy.set(running, `${printedBy.get(running) ?? ""}${printed.trim()}\n`);
  const [, word = "", ended] = /^\s*--- (PASS|FAIL|SKIP): (\S+)/.exec(own) ?? [];
  if (ended) reportTest(ended, STATUS[word] ?? "failed");
  if (own.startsWith("=== ")) running = own.split(/\s+/)[2] ?? "";
  if (own === "PASS" || own === "FAIL") finish();

  if (verbosity === "-test.v=test2json") console.log(line);
  else if (verbosity || !/^\s*(=== |--- PASS|--- SKIP)/.test(own)) console.log(printed + own);
  else if (printed) console.log(printed);
}

/**
 * A test with subtests is reported only where it fails and none of them does.
 * @param {string} name
 * @param {"passed" | "failed" | "skipped"} status
 */
function reportTest(name, status) {
  const inner = subtestStatus.get(name);
  if (inner === undefined || (status === "failed" && inner !== "failed")) {
    report([shownPath(process.cwd()), name], status, { message: printedBy.get(name) });
  }
  for (const slash of name.matchAll(/\//g)) {
    const parent = name.slice(0, slash.index);
    if (subtestStatus.get(parent) !== "failed") subtestStatus.set(parent, status);
  }
}
