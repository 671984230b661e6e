import type { ReplyDraft } from "./draft.js";
import { MANGLED_CONTENT, MARKER_IN_CONTENT } from "./faults/content.js";
import { ELISION } from "./faults/elision.js";
import { ESCAPING, LINE_PREFIXES } from "./faults/encoding.js";
import type { Fault, Setting } from "./faults/fault.js";
import { FILENAME, PROTECTED_PATH } from "./faults/filename.js";
import { SECOND_LISTING, WRAPPED_ANSWER, WRONG_FORMAT } from "./faults/format.js";
import { MARKERS } from "./faults/markers.js";
import { NEAR_MISS, PARTIAL_LINE, REFLOWED, SKIPPED_LINES, UNICODE } from "./faults/misquoting.js";
import { ASIDE, CUT_OFF, FILE_MENTION, NO_CODE, REASONING } from "./faults/prose.js";
import { ALREADY_APPLIED, AMBIGUOUS, ANCHOR, EMPTY_SEARCH, NO_CHANGE, NOT_IN_FILE, OVERLAP } from "./faults/state.js";
import { BLANK_LINES, INDENTATION, LINE_ENDINGS, TRAILING_SPACE } from "./faults/whitespace.js";
import { TEMPLATE_TOKENS, TOOL_CALL } from "./faults/wrapping.js";

/**
 * Every fault, in layers from what the reply's pieces are to how its text is wrapped.
 * Faults are stacked in this order, so that none undoes another.
 */
export const LAYERS = {
  pieces: [
    MARKER_IN_CONTENT,
    MANGLED_CONTENT,
    WRONG_FORMAT,
    SECOND_LISTING,
    WRAPPED_ANSWER,
    EMPTY_SEARCH,
    NOT_IN_FILE,
    AMBIGUOUS,
    ANCHOR,
    OVERLAP,
    ALREADY_APPLIED,
    NO_CHANGE,
  ],
  extent: [ELISION, SKIPPED_LINES, PARTIAL_LINE],
  characters: [NEAR_MISS, REFLOWED, UNICODE],
  spacing: [BLANK_LINES, TRAILING_SPACE, INDENTATION],
  encoding: [ESCAPING, LINE_PREFIXES],
  envelope: [PROTECTED_PATH, FILENAME, MARKERS, TOOL_CALL, TEMPLATE_TOKENS],
  prose: [ASIDE, FILE_MENTION, REASONING, LINE_ENDINGS],
  ending: [CUT_OFF, NO_CODE],
} satisfies Record<string, Fault[]>;

export const FAULTS: Fault[] = Object.values(LAYERS).flat();

/** A fault in one of its wordings. */
export interface Injection {
  fault: Fault;
  wording: string;
}

/** The draft with all these faults, or nothing if it has no room for one of them. */
export function inject(draft: ReplyDraft, injections: readonly Injection[], setting: Setting): ReplyDraft | undefined {
  let result: ReplyDraft | undefined = draft;
  for (const { fault, wording } of injections.toSorted((a, b) => FAULTS.indexOf(a.fault) - FAULTS.indexOf(b.fault))) {
    if (!result?.changes.length || !fault.formats.includes(setting.chat.format)) return undefined;
    result = fault.wordings[wording]?.(result, setting);
  }
  return result;
}

export function injectionsOf(fault: Fault): Injection[] {
  return Object.keys(fault.wordings).map((wording) => ({ fault, wording }));
}
