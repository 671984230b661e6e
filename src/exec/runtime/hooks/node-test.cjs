// Loaded into every Node process. One that runs node:test is started again with one more reporter, since Node takes
// reporters only from its command line.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { claimResults } = require("./results.cjs");

const TO_STDOUT = "--test-reporter-destination=stdout";

if (!process.env.PATCHBENCH_CLAIMED && runsNodeTest() && claimResults()) {
  const reporter = pathToFileURL(join(__dirname, "../node-tap.mjs"));
  const options = [...process.execArgv, ...impliedOptions(), `--test-reporter=${reporter}`, TO_STDOUT];
  const { spawnSync } = require("node:child_process");
  const { status } = spawnSync(process.execPath, [...options, ...process.argv.slice(1)], { stdio: "inherit" });
  process.exit(status ?? 1);
}

function runsNodeTest() {
  if (process.execArgv.includes("--test")) return true;
  // A forked process would lose the channel to its parent.
  if (process.env.NODE_CHANNEL_FD || process.send) return false;
  try {
    return /(from|require\(|import\()\s*["']node:test["']/.test(readFileSync(process.argv[1] ?? "", "utf8"));
  } catch {
    return false;
  }
}

/** With two reporters, Node no longer assumes the default reporter or its destination. */
function impliedOptions() {
  const given = [...process.execArgv, process.env.NODE_OPTIONS].join(" ");
  if (given.includes("--test-reporter-destination")) return [];
  if (given.includes("--test-reporter")) return [TO_STDOUT];
  const major = Number.parseInt(process.versions.node, 10);
  return [`--test-reporter=${major < 23 ? "tap" : "spec"}`, TO_STDOUT];
}
