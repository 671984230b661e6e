import type { PagePrompt } from "../html/page-store.js";
import { plain } from "./code.js";
import { byId, element, pane } from "./dom.js";
import { storedPrompts } from "./store.js";

/** Draws a scenario's prompts side by side, once their section is opened. */
export function startPrompts(): void {
  const reader = document.getElementById("prompt-reader");
  if (!reader) return;
  const select = byId("prompted", HTMLSelectElement);
  const draw = (): void => {
    byId("prompt-columns", HTMLDivElement).replaceChildren(...storedPrompts(select.value).map(column));
  };
  select.addEventListener("change", draw);
  reader.addEventListener("toggle", draw);
}

function column({ name, messages, documents }: PagePrompt): HTMLElement {
  return element(
    "div",
    { class: "prompt" },
    element("h3", {}, name),
    messages.map((text, place) => pane(messages.length > 1 ? `Step ${place + 1}` : "Message", plain(text))),
    documents.map(({ path, text }) => pane(path, plain(text))),
  );
}
