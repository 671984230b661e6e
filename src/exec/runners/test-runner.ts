/** What patchbench knows of one test runner. */
export interface TestRunner {
  name: string;
  /** Matches a command that starts it. */
  command: RegExp;
  /** How it is made to report each test, however it is started. */
  hook: Hook;
  /** Matches the paths that it takes for tests. */
  testFiles: RegExp;
  /** Matches the paths of files that configure it, or could stand in for it. */
  configFiles?: RegExp;
  /** Its parts of files that also hold other settings: by the file's name, the keys that lead to each part. */
  sections?: Record<string, string[][]>;
  /** For tests that stand inside source files: the reply's text with the scenario's tests in place of its own. */
  restoreInlineTests?(file: SourceFile): Promise<string>;
  /** The words of its command, changed to run only these test files. `undefined` where that cannot be done. */
  narrow(words: string[], testFiles: string[], isPath: (word: string) => boolean): string[] | undefined;
}

/** A variable of the environment through which a runner loads a file of `runtime/hooks`. */
export interface Hook {
  variables: string[];
  /** Shell text between double quotes. It goes in front of the variable's value, with `separator` between. */
  value: string;
  /** With none, a value that the command sets is left as it is. */
  separator?: string;
  /** Programs in front of which a script may set the variable anew. They get the hook back. */
  programs: string[];
}

/** One file in three versions. That of a file which does not exist is "". */
export interface SourceFile {
  path: string;
  start: string;
  solved: string;
  reply: string;
}

export interface NamedText {
  path: string;
  text: string;
}

/** What lies around a source file. The parts that can be large are read only on demand. */
export interface Surroundings {
  /** The text of the command, and of the scripts and files that configure it. */
  settings(): string;
  /** The text of the scenario's tests in Python and JavaScript. */
  tests(): string;
  /** Every file in those languages that the tests will see. */
  texts(): NamedText[];
  /** Those that the task is about, as the reference has them. */
  task: NamedText[];
}
