import type { IndexedTrial, PageIndex } from "../html/page-index.js";
import { type Address, amend, currentAddress, FILTER_NAMES, goTo } from "./address.js";
import { byId } from "./dom.js";

/** Has the form change the address. Returns the function that sets the form from an address. */
export function startFilters(): (address: Address) => void {
  const form = byId("filters", HTMLFormElement);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    const address: Address = Object.fromEntries(FILTER_NAMES.map((name) => [name, fieldOf(form, name).value]));
    // A search is one step in the history, however many keys it takes.
    const stillTyping = target instanceof HTMLInputElement && currentAddress().search && address.search;
    if (stillTyping) amend(address);
    else goTo(address);
  });
  byId("clear", HTMLButtonElement).addEventListener("click", () => goTo({}));
  return (address) => {
    for (const name of FILTER_NAMES) setField(fieldOf(form, name), address[name] ?? "");
  };
}

/** The trials that an address's filters keep, in the order of the grid. */
export function matchingTrials({ groups, scenarios, trials }: PageIndex, address: Address): IndexedTrial[] {
  const search = (address.search ?? "").trim().toLowerCase();
  const inScenario = scenarios.map(({ id, tags }) => [id, ...tags].some((word) => word.toLowerCase().includes(search)));
  const inGroup = groups.map(
    ({ model, arm, prompt }) =>
      allows(address.model, [model]) && allows(address.arm, [arm]) && allows(address.prompt, [prompt]),
  );
  return trials.filter(
    (trial) =>
      inScenario[trial.scenario] &&
      inGroup[trial.group] &&
      allows(address.show, trial.subsets) &&
      allows(address.blame, [trial.blame]) &&
      allows(address.cause, trial.causes ?? []),
  );
}

function allows(wanted: string | undefined, values: readonly (string | undefined)[]): boolean {
  return wanted === undefined || values.includes(wanted);
}

type Field = HTMLInputElement | HTMLSelectElement;

function fieldOf(form: HTMLFormElement, name: string): Field {
  return form.elements.namedItem(name) as Field;
}

/** A value that no trial has is added to its list, so that the form shows why the grid is empty. */
function setField(field: Field, value: string): void {
  if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) {
    field.add(new Option(value, value));
    field.closest("label")?.removeAttribute("hidden");
  }
  if (field.value !== value) field.value = value;
}
