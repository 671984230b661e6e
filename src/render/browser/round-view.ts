import type { PageRound, PageTrial } from "../html/page-trial.js";
import { blockView } from "./block-view.js";
import { diff, plain } from "./code.js";
import { element, empty, folded, pane } from "./dom.js";

/** One round in full, which can be folded. */
export function roundView(round: PageRound, trial: PageTrial, open: boolean): HTMLElement {
  const { title, facts, messages, reasoning, reply, blocks, aiderOutput } = round;
  return element(
    "details",
    open ? { class: "round", open: "" } : { class: "round" },
    element("summary", {}, title),
    element("p", { class: "quiet" }, facts),
    folded("Prompt", ...messages.map(({ role, content }) => pane(role, plain(content)))),
    reasoning && folded("Reasoning", plain(reasoning)),
    blocks.length > 0 ? folded("Reply", plain(reply)) : pane("Reply", plain(reply)),
    aiderOutput?.trim() && folded("What Aider said", plain(aiderOutput)),
    blocks.map((block) => blockView(block, false)),
    writtenAndMeant(round, trial),
  );
}

/** Only what shows how a round lost its edit: the blocks at fault, the first of them open, and the damage. */
export function lostEdit(round: PageRound, trial: PageTrial): HTMLElement[] {
  const [first, ...others] = round.blocks.filter(({ atFault }) => atFault);
  const shown = first ? [blockView(first, true)] : [];
  // A whole file has no SEARCH to show, and a dropped reply has no block at fault. The reply shows what went wrong.
  if (!first?.search) shown.push(pane("Reply", plain(round.reply)));
  if (others.length > 0) {
    const title = others.length === 1 ? "1 more block at fault" : `${others.length} more blocks at fault`;
    shown.push(folded(title, ...others.map((block) => blockView(block, false))));
  }
  return [...shown, ...writtenAndMeant(round, trial)];
}

function writtenAndMeant(
  { written, meant, damage, extractedChecks }: PageRound,
  { baseline }: PageTrial,
): HTMLElement[] {
  const wrote = baseline ? "What was put in place" : "What Aider wrote";
  const notes = damage.map((sentence) => element("p", { class: "note" }, sentence));
  if (meant === written) return written ? [...notes, pane(`${wrote}, as it was meant`, diff(written))] : notes;
  const checks = extractedChecks ? `: passes ${extractedChecks.passed} of ${extractedChecks.total} checks` : "";
  const panes = [
    pane(wrote, written ? diff(written) : empty("Nothing.")),
    pane(`What was meant${checks}`, meant ? diff(meant) : empty(meant === null ? "It cannot be told." : "No change.")),
  ];
  return [...notes, element("div", { class: "columns" }, panes)];
}
