import type { PageBlock } from "../html/page-trial.js";
import { listing } from "./code.js";
import { element, empty, folded, pane } from "./dom.js";

const TONES = { applied: "good", harmless: "quiet", lost: "lost strong", damaged: "bad strong" };

/** Causes that lie in what the block would write, so that REPLACE is shown at once. */
const IN_REPLACE = new Set(["marker-in-content", "elision", "anchor", "reasoning", "empty-search"]);

/** One block: what became of it, why, and its SEARCH text beside the file's. */
export function blockView(block: PageBlock, open: boolean): HTMLElement {
  const { name, fate, causes, notes, search, replace } = block;
  const title = [
    element("span", { class: "name" }, name),
    element("span", { class: TONES[fate.state] }, fate.sentence),
    ...causes.map((cause) => element("span", { class: "tag" }, cause)),
  ];
  const items = notes.map((note) => element("li", {}, note));
  const showReplace = causes.some((cause) => IN_REPLACE.has(cause)) ? pane : folded;
  return element(
    "details",
    open ? { class: "block", open: "" } : { class: "block" },
    element("summary", {}, title),
    items.length > 0 && element("ul", {}, items),
    search && besideFile(block, search),
    replace && showReplace("REPLACE", listing(replace)),
  );
}

function besideFile({ nearest, differing, causes }: PageBlock, search: string): HTMLElement {
  if (nearest && differing.file.length + differing.search.length === 0) {
    return pane("SEARCH, which is the file's text", listing(search, { from: nearest.line }));
  }
  const quoted = pane("SEARCH", listing(search, { marked: differing.search }));
  if (!nearest && !causes.includes("not-in-file")) return quoted;
  const found = nearest
    ? listing(nearest.text, { from: nearest.line, marked: differing.file })
    : empty("The file has nothing like it.");
  return element("div", { class: "columns" }, pane("The file's text", found), quoted);
}
