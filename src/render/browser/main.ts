import type { PageIndex } from "../html/page-index.js";
import { watchAddress } from "./address.js";
import { startCommands } from "./commands.js";
import { trialDialog } from "./dialog.js";
import { byId } from "./dom.js";
import { matchingTrials, startFilters } from "./filters.js";
import { trialGrid } from "./grid.js";
import { startLinks } from "./links.js";
import { startPrompts } from "./prompts.js";

// The address holds all of the page's state: the filters, the grid's page and the open trial. Controls only change
// the address, and the page is drawn from it, so Back, Forward, a reload and a shared link all give the same view.

const index: PageIndex = JSON.parse(byId("index", HTMLScriptElement).text);

startCommands(index);
startLinks();
startPrompts();
byId("theme", HTMLButtonElement).addEventListener("click", switchTheme);

const showTrial = trialDialog(index);
const views = index.trials.length > 0 ? [startFilters(), trialGrid(index), showTrial] : [showTrial];
watchAddress((address) => {
  const trials = matchingTrials(index, address);
  for (const draw of views) draw(address, trials);
});

function switchTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}
