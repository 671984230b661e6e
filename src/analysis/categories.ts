import type { Verdict } from "../schema/vocabulary.js";
import type { Loss } from "./loss.js";

/** The columns of the results table, in order. Every trial is in exactly one. */
export const CATEGORIES = {
  passed: {
    label: "passed",
    meaning: "The final files pass every check (the verdict pass).",
  },
  lost: {
    label: "right code lost",
    meaning: "The final files fail, but a reply held code that passes and never reached them (format).",
  },
  wrong: {
    label: "wrong code",
    meaning: "The code fails, even with every edit in its place (logic, or both where an edit was lost as well).",
  },
  "no-edit": {
    label: "no edit",
    meaning: "No reply held code for a file that may be edited (no-edit).",
  },
  "not-in-file": {
    label: "edited code not in the file",
    meaning: "The model set out to change code that the file does not have, so there was nothing to test.",
  },
  truncated: {
    label: "cut off",
    meaning: "The last reply was cut off, or the prompt did not fit the context (truncated).",
  },
  undetermined: {
    label: "undetermined",
    meaning: "An edit stayed lost, and whether its code was right cannot be told.",
  },
  error: {
    label: "error",
    meaning: "The server, Aider or patchbench failed, so the trial might have gone either way.",
  },
} as const;
export type Category = keyof typeof CATEGORIES;

export const CATEGORY_ORDER = Object.keys(CATEGORIES) as Category[];

export function categoryOf(verdict: Verdict, loss: Loss | undefined): Category {
  const nothingToTest = verdict === "undetermined" || verdict === "no-edit";
  return nothingToTest && loss?.causes.includes("not-in-file") ? "not-in-file" : BY_VERDICT[verdict];
}

const BY_VERDICT: Readonly<Record<Verdict, Category>> = {
  pass: "passed",
  format: "lost",
  logic: "wrong",
  both: "wrong",
  "no-edit": "no-edit",
  truncated: "truncated",
  undetermined: "undetermined",
  error: "error",
};
