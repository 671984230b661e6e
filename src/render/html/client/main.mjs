import { byId } from "./dom.mjs";
import { startGrid } from "./grid.mjs";
import { startPrompts } from "./prompts.mjs";
import { startTrials } from "./trial.mjs";

/** @type {import("../data.js").PageIndex} */
const index = JSON.parse(byId("index", HTMLScriptElement).text);

if (index.trials.length > 0) startGrid(index, startTrials(index));
if (index.prompted.length > 0) startPrompts();

byId("theme", HTMLButtonElement).addEventListener("click", () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
});
