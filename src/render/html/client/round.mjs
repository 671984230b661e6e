import { diff, listing, plain } from "./code.mjs";
import { element, folded, pane } from "./dom.mjs";

/**
 * @param {import("../page-trial.js").PageRound} round
 * @param {import("../page-trial.js").PageTrial} trial
 * @param {boolean} open
 */
export function round(
  { title, facts, messages, reasoning, reply, blocks, aiderOutput, damage, written, meant, extractedChecks },
  { tool },
  open,
) {
  /** @type {(text: string | null, instead: string) => HTMLElement} */
  const changes = (text, instead) => (text ? diff(text) : element("p", { class: "empty" }, instead));
  const checks = extractedChecks ? `: passes ${extractedChecks.passed} of ${extractedChecks.total} checks` : "";
  const firstAtFault = blocks.find(({ landed, evidence }) => !landed || evidence.length > 0);
  const wrote = tool === "raw" ? "What was put in place" : "What Aider wrote";
  const panes =
    meant === written
      ? [written && pane(`${wrote}, as it was meant`, diff(written))]
      : [
          pane(wrote, changes(written, "Nothing.")),
          pane(`What was meant${checks}`, changes(meant, meant === null ? "It cannot be told." : "No change.")),
        ];
  return element(
    "details",
    open ? { class: "round", open: "" } : { class: "round" },
    element("summary", {}, title),
    element("p", { class: "quiet" }, facts),
    folded("Prompt", ...messages.map(({ role, content }) => pane(role, plain(content)))),
    reasoning && folded("Reasoning", plain(reasoning)),
    blocks.length > 0 ? folded("Reply", plain(reply)) : pane("Reply", plain(reply)),
    aiderOutput?.trim() && folded("What Aider said", plain(aiderOutput)),
    blocks.map((one) => block(one, one === firstAtFault || one.match === "none")),
    damage.map((sentence) => element("p", { class: "note" }, sentence)),
    element("div", { class: "columns" }, panes),
  );
}

/**
 * @param {import("../page-trial.js").PageBlock} block
 * @param {boolean} open
 */
function block({ diagnosis, landed, match, search, replace, nearest, evidence, differing }, open) {
  const [title = ""] = diagnosis.split("\n");
  const real = nearest?.text ?? (match === "exact" || match === "ambiguous" ? search : undefined);
  const notes = evidence.map(({ note, file, search: quoted }) =>
    element(
      "li",
      {},
      note,
      file?.characters &&
        quoted?.characters &&
        element("span", { class: "quiet" }, ` File: ${file.characters}. SEARCH: ${quoted.characters}.`),
    ),
  );
  return element(
    "details",
    open ? { class: "block", open: "" } : { class: "block" },
    element(
      "summary",
      {},
      title.replace(/ Nearest text.*$/, ""),
      " ",
      element("span", { class: landed ? "good" : "lost strong" }, landed ? "Landed." : "Did not land."),
    ),
    notes.length > 0 && element("ul", {}, notes),
    search &&
      element(
        "div",
        { class: "columns" },
        pane(
          "The file's text",
          real
            ? listing(real, { from: nearest?.line, marked: differing.file })
            : element("p", { class: "empty" }, "Nothing like it was found."),
        ),
        pane("SEARCH", listing(search, { marked: differing.search })),
      ),
    replace && folded("REPLACE", listing(replace)),
  );
}
