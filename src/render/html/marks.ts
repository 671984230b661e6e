import type { Verdict } from "../../schema/vocabulary.js";
import { type Markup, markup } from "../markup.js";

/** Each verdict's sign, so that none is told by colour alone. They are in the order of the bars. */
export const MARKS: Readonly<Record<Verdict, string>> = {
  pass: "✓",
  format: "F",
  logic: "L",
  both: "B",
  truncated: "T",
  "no-edit": "N",
  undetermined: "?",
  error: "!",
};

export function mark(verdict: Verdict): Markup {
  return markup`<span class="mark ${verdict}" aria-hidden="true">${MARKS[verdict]}</span>`;
}
