import type { IndexedTrial, PageIndex } from "../html/page-index.js";
import { acrossArms } from "./across-arms.js";
import { type Address, amend, currentAddress } from "./address.js";
import { copyButton, trialCommand } from "./commands.js";
import { button, byId, element } from "./dom.js";
import { badge, trialView } from "./trial-view.js";

/** Returns the function that opens the trial that an address names, or closes the dialog if it names none. */
export function trialDialog(index: PageIndex): (address: Address, matching: IndexedTrial[]) => void {
  const dialog = byId("trial", HTMLDialogElement);
  let shown: string | undefined;
  closeOnBackdrop(dialog);
  dialog.addEventListener("close", () => {
    // This event comes late. By then Forward may have opened the dialog again.
    if (dialog.open) return;
    if (currentAddress().trial) history.back();
    squareOf(shown)?.focus();
  });

  return (address, matching) => {
    if (!address.trial) return dialog.close();
    shown = address.trial;
    const focused = dialog.contains(document.activeElement) ? document.activeElement?.id : undefined;
    const trial = index.trials.find(({ id }) => id === address.trial);
    const close = button("Close", () => dialog.close(), { id: "close" });
    if (trial) {
      const view = address.view === "arms" ? acrossArms(trial, index) : trialView(trial, index);
      const steps = stepper(trial, matching.includes(trial) ? matching : index.trials);
      dialog.replaceChildren(header(trial, index, [...steps, close]), content(tools(trial, index, address), ...view));
    } else dialog.replaceChildren(...unknownTrial(address.trial, close));
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
    const again = focused ? dialog.querySelector<HTMLElement>(`#${focused}:enabled`) : undefined;
    (again ?? close).focus({ preventScroll: true });
  };
}

function header(trial: IndexedTrial, index: PageIndex, controls: HTMLElement[]): HTMLElement {
  const title = element("h2", { id: "trial-title" }, badge(trial, index), " ", trial.id);
  return element("header", {}, title, element("nav", { "aria-label": "Trials" }, controls));
}

/** Steps amend the address, so that one Back closes the dialog however many were taken. */
function stepper(trial: IndexedTrial, among: IndexedTrial[]): HTMLElement[] {
  const place = among.indexOf(trial);
  const step = (label: string, id: string, to: IndexedTrial | undefined): HTMLElement => {
    const made = button(label, () => amend({ ...currentAddress(), trial: to?.id }), { id });
    made.disabled = !to;
    return made;
  };
  return [
    step("Previous", "previous", among[place - 1]),
    element("span", { id: "position", class: "quiet" }, `${place + 1} of ${among.length}`),
    step("Next", "next", among[place + 1]),
  ];
}

function tools(trial: IndexedTrial, index: PageIndex, address: Address): HTMLElement {
  const tab = (label: string, id: string, view: string | undefined): HTMLElement =>
    button(label, () => amend({ ...address, view }), { id, "aria-pressed": String(address.view === view) });
  return element(
    "div",
    { class: "tools" },
    element(
      "span",
      { class: "tabs" },
      tab("This trial", "one-trial", undefined),
      tab("Across arms", "all-arms", "arms"),
    ),
    copyButton("Copy link", () => location.href),
    copyButton("Copy replay command", () => trialCommand("replay", trial.id, index)),
  );
}

function unknownTrial(id: string, close: HTMLElement): HTMLElement[] {
  const explanation = `This report has no trial ${id}. The link may be cut short, or be to another run or a filtered page.`;
  return [
    element("header", {}, element("h2", { id: "trial-title" }, "No such trial"), close),
    content(element("p", { class: "note" }, explanation)),
  ];
}

function content(...children: HTMLElement[]): HTMLElement {
  return element("div", { class: "content" }, children);
}

/** A drag that selects text and ends outside counts as a click on the dialog, so both ends must be outside. */
function closeOnBackdrop(dialog: HTMLDialogElement): void {
  const isOutside = ({ clientX, clientY, target }: MouseEvent): boolean => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    return target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom);
  };
  let pressedOutside = false;
  dialog.addEventListener("mousedown", (event) => {
    pressedOutside = isOutside(event);
  });
  dialog.addEventListener("click", (event) => {
    if (pressedOutside && isOutside(event)) dialog.close();
  });
}

function squareOf(id: string | undefined): HTMLElement | undefined {
  return [...document.querySelectorAll<HTMLElement>("#grid [data-trial]")].find(({ dataset }) => dataset.trial === id);
}
