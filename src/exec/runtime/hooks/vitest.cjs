// Loaded into every Node process. In Vitest, it adds a reporter.
const { join } = require("node:path");
const { addOptions, claimResults, isProgram } = require("./results.cjs");

if (isProgram(/^vitest(\.mjs)?$/) && claimResults()) {
  if (!process.argv.some((option) => option.startsWith("--reporter"))) addOptions("--reporter=default");
  addOptions(`--reporter=${join(__dirname, "vitest-reporter.mjs")}`);
}
