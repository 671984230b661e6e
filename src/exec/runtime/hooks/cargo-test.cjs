// Cargo starts each test program through this file. Rust's test harness writes its results to a log of their own,
// apart from what the code prints.
const { existsSync, readFileSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { basename, join } = require("node:path");
const { claimResults, finish, report, shownPath } = require("./results.cjs");
const { binaryHolds, runBinary } = require("./test-binary.cjs");

/** An entry is `ok NAME`, `failed NAME` or `ignored NAME`. A message may stand in front of the name. */
const ENTRY = /^(ok|failed|ignored)(?:: [\s\S]*?)? (\S+)\n(?=ok |failed|ignored|$(?![\s\S]))/gm;
/** @type {Record<string, "passed" | "failed" | "skipped">} */
const STATUS = { ok: "passed", failed: "failed", ignored: "skipped" };

const [program = "", ...args] = process.argv.slice(1);

if (binaryHolds(program, "Write logs to the specified file") && claimResults()) runTests();
else runBinary(program, args);

async function runTests() {
  const log = join(tmpdir(), `patchbench-cargo-${process.pid}.log`);
  let output = "";
  await runBinary(program, ["--logfile", log, ...args], (line) => {
    output += `${line}\n`;
    console.log(line);
  });
  const target = basename(program).replace(/-[0-9a-f]+$/, "");
  const entries = existsSync(log) ? readFileSync(log, "utf8") : "";
  rmSync(log, { force: true });
  for (const [, word = "", name = ""] of entries.matchAll(ENTRY)) {
    const message = output.split(`---- ${name} stdout ----\n`)[1]?.split(/^(?:---- |failures:|note: run with)/m)[0];
    report([shownPath(process.cwd()), target, name], STATUS[word] ?? "failed", { message });
  }
  if (/^test result: /m.test(output)) finish();
}
