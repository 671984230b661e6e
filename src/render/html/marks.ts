import type { Category } from "../../analysis/categories.js";
import { type Markup, markup } from "../markup.js";

/** Each category's sign, so that none is told by colour alone. */
export const MARKS: Readonly<Record<Category, string>> = {
  passed: "✓",
  lost: "L",
  wrong: "✗",
  "no-edit": "–",
  "not-in-file": "≠",
  truncated: "…",
  undetermined: "?",
  error: "!",
};

export function mark(category: Category, className = ""): Markup {
  return markup`<span class="mark is-${category} ${className}" aria-hidden="true">${MARKS[category]}</span>`;
}
