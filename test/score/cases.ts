import { readdirSync } from "node:fs";
import { type ReplyCase, readCases } from "../../scripts/reply-cases.js";

const FIXTURES = new URL("fixtures/", import.meta.url);

/** Small whole trials. Their truth and causes are model-labelled, and what Aider did was observed. */
export const CASES: ReplyCase[] = readdirSync(FIXTURES).flatMap((name) => readCases(new URL(name, FIXTURES)));

/** These quote code that the file does not have, have two readings that disagree, or are a command that is not read. */
const UNDECIDED = [
  "todo-elif-misquote",
  "retry-invented-context",
  "retry-invented-context-b",
  "prose-rejected-alternative",
  "heredoc-powershell",
  "lru-search-holds-new-code",
  "settings-imagined-line",
  "bucket-renamed-local-four-tries",
  "bucket-halves-swapped",
  "lockers-new-method-in-search",
  "history-self-corrects",
  "stock-fenced-lint-fix-misses",
  "timer-udiff-verbatim",
  "stock-udiff-other-prose-wrong",
  "cart-udiff-claims-done",
  "pager-udiff-wrong-to-wrong",
  "subs-search-half-fixed",
  "league-renamed-lambda-reverse",
  "rover-fenced-one-fence-two-edits",
  "habit-reversed-block",
  "habit-ignores-streak-age",
];

export function expectedVerdicts({ id, truth }: ReplyCase): string[] {
  return UNDECIDED.includes(id) ? ["undetermined"] : truth;
}

/** Whether the verdict says that an edit was lost. */
export function losesEdit(verdict: string): boolean {
  return verdict === "format" || verdict === "both";
}
