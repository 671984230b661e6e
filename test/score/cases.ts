import { readdirSync } from "node:fs";
import { type ReplyCase, readCases } from "../../scripts/reply-cases.js";

const FIXTURES = new URL("fixtures/", import.meta.url);

/** Small whole trials. Their truth and causes are model-labelled, and what Aider did was observed. */
export const CASES: ReplyCase[] = readdirSync(FIXTURES).flatMap((name) => readCases(new URL(name, FIXTURES)));

/** Whether the verdict says that an edit was lost. */
export function losesEdit(verdict: string): boolean {
  return verdict === "format" || verdict === "both";
}
