import type { IndexedTrial, PageIndex } from "../html/page-index.js";
import { type Address, currentAddress, FILTER_NAMES, goTo } from "./address.js";
import { button, byId, element } from "./dom.js";
import { moveFocus } from "./grid-keys.js";

/** A page of the grid ends at this many scenarios, or with the one that takes it past this many trials. */
const PAGE = { scenarios: 50, trials: 1500 };

/** Returns the function that draws the grid: a row for each scenario, and a square for each trial. */
export function trialGrid(index: PageIndex): (address: Address, trials: IndexedTrial[]) => void {
  const grid = byId("grid", HTMLDivElement);
  const earlier = byId("earlier", HTMLButtonElement);
  const later = byId("later", HTMLButtonElement);
  let page = 1;
  let drawn: string | undefined;
  earlier.addEventListener("click", () => goTo({ ...currentAddress(), page: String(page - 1) }));
  later.addEventListener("click", () => goTo({ ...currentAddress(), page: String(page + 1) }));
  grid.addEventListener("keydown", moveFocus);

  return (address, trials) => {
    // Drawing it again when a trial opens or closes would lose the square that has the focus.
    const state = JSON.stringify([...FILTER_NAMES.map((name) => address[name]), address.page]);
    if (state === drawn) return;
    drawn = state;
    const pages = paginate(trials);
    page = Math.max(1, Math.min(pages.length, Number.parseInt(address.page ?? "", 10) || 1));
    grid.replaceChildren(table(index, trials, pages[page - 1] ?? []));
    grid.querySelector(".mark")?.setAttribute("tabindex", "0");
    const paging = pages.length > 1 ? `, page ${page} of ${pages.length}` : "";
    byId("matches", HTMLSpanElement).textContent = `${trials.length} of ${index.trials.length} trials${paging}`;
    earlier.hidden = pages.length < 2;
    later.hidden = pages.length < 2;
    earlier.disabled = page === 1;
    later.disabled = page >= pages.length;
  };
}

/** The trials of one scenario. */
type Row = IndexedTrial[];

function paginate(trials: IndexedTrial[]): Row[][] {
  const pages: Row[][] = [];
  let onPage = Infinity;
  for (const row of Map.groupBy(trials, ({ scenario }) => scenario).values()) {
    if (onPage >= PAGE.trials || pages.at(-1)?.length === PAGE.scenarios) {
      pages.push([]);
      onPage = 0;
    }
    pages.at(-1)?.push(row);
    onPage += row.length;
  }
  return pages;
}

function table(index: PageIndex, trials: IndexedTrial[], rows: Row[]): HTMLElement {
  if (rows.length === 0) return element("p", { class: "empty" }, "No trial matches these filters.");
  const used = new Set(trials.map(({ group }) => group));
  const columns = index.groups.map((group, place) => ({ ...group, place })).filter(({ place }) => used.has(place));
  const headings = [...Map.groupBy(columns, ({ heading }) => heading)].map(([heading, { length }]) =>
    element("th", { scope: "colgroup", colspan: length, class: "span" }, heading),
  );
  const arms = columns.map(({ arm }) => element("th", { scope: "col" }, arm));
  const head = [headings, arms].map((cells) => element("tr", {}, element("td", {}), cells));
  const body = rows.map((row) => {
    const byGroup = Map.groupBy(row, ({ group }) => group);
    const cells = columns.map(({ place }) =>
      element(
        "td",
        {},
        byGroup.get(place)?.map((trial) => square(trial, index)),
      ),
    );
    return element("tr", {}, scenarioCell(row, index), cells);
  });
  return element("table", { class: "grid" }, element("thead", {}, head), element("tbody", {}, body));
}

function scenarioCell([first]: Row, { scenarios }: PageIndex): HTMLElement {
  const scenario = scenarios[first?.scenario ?? 0];
  const open = (): void => goTo({ ...currentAddress(), trial: first?.id, view: "arms" });
  const name = button(scenario?.id ?? "", open, { class: "link", tabindex: -1 });
  return element("th", { scope: "row" }, name, element("small", {}, scenario?.tags.join(", ")));
}

function square({ id, category, subsets, causes = [] }: IndexedTrial, { categories }: PageIndex): HTMLElement {
  const { label, mark } = categories[category];
  const description = `${id}: ${label}${causes.length > 0 ? ` (${causes.join(", ")})` : ""}`;
  return button(mark, () => goTo({ ...currentAddress(), trial: id }), {
    class: `mark is-${category} ${subsets.includes("won-back") ? "retried" : ""}`,
    title: description,
    "aria-label": description,
    "data-trial": id,
    tabindex: -1,
  });
}
