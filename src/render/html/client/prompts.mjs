import { plain } from "./code.mjs";
import { byId, element } from "./dom.mjs";
import { storedPrompts } from "./store.mjs";

export function startPrompts() {
  const select = byId("prompted", HTMLSelectElement);
  const draw = () => byId("prompt-columns", HTMLDivElement).replaceChildren(...storedPrompts(select.value).map(column));
  select.addEventListener("change", draw);
  byId("prompt-reader", HTMLDetailsElement).addEventListener("toggle", draw);
}

/** @param {import("../data.js").PagePrompt} prompt */
function column({ name, messages, documents }) {
  return element(
    "div",
    { class: "prompt" },
    element("h3", {}, name),
    messages.flatMap((text, at) => [
      element("h4", {}, messages.length > 1 ? `Step ${at + 1}` : "Message"),
      plain(text),
    ]),
    documents.flatMap(({ path, text }) => [element("h4", {}, path), plain(text)]),
  );
}
