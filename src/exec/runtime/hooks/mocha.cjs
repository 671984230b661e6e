// Loaded into every Node process. In Mocha, it adds a listener, since Mocha takes only one reporter.
const { join } = require("node:path");
const { addOptions, claimResults, isProgram } = require("./results.cjs");

if (isProgram(/^_?mocha(\.c?js)?$/) && claimResults()) addOptions("--require", join(__dirname, "mocha-listener.cjs"));
