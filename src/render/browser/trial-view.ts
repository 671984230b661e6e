import type { Check } from "../../schema/outcome.js";
import type { IndexedTrial, PageIndex } from "../html/page-index.js";
import type { PageTrial } from "../html/page-trial.js";
import { diff, plain } from "./code.js";
import { commandPane, trialCommand } from "./commands.js";
import { element, folded, pane } from "./dom.js";
import { lostEdit, roundView } from "./round-view.js";
import { storedTrial } from "./store.js";

/** Failed checks that are shown at the top. */
const MOST_DECIDING_CHECKS = 3;

/** One trial: the sentence that names the cause, what decided the verdict, and then all the rest. */
export function trialView(indexed: IndexedTrial, index: PageIndex): HTMLElement[] {
  const trial = storedTrial(indexed.id);
  const replay = commandPane("To replay it", trialCommand("replay", indexed.id, index), index);
  if ("problem" in trial) {
    const show = commandPane("To read it", trialCommand("show", indexed.id, index), index);
    return [element("p", { class: "note" }, trial.problem), show, replay];
  }
  const facts = trial.facts.map(([label, value]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, value)),
  );
  const decided = deciding(indexed, trial);
  return [
    element("p", { class: `summary edge-${indexed.category}` }, trial.summary),
    element("div", { id: "deciding" }, decided),
    element("h3", {}, "The whole trial"),
    element("p", {}, trial.reason),
    element("dl", { class: "facts" }, facts),
    ...trial.rounds.map((round, place) => roundView(round, trial, decided.length === 0 && place === 0)),
    ...results(trial),
    replay,
  ];
}

export function badge({ category }: IndexedTrial, { categories }: PageIndex): HTMLElement {
  return element("span", { class: `badge is-${category}` }, categories[category].label);
}

function deciding({ category }: IndexedTrial, trial: PageTrial): HTMLElement[] {
  const round = trial.decidingRound === undefined ? undefined : trial.rounds[trial.decidingRound - 1];
  const parts = round ? lostEdit(round, trial) : [];
  if (category === "wrong" && trial.failed.length > 0) {
    const shown = trial.failed.slice(0, MOST_DECIDING_CHECKS);
    const some = shown.length < trial.failed.length ? `: the first ${shown.length} of ${trial.failed.length}` : "";
    parts.push(pane(`Checks that the final files fail${some}`, checkList(shown)));
  }
  return parts;
}

function results({ failed, lists, rescued, final, testOutput }: PageTrial): HTMLElement[] {
  const parts = Object.entries(lists)
    .filter(([, items]) => items.length > 0)
    .map(([name, items]) => pane(name, plain(items.join("\n"))));
  if (failed.length > 0) parts.push(folded(`Failed checks (${failed.length})`, checkList(failed)));
  if (rescued) parts.push(folded("The extracted code that passes", diff(rescued)));
  if (final) parts.push(folded("All changes in the final files", diff(final)));
  if (testOutput) parts.push(folded("Test output", plain(testOutput)));
  return parts;
}

function checkList(checks: readonly Check[]): HTMLElement {
  const items = checks.map(({ name, message }) => element("li", {}, name, message && plain(message)));
  return element("ul", { class: "checks" }, items);
}
