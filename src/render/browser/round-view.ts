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
    damageNotes(round),
    writtenAndMeant(round, trial),
  );
}

/** Only what shows how a round lost its edit: the blocks at fault, the first of them open, and the damage. */
export function lostEdit(round: PageRound, trial: PageTrial): HTMLElement[] {
  const [first, ...others] = round.atFault.flatMap((place) => round.blocks[place] ?? []);
  const shown = first ? [blockView(first, true)] : [];
  // With no SEARCH to show, and nothing written, only the reply shows what went wrong.
  if (!first?.search) shown.push((round.written ? folded : pane)("Reply", plain(round.reply)));
  if (others.length > 0) {
    const title = others.length === 1 ? "1 more block at fault" : `${others.length} more blocks at fault`;
    shown.push(folded(title, ...others.map((block) => blockView(block, false))));
  }
  // Side by side, the edits that did land would hide the one that did not.
  const difference =
    round.written && round.missing
      ? pane(`What Aider wrote (-) against what was meant (+)${checksOf(round)}`, diff(round.missing))
      : writtenAndMeant(round, trial);
  return [...shown, ...damageNotes(round), ...(difference ? [difference] : [])];
}

function damageNotes({ damage }: PageRound): HTMLElement[] {
  return damage.map((sentence) => element("p", { class: "note" }, sentence));
}

function writtenAndMeant(round: PageRound, { baseline }: PageTrial): HTMLElement | undefined {
  const { written, meant } = round;
  const wrote = baseline ? "What was put in place" : "What Aider wrote";
  if (meant === written) return written ? pane(`${wrote}, as it was meant`, diff(written)) : undefined;
  const nothingMeant = meant === null ? "It cannot be told." : "No change.";
  return element(
    "div",
    { class: "columns" },
    pane(wrote, written ? diff(written) : empty("Nothing.")),
    pane(`What was meant${checksOf(round)}`, meant ? diff(meant) : empty(nothingMeant)),
  );
}

function checksOf({ extractedChecks: checks }: PageRound): string {
  return checks ? `, which passes ${checks.passed} of ${checks.total} checks` : "";
}
