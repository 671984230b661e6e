import { shellWord } from "../../base/plain-text.js";
import { type Markup, markup } from "../markup.js";

/** Stands for the run in the page's commands. The page holds no path of the machine, so the browser fills it in. */
export const RUN_PLACEHOLDER = "@RUN@";

/** A command to type. The browser adds a button that copies it. */
export function commandMarkup(command: string, runName: string): Markup {
  const words = command
    .split(RUN_PLACEHOLDER)
    .map((text, index) => markup`${index > 0 && markup`<span data-run>${shellWord(runName)}</span>`}${text}`);
  return markup`<div class="command"><code>${words}</code></div>`;
}
