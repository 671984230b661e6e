// Loaded into every Node process. In Jest, it names itself as the results processor, which leaves the reporters alone.
const { writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { addOptions, claimResults, finish, isProgram, report, shownPath } = require("./results.cjs");

/**
 * @typedef {{ ancestorTitles: string[], title: string, status: string, failureMessages: string[] }} Test
 * @typedef {{ testFilePath: string, testResults: Test[], testExecError?: { message: string } }} TestFile
 */

const isCreateReactApp = /react-scripts\/scripts\/test(\.js)?$/.test(process.argv[1] ?? "");
if ((isProgram(/^jest(\.js)?$/) || isCreateReactApp) && claimResults()) {
  // Jest reads the package.json above a processor, and a sandbox may refuse it patchbench's own.
  const processor = join(tmpdir(), `patchbench-jest-${process.pid}.cjs`);
  writeFileSync(processor, `module.exports = require(${JSON.stringify(__filename)});`);
  addOptions(`--testResultsProcessor=${processor}`);
}

/** @param {{ testResults: TestFile[] }} run */
module.exports = (run) => {
  for (const { testFilePath, testResults, testExecError } of run.testResults) {
    const file = shownPath(testFilePath);
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      const message = failureMessages[0]?.split(/\n\s+at /)[0];
      const ran = status === "passed" || status === "failed";
      report([file, ...ancestorTitles, title], ran ? status : "skipped", { message });
    }
    if (testExecError) report([file], "failed", { message: testExecError.message });
  }
  finish();
  return run;
};
