import { type Markup, markup } from "../markup.js";
import type { Selection } from "../selections.js";

/** A number of trials, as a link to just those trials. */
export function countLink(trials: number, selection: Selection, className = ""): Markup {
  if (trials === 0) return markup`<span class="count quiet">0</span>`;
  return markup`<a class="count ${className}" href="${addressOf(selection)}">${trials}</a>`;
}

export function addressOf(fields: Selection | { trial: string }): string {
  return `#${new URLSearchParams(Object.entries(fields))}`;
}
