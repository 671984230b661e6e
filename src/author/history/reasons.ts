/** Why a commit is passed over, in words that follow a number of commits. */
export const REASONS = {
  "no-code": "no change to the code",
  "no-tests": "no change to the tests",
  merge: "a merge, whose commits count by themselves",
  first: "no earlier commit to start from",
  "too-large": "too large a change",
  unwritable: "a change that Aider cannot make",
  "setup-fails": "setup fails",
  "no-results": "no test can be run",
  "fails-after": "the tests fail after the change",
  "passes-before": "the tests pass before the change",
  invalid: "the scenario is not valid",
} as const;

export type Reason = keyof typeof REASONS;
