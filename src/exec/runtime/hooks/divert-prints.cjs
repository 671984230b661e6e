// Loaded into every Node process. Where standard output is the test command's own, and so may be read as TAP, what
// the code under test prints goes to standard error instead. Output that a test captures is left alone.
const fs = require("node:fs");
const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { isMainThread } = require("node:worker_threads");

/** The shell keeps the command's standard output open under this number. */
const COMMAND_OUTPUT = 9;

const { fstatSync } = fs;
const { PATCHBENCH_ROOT = "", PATCHBENCH_UNDER_TEST } = process.env;

if (isMainThread && PATCHBENCH_UNDER_TEST && printsToCommandOutput()) {
  const underTest = new Set(PATCHBENCH_UNDER_TEST.split("\n").map((path) => resolve(PATCHBENCH_ROOT, path)));
  underTest.delete(process.argv[1] ?? "");
  const { stdout, stderr } = process;
  const { write } = stdout;
  const commandOutput = process.env.PATCHBENCH_OUTPUT;
  stdout.write = (/** @type {unknown[]} */ ...args) =>
    Reflect.apply(write, underTest.has(callerFile()) ? stderr : stdout, args);
  for (const name of /** @type {const} */ (["writeSync", "writeFileSync", "appendFileSync"])) {
    const plain = fs[name];
    /** @type {(target: unknown, ...rest: unknown[]) => unknown} */
    const diverting = (target, ...rest) => {
      const isOutput = typeof target === "number" && (target === 1 || target === COMMAND_OUTPUT);
      const diverts = isOutput && inodeOf(target) === commandOutput && underTest.has(callerFile());
      return Reflect.apply(plain, fs, [diverts ? 2 : target, ...rest]);
    };
    Object.assign(fs, { [name]: diverting });
  }
}

function printsToCommandOutput() {
  // Not every program hands the descriptor on to its children, so the first process notes what it stands for.
  process.env.PATCHBENCH_OUTPUT ??= inodeOf(COMMAND_OUTPUT);
  const inode = inodeOf(1);
  return inode !== "0" && inode === process.env.PATCHBENCH_OUTPUT;
}

/** @param {number} descriptor */
function inodeOf(descriptor) {
  try {
    return String(fstatSync(descriptor, { bigint: true }).ino);
  } catch {
    return "0";
  }
}

/** The nearest file on the stack that is neither Node's own nor this one. */
function callerFile() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = 20;
  Error.prepareStackTrace = (_error, frames) => frames.map((frame) => frame.getFileName());
  const files = /** @type {(string | null)[]} */ (/** @type {unknown} */ (new Error().stack));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const file = files.find((each) => each && each !== __filename && !each.startsWith("node:")) ?? "";
  return file.startsWith("file:") ? fileURLToPath(file) : file;
}
