import { shellWord } from "../../base/plain-text.js";

/** Options whose value is a path, but not that of a test to run. */
const TAKES_PATH =
  /^(-[cmpr]|--(config|require|import|(experimental-)?loader|file|rootdir|rootDir|root|dir|ignore|exclude|deselect))$/;
/** A threshold of coverage cannot be met by a part of the tests. */
const COVERAGE = /^--(cov|coverage|experimental-test-coverage)\b/;
const COVERAGE_TAKES_VALUE = /^--cov-(report|config|fail-under)$/;

/** Narrows the command of a runner that takes test files as its arguments. `words` start with its own name. */
export function withFiles(words: string[], testFiles: string[], isPath: (word: string) => boolean): string[] {
  const kept = words.filter((word, index) => {
    const previous = words[index - 1];
    if (previous === undefined || TAKES_PATH.test(previous)) return true;
    return !isPath(word) && !COVERAGE.test(word) && !COVERAGE_TAKES_VALUE.test(previous);
  });
  return [...kept, ...testFiles.map(shellWord)];
}
