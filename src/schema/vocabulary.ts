// Each word is defined once, with its meaning. This file imports nothing, so that light commands start fast.

/** The judgement of a trial: the first that holds. */
export const VERDICTS = {
  error: "The endpoint, Aider or patchbench failed.",
  pass: "The final files pass every check.",
  format: "The final files fail, and extracted code that did not land passes.",
  truncated: "The last reply was cut off, or the prompt did not fit the context.",
  "no-edit": "No reply holds code.",
  logic: "Every edit landed as meant, or was superseded by one that did, and the code fails.",
  both: "An edit stayed lost, and the code fails with it too.",
  undetermined: "An edit stayed lost, and what it meant cannot be told.",
} as const;
export type Verdict = keyof typeof VERDICTS;

/** What Aider did with one reply: the first that holds. */
export const EFFECTS = {
  none: "The reply holds no code.",
  exact: "Every block matched, and the files are byte for byte as meant.",
  lenient: "The files are as meant, but not by exact match, or with drift.",
  misapplied: "Something was written that was not meant, whatever Aider reported.",
  partial: "Some blocks landed and others did not.",
  rejected: "Nothing landed, and Aider said so.",
  dropped: "Nothing landed, and Aider reported no failure.",
} as const;
export type Effect = keyof typeof EFFECTS;

/** How a block's SEARCH text stands in the file. */
export const MATCHES = {
  exact: "Whole lines, byte for byte, once.",
  ambiguous: "Whole lines, byte for byte, more than once.",
  empty: "There is no SEARCH text.",
  none: "Not found byte for byte.",
} as const;
export type Match = keyof typeof MATCHES;

/** Why a block missed, or did something other than it seems to. Several may apply. */
export const CAUSES = {
  "already-applied": "The file already holds the REPLACE text.",
  stale: "SEARCH matches the file as it was in an earlier round.",
  overlap: "An earlier block of the same reply changed these lines.",
  "not-in-file": "SEARCH quotes text that the file does not have.",
  "no-change": "SEARCH and REPLACE are the same.",
  "empty-search": "SEARCH is empty, and the file has text.",
  indentation: "The leading whitespace differs.",
  "trailing-space": "The whitespace at the end of a line differs.",
  "blank-lines": "Blank lines were added or left out.",
  reflowed: "The same code is broken into lines, or spaced, differently.",
  "line-endings": "The file and the reply end their lines differently.",
  unicode: "Characters that look alike, or cannot be seen, differ.",
  escaping: "Characters were escaped or unescaped.",
  "line-prefixes": "Lines carry line numbers or diff marks.",
  "partial-line": "SEARCH starts or ends inside a line.",
  elision: "A placeholder stands for code that was left out.",
  "skipped-lines": "SEARCH leaves out lines of the file without saying so.",
  "near-miss": "SEARCH differs from the file by a few characters.",
  markers: "The block's markers or fence are missing or damaged.",
  "marker-in-content": "A line of content reads as a marker.",
  filename: "The file's name is missing, decorated or wrong.",
  "wrong-format": "The edit is in another format than the one asked for.",
  "protected-path": "The edit aims at a read-only file, or outside the repository.",
  reasoning: "An edit stands in the model's reasoning, or holds a tag that reads as the end of it.",
  anchor: "REPLACE leaves out the header that SEARCH quoted, so a body loses its header.",
  ambiguous: "SEARCH matches in several places.",
  "example-code": "Code that is no edit, such as a command or an example, was taken for one.",
  mishandled: "The edit is well formed and matches the file, and Aider still did not write it as given.",
} as const;
export type Cause = keyof typeof CAUSES;

/** Why a whole reply was dropped, where no block is at fault. */
export const DROP_REASONS = {
  "file-mention": "The reply names a file that is not in the chat, so Aider discarded its edits.",
  crash: "The reply's text made Aider fail.",
  "cut-off": "The reply reached the token limit, so Aider applied none of it.",
} as const;
export type DropReason = keyof typeof DROP_REASONS;

/** All that a round's `causes` may hold. */
export const ROUND_CAUSES = { ...CAUSES, ...DROP_REASONS } as const;
export type RoundCause = keyof typeof ROUND_CAUSES;

/** Whose fault a lost edit was. */
export const BLAMES = {
  aider: "The reply kept to the format asked for, and to the text that it was shown.",
  model: "The reply departed from the format asked for, or from the text that it was shown.",
} as const;
export type Blame = keyof typeof BLAMES;

/** Small differences between the files as written and as meant. */
export const DRIFTS = {
  "line-endings": "Line ends were rewritten.",
  "final-newline": "A final newline was added or removed.",
  "blank-lines": "Blank lines were added or removed.",
  "stray-file": "An empty file was left behind.",
} as const;
export type Drift = keyof typeof DRIFTS;

/** The formats in which a model is asked to write its edits. `raw` asks for plain code. */
export const EDIT_FORMATS = [
  "diff",
  "diff-fenced",
  "udiff",
  "udiff-simple",
  "patch",
  "whole",
  "editor-diff",
  "editor-diff-fenced",
  "editor-whole",
  "raw",
] as const;
export type EditFormat = (typeof EDIT_FORMATS)[number];

/** Some formats differ from another only in their prompt. This gives the format whose syntax each one uses. */
export const BASE_FORMATS = {
  diff: "diff",
  "diff-fenced": "diff-fenced",
  udiff: "udiff",
  "udiff-simple": "udiff",
  patch: "patch",
  whole: "whole",
  "editor-diff": "diff",
  "editor-diff-fenced": "diff-fenced",
  "editor-whole": "whole",
  raw: "raw",
} as const satisfies Record<EditFormat, EditFormat>;
export type BaseFormat = (typeof BASE_FORMATS)[EditFormat];

/** The words of one of the tables above, in order. */
export function wordsOf<Word extends string>(table: Readonly<Record<Word, string>>): [Word, ...Word[]] {
  return Object.keys(table) as [Word, ...Word[]];
}
