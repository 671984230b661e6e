// For the hooks through which `go test` and `cargo test` start the programs that they have built.
const { spawn } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");

/**
 * Runs the program, and ends as it did. With `onLine`, its standard output goes there and is not printed.
 * @param {string} program
 * @param {string[]} args
 * @param {(line: string) => void} [onLine]
 * @returns {Promise<void>}
 */
function runBinary(program, args, onLine) {
  const child = spawn(program, args, { stdio: ["inherit", onLine ? "pipe" : "inherit", "inherit"] });
  if (onLine && child.stdout) createInterface({ input: child.stdout }).on("line", onLine);
  return new Promise((resolve) => {
    child.on("close", (code) => {
      process.exitCode = code ?? 1;
      resolve();
    });
  });
}

/**
 * Whether a program holds this text of its help. One that lacks an option would refuse to start with it.
 * @param {string} program
 * @param {string} text
 */
function binaryHolds(program, text) {
  return readFileSync(program).includes(text);
}

module.exports = { binaryHolds, runBinary };
