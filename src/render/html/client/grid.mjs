import { byId, element } from "./dom.mjs";

/** @typedef {import("../data.js").PageIndex} PageIndex */
/** @typedef {PageIndex["trials"][number]} Entry */

/** A page of the grid ends at this many scenarios, or with the one that takes it past this many trials. */
const PAGE = { scenarios: 50, trials: 1500 };

/**
 * @param {PageIndex} index
 * @param {(trial: Entry, among: Entry[]) => void} open
 */
export function startGrid(index, open) {
  const form = byId("filters", HTMLFormElement);
  const grid = byId("grid", HTMLDivElement);
  const earlier = byId("earlier", HTMLButtonElement);
  const later = byId("later", HTMLButtonElement);
  let page = 0;

  /** @param {number} wanted */
  const draw = (wanted) => {
    page = wanted;
    const trials = matching(index, new FormData(form));
    const pages = paginate(trials);
    const shown = pages[page] ?? [];
    grid.replaceChildren(table(index, trials, shown, (trial) => open(trial, trials)));
    grid.querySelector("button")?.setAttribute("tabindex", "0");
    const paging = pages.length > 1 ? `, page ${page + 1} of ${pages.length}` : "";
    byId("matches", HTMLSpanElement).textContent = `${trials.length} of ${index.trials.length} trials${paging}`;
    earlier.hidden = later.hidden = pages.length < 2;
    earlier.disabled = page === 0;
    later.disabled = page >= pages.length - 1;
  };

  form.addEventListener("input", () => draw(0));
  form.addEventListener("submit", (event) => event.preventDefault());
  // The fields are cleared only after the event.
  form.addEventListener("reset", () => setTimeout(draw, 0, 0));
  earlier.addEventListener("click", () => draw(page - 1));
  later.addEventListener("click", () => draw(page + 1));
  grid.addEventListener("keydown", moveFocus);
  for (const button of document.querySelectorAll("button[data-cause]")) {
    button.addEventListener("click", () => {
      const group = index.groups[Number(button.getAttribute("data-group"))];
      const values = new Map(Object.entries({ ...group, cause: button.getAttribute("data-cause") ?? "" }));
      for (const field of form.querySelectorAll("select, input")) {
        if ("value" in field) field.value = values.get(field.getAttribute("name") ?? "") ?? "";
      }
      draw(0);
      grid.querySelector("button")?.focus();
      byId("scenarios", HTMLElement).scrollIntoView();
    });
  }
  draw(0);
}

/**
 * @param {PageIndex} index
 * @param {FormData} filters
 */
function matching({ groups, scenarios, trials }, filters) {
  /** @param {string} name */
  const wanted = (name) => String(filters.get(name) ?? "");
  const search = wanted("search").trim().toLowerCase();
  const verdict = wanted("verdict");
  const cause = wanted("cause");
  const inScenario = scenarios.map(({ id, tags }) => [id, ...tags].some((word) => word.toLowerCase().includes(search)));
  const inGroup = groups.map((group) =>
    Object.entries(group).every(([name, value]) => ["", value].includes(wanted(name))),
  );
  return trials.filter(
    (trial) =>
      inScenario[trial.scenario] &&
      inGroup[trial.group] &&
      (!verdict || trial.verdict === verdict) &&
      (!cause || trial.causes.includes(cause)),
  );
}

/** @param {Entry[]} trials */
function paginate(trials) {
  /** @type {Entry[][][]} */
  const pages = [];
  let held = Infinity;
  for (const row of Map.groupBy(trials, ({ scenario }) => scenario).values()) {
    if (held >= PAGE.trials || pages.at(-1)?.length === PAGE.scenarios) {
      pages.push([]);
      held = 0;
    }
    pages.at(-1)?.push(row);
    held += row.length;
  }
  return pages;
}

/**
 * @param {PageIndex} index
 * @param {Entry[]} trials
 * @param {Entry[][]} rows
 * @param {(trial: Entry) => void} open
 */
function table({ groups, scenarios, marks }, trials, rows, open) {
  if (rows.length === 0) return element("p", { class: "quiet" }, "No trial matches these filters.");
  const used = new Set(trials.map(({ group }) => group));
  const columns = groups.map((group, at) => ({ ...group, at })).filter(({ at }) => used.has(at));
  const severalPrompts = groups.some(({ prompt }) => prompt !== groups[0]?.prompt);
  const spans = Map.groupBy(columns, ({ model, prompt }) => (severalPrompts ? `${model}, ${prompt}` : model));
  /** @param {Entry} trial */
  const square = (trial) => {
    const label = `${trial.id}: ${trial.verdict}${trial.causes.length > 0 ? ` (${trial.causes.join(", ")})` : ""}`;
    const attributes = {
      type: "button",
      class: `mark ${trial.verdict}`,
      title: label,
      "aria-label": label,
      tabindex: -1,
    };
    const button = element("button", attributes, marks[trial.verdict]);
    button.addEventListener("click", () => open(trial));
    return button;
  };
  const body = rows.map((row) => {
    const scenario = scenarios[row[0]?.scenario ?? 0];
    const cells = Map.groupBy(row, ({ group }) => group);
    const name = element(
      "th",
      { scope: "row" },
      scenario?.id,
      element("small", { class: "quiet" }, scenario?.tags.join(", ")),
    );
    return element(
      "tr",
      {},
      name,
      columns.map(({ at }) => element("td", {}, cells.get(at)?.map(square))),
    );
  });
  const head = [
    [...spans].map(([text, { length }]) => element("th", { scope: "colgroup", colspan: length, class: "span" }, text)),
    columns.map(({ arm }) => element("th", { scope: "col" }, arm)),
  ].map((cells) => element("tr", {}, element("td", {}), cells));
  return element("table", { class: "grid" }, element("thead", {}, head), element("tbody", {}, body));
}

/**
 * The grid is one stop for Tab, and the arrow keys move within it.
 * @param {KeyboardEvent} event
 */
function moveFocus(event) {
  const from = event.target;
  const row = from instanceof HTMLButtonElement && from.closest("tr");
  if (!row) return;
  /** @param {Element | null} within */
  const squares = (within) => [...(within?.querySelectorAll("button") ?? [])];
  /** @param {Element} square */
  const distance = (square) => Math.abs(square.getBoundingClientRect().x - from.getBoundingClientRect().x);
  /** @param {Element | null} within */
  const nearest = (within) => squares(within).sort((a, b) => distance(a) - distance(b))[0];
  const own = squares(row);
  /** @type {Record<string, () => HTMLElement | undefined>} */
  const moves = {
    ArrowLeft: () => own[own.indexOf(from) - 1],
    ArrowRight: () => own[own.indexOf(from) + 1],
    ArrowUp: () => nearest(row.previousElementSibling),
    ArrowDown: () => nearest(row.nextElementSibling),
    Home: () => own[0],
    End: () => own.at(-1),
  };
  const to = moves[event.key]?.();
  if (!to) return;
  event.preventDefault();
  for (const stop of row.parentElement?.querySelectorAll('[tabindex="0"]') ?? []) stop.setAttribute("tabindex", "-1");
  to.tabIndex = 0;
  to.focus();
}
