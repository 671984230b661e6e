import type { IndexedTrial, PageIndex } from "../html/page-index.js";
import { amend, currentAddress } from "./address.js";
import { diff, plain } from "./code.js";
import { button, element, empty, folded, pane } from "./dom.js";
import { storedTrial } from "./store.js";
import { badge } from "./trial-view.js";

/** A trial beside those of the other arms for the same scenario, model, prompt and sample. */
export function acrossArms(trial: IndexedTrial, index: PageIndex): HTMLElement[] {
  const headingOf = ({ group }: IndexedTrial): string | undefined => index.groups[group]?.heading;
  const alike = index.trials.filter(
    (other) =>
      other.scenario === trial.scenario && other.sample === trial.sample && headingOf(other) === headingOf(trial),
  );
  const caption = `${index.scenarios[trial.scenario]?.id}, sample ${trial.sample}, as ${headingOf(trial)} answered it in each arm.`;
  const columns = alike.map((one) => column(one, index));
  return [element("p", { class: "quiet" }, caption), element("div", { class: "columns arms" }, columns)];
}

function column(indexed: IndexedTrial, index: PageIndex): HTMLElement {
  const open = (): void => amend({ ...currentAddress(), trial: indexed.id, view: undefined });
  const name = button(index.groups[indexed.group]?.arm ?? "", open, { class: "link" });
  const title = element("h3", {}, name, " ", badge(indexed, index));
  const trial = storedTrial(indexed.id);
  if ("problem" in trial) return element("div", { class: "arm" }, title, empty(trial.problem));
  const [first, ...later] = trial.rounds;
  return element(
    "div",
    { class: "arm" },
    title,
    element("p", {}, trial.summary),
    pane("First reply", first ? plain(first.reply) : empty("None.")),
    pane("Changes in the final files", trial.final ? diff(trial.final) : empty("None.")),
    element("div", {}, ...later.map((round) => folded(round.title, plain(round.reply)))),
  );
}
