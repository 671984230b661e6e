import type { FileChange } from "../change.js";
import { definitionsOf, isMethod } from "../definitions.js";
import { piecesOf } from "../draft.js";
import { AIDER, commentMark, type Fault, type Wording } from "./fault.js";

// These faults add harmless lines to what the model means, which Aider then reads as something else.

export const MARKER_IN_CONTENT: Fault = {
  name: "marker-in-content",
  cause: "marker-in-content",
  formats: AIDER,
  wordings: {
    "underlined-heading": withRemark(["Details", "=======", "See the specification."]),
    "indented-underline": withRemark(["  Notes", "  =====", "  See the specification."]),
    "fenced-example": withRemark(["For example:", "```", "run(example)", "```"]),
    "quotes-an-underline": (draft, { chat }) => {
      const pieces = piecesOf(draft.changes, chat.format, chat, 12);
      const quoted = pieces.some(({ lines }) => lines.some(({ text }) => /^\s*={5,9}$/.test(text)));
      return quoted && chat.format !== "whole" ? { ...draft, pieces } : undefined;
    },
  },
};

export const MANGLED_CONTENT: Fault = {
  name: "mangled-content",
  formats: AIDER,
  wordings: {
    "first-line-names-the-file": withChange(({ path, after }, mark) =>
      after[0]?.startsWith("#!") ? undefined : [`${mark} ${path}`, ...after],
    ),
    "form-feed-in-a-comment": withChange(({ after }, mark) => [...after, `${mark} page one\fand page two`]),
    "line-separator-in-a-string": withChange(({ after }, mark) => [
      ...after,
      mark === "#" ? '_SEPARATOR = "\u2028"' : 'export const LINE_SEPARATOR = "\u2028";',
    ]),
  },
};

/** Puts a block comment above a function. */
function withRemark(remark: string[]): Wording {
  return withChange(({ after }, mark) => {
    const at = definitionsOf(after).find((definition) => !isMethod(definition))?.from;
    const [open, close] = mark === "#" ? ['"""', '"""'] : ["/*", "*/"];
    return at === undefined ? undefined : after.toSpliced(at, 0, open, ...remark, close, "");
  });
}

function withChange(alter: (change: FileChange, commentMark: string) => string[] | undefined): Wording {
  return (draft, { chat, random }) => {
    const change = random.pick(draft.changes);
    const mark = /\.(py|m?js|ts)$/.test(change.path) ? commentMark(change.path) : undefined;
    const after = mark && alter(change, mark);
    if (!after) return undefined;
    const changes = draft.changes.map((one) => (one === change ? { ...change, after } : one));
    return { ...draft, changes, pieces: piecesOf(changes, chat.format, chat, 1 + random.below(3)) };
  };
}
