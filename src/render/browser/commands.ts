import { shellWord } from "../../base/plain-text.js";
import type { PageIndex } from "../html/page-index.js";
import { button, element, pane } from "./dom.js";

/** Completes the commands that the page was written with: the run's folder, and a button that copies each. */
export function startCommands({ run }: PageIndex): void {
  for (const place of document.querySelectorAll("[data-run]")) place.textContent = shellWord(runFolder(run) ?? run);
  for (const command of document.querySelectorAll(".command")) {
    const text = command.textContent;
    command.append(copyButton("Copy", () => text));
  }
}

export function trialCommand(name: "show" | "replay", id: string, { run, program }: PageIndex): string {
  return `${program} ${[name, runFolder(run) ?? run, id].map(shellWord).join(" ")}`;
}

/** A command, with where to run it. */
export function commandPane(title: string, command: string, index: PageIndex): HTMLElement {
  const copy = copyButton("Copy", () => command);
  const line = element("div", { class: "command" }, element("code", {}, command), copy);
  return pane(title, line, element("p", { class: "quiet" }, whereToRun(index)));
}

export function copyButton(label: string, textOf: () => string): HTMLButtonElement {
  const made = button(label, async () => {
    made.textContent = (await copy(textOf(), made)) ? "Copied" : "Could not copy";
    setTimeout(() => made.replaceChildren(label), 1500);
  });
  return made;
}

function whereToRun({ run, program }: PageIndex): string {
  const place = program.startsWith("npm ") ? "in patchbench's checkout" : "from any folder";
  return runFolder(run)
    ? `Run it ${place}.`
    : `Put the path of the run's folder in the place of ${run}, and run it ${place}.`;
}

/** The page holds no path of the machine that wrote it. Opened from the run's folder, it can tell where that is now. */
function runFolder(name: string): string | undefined {
  if (location.protocol !== "file:") return undefined;
  const folder = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
  return folder.endsWith(`/${name}`) ? folder : undefined;
}

async function copy(text: string, beside: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that is served over plain HTTP has no clipboard, but may still copy a selection.
    const field = element("textarea", { class: "unseen" }, text);
    beside.after(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    beside.focus();
    return copied;
  }
}
