import { diff, plain } from "./code.mjs";
import { byId, element, folded, pane } from "./dom.mjs";
import { round } from "./round.mjs";
import { storedTrial } from "./store.mjs";

/** @typedef {import("../data.js").PageIndex} PageIndex */
/** @typedef {PageIndex["trials"][number]} Entry */
/** @typedef {import("./dom.mjs").Child} Child */

/**
 * Returns the function that opens a trial. The address names the open one, so that it can be linked to.
 * @param {PageIndex} index
 */
export function startTrials(index) {
  const dialog = byId("trial", HTMLDialogElement);

  /** @type {(trial: Entry, among: Entry[]) => void} */
  const open = (trial, among) => {
    /** @type {(label: string, step: number) => HTMLButtonElement} */
    const stepper = (label, step) => {
      const next = among[among.indexOf(trial) + step];
      const made = button(label, () => {
        if (next) open(next, among);
        [...dialog.querySelectorAll("button")].find((one) => one.textContent === label && !one.disabled)?.focus();
      });
      made.disabled = !next;
      return made;
    };
    const close = button("Close", () => dialog.close());
    const badge = element(
      "span",
      { class: `badge ${trial.verdict}` },
      `${index.marks[trial.verdict]} ${trial.verdict}`,
    );
    const title = element("h2", { id: "trial-title" }, badge, " ", trial.id);
    dialog.replaceChildren(
      element("header", {}, title, element("nav", {}, stepper("Previous", -1), stepper("Next", 1), close)),
      element("div", { class: "content" }, content(trial, index)),
    );
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
    close.focus();
    history.replaceState(null, "", `#trial=${encodeURIComponent(trial.id)}`);
  };

  const openLinked = () => {
    const id = new URLSearchParams(location.hash.slice(1)).get("trial");
    const linked = index.trials.find((trial) => trial.id === id);
    if (linked) open(linked, index.trials);
  };
  addEventListener("hashchange", openLinked);
  dialog.addEventListener(
    "close",
    () => dialog.open || history.replaceState(null, "", location.pathname + location.search),
  );
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  openLinked();
  return open;
}

/**
 * @param {Entry} entry
 * @param {PageIndex} index
 * @returns {Child[]}
 */
function content({ id, verdict }, index) {
  const trial = storedTrial(id);
  /** @param {string} name */
  const command = (name) => plain(["patchbench", name, runFolder(index.run), id].map(shellWord).join(" "));
  if (!trial || "problem" in trial) {
    const why = trial?.problem ?? "This trial is not among those that the page holds in full.";
    return [
      element("p", {}, index.verdicts[verdict]),
      element("p", { class: "note" }, why),
      pane("To read it", command("show")),
      pane("To replay it", command("replay")),
    ];
  }
  const facts = [
    [trial.scripted ? "scripted model" : "model", trial.model],
    ["arm", trial.arm],
    ["first verdict", trial.firstVerdict],
    ["checks", `${trial.checks.passed} of ${trial.checks.total} pass`],
    ...Object.entries(trial.scores).map(([name, value]) => [name, String(Number(value.toFixed(2)))]),
    ...(trial.outOfScope.length > 0 ? [["changed out of scope", trial.outOfScope.join(", ")]] : []),
  ];
  return [
    element("p", { class: "reason" }, trial.reason),
    element(
      "dl",
      { class: "facts" },
      facts.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))),
    ),
    trial.error && pane(`Error (${trial.error.source})`, plain(trial.error.message)),
    ...trial.rounds.map((one, at) =>
      round(one, trial, at === 0 || trial.rounds.length <= 2 || one.effect === "misapplied"),
    ),
    trial.failed.length > 0 &&
      pane(
        `Failed checks (${trial.failed.length})`,
        element(
          "ul",
          { class: "checks" },
          trial.failed.map(({ name, message }) => element("li", {}, name, message && plain(message))),
        ),
      ),
    ...Object.entries(trial.lists).map(([name, items]) => items.length > 0 && pane(name, plain(items.join("\n")))),
    trial.rescued && folded("The extracted code that passes", diff(trial.rescued)),
    trial.final && folded("All changes in the final files", diff(trial.final)),
    trial.testOutput && folded("Test output", plain(trial.testOutput)),
    pane("To replay it", command("replay")),
  ];
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
  const made = element("button", { type: "button" }, label);
  made.addEventListener("click", action);
  return made;
}

/**
 * The page holds no path of the machine that wrote it. Opened from the run's folder, it can tell where that is now.
 * @param {string} name
 */
function runFolder(name) {
  if (location.protocol !== "file:") return name;
  const folder = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
  return folder.endsWith(`/${name}`) ? folder : name;
}

/** @param {string} word */
function shellWord(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
