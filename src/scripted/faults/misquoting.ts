import { indentOf, isBlank } from "../change.js";
import { type Line, searchOf } from "../hunks.js";
import { BLOCKS, type Fault, inQuotation, misquote, QUOTING, type Wording } from "./fault.js";

export const NEAR_MISS: Fault = {
  name: "near-miss",
  cause: "near-miss",
  formats: QUOTING,
  wordings: {
    "letter-dropped": inLongLine(/([a-z]{3})[a-z]([a-z]{2})/, "$1$2"),
    "letters-swapped": inLongLine(/([a-z]{3})([a-z])([a-z])/, "$1$3$2"),
    "other-quotes": inLongLine(/"([^"'\\]+)"/g, "'$1'"),
    "last-mark-dropped": inLongLine(/[;,.]$/, ""),
    "other-keyword": inLongLine(/\bconst\b/, "let"),
    "comment-reworded": inLongLine(/((?:#|\/\/|\*|""").*?) (?:the|an?) /, "$1 each "),
  },
};

export const UNICODE: Fault = {
  name: "unicode",
  cause: "unicode",
  formats: QUOTING,
  wordings: {
    "made-plain": misquote(
      (text) =>
        text
          .replace(/[\u2018\u2019]/g, "'")
          .replace(/[\u201C\u201D]/g, '"')
          .replace(/[\u2013\u2014\u2212]/g, "-")
          .replace(/[\u00A0\u202F\u2009]/g, " ")
          .replaceAll("\u2026", "..."),
      true,
    ),
    "accents-recomposed": misquote((text) => text.normalize(text === text.normalize("NFC") ? "NFD" : "NFC"), true),
    "curly-quotes": misquote((text) => text.replace(/"([^"]+)"/, "\u201C$1\u201D").replace("'", "\u2019")),
    "no-break-space": misquote((text) => text.replace(/(?<=\S) (?=\S)/, "\u00A0")),
    "zero-width-space": misquote((text) => text.replace(/(?<=\w)[.(]/, "\u200B$&")),
    "en-dash": misquote((text) => text.replace(" - ", " \u2013 ")),
  },
};

export const REFLOWED: Fault = {
  name: "reflowed",
  cause: "reflowed",
  formats: QUOTING,
  wordings: {
    joined: inQuotation((lines, random) => {
      const opens = [...lines.keys()].filter((at) => joinable(lines[at], lines[at + 1]));
      if (opens.length === 0) return undefined;
      const from = random.pick(opens);
      let to = from + 1;
      while (joinable(lines[to], lines[to + 1])) to += 1;
      const [first, ...rest] = lines.slice(from, to + 1);
      if (!first) return undefined;
      const text = rest.reduce((all, line) => all + (/[([]$/.test(all) ? "" : " ") + line.text.trim(), first.text);
      return lines.toSpliced(from, to + 1 - from, { mark: first.mark, text });
    }),
    "arguments-on-their-own-line": misquote((text) => {
      const [, call, inner, end] = /^([^"'`#/*]*\w\()([^()]+)(\)[;: {]*)$/.exec(text) ?? [];
      return call && inner && end ? [call, `${indentOf(text)}    ${inner}`, indentOf(text) + end] : text;
    }),
    "no-space-at-operators": misquote((text) =>
      /["'`]/.test(text) ? text : text.replace(/(?<=\S) ([=+<>]=*) /g, "$1"),
    ),
    "no-space-after-commas": misquote((text) => (/["'`]/.test(text) ? text : text.replaceAll(", ", ","))),
  },
};

export const SKIPPED_LINES: Fault = {
  name: "skipped-lines",
  cause: "skipped-lines",
  formats: QUOTING,
  wordings: {
    "a-comment": skipping(1, /^\s*(#|\/\/|\/\*\*.*\*\/|""".+""")/),
    "a-line": skipping(1, /\w/),
    "two-lines": skipping(2, /\S/),
  },
};

export const PARTIAL_LINE: Fault = {
  name: "partial-line",
  cause: "partial-line",
  formats: BLOCKS,
  wordings: {
    "starts-inside": inFragment(([first, ...rest]) =>
      first?.mark === " " ? [{ ...first, text: first.text.replace(/^\s*\S+ (?=.{8})/, "") }, ...rest] : undefined,
    ),
    "ends-inside": inFragment((lines) => {
      const last = lines.at(-1);
      return last?.mark === " "
        ? lines.with(-1, { ...last, text: last.text.replace(/(?<=\S.{8}) \S+$/, "") })
        : undefined;
    }),
    "only-the-changed-words": inFragment((lines) => {
      const [old, fresh, ...more] = lines.filter(({ mark }) => mark !== " ");
      if (old?.mark !== "-" || fresh?.mark !== "+" || more.length > 0) return undefined;
      const start = /^\s*\S+ /.exec(old.text)?.[0];
      if (!start || !fresh.text.startsWith(start) || lines.indexOf(fresh) !== lines.indexOf(old) + 1) return undefined;
      return [old, fresh].map(({ mark, text }) => ({ mark, text: text.slice(start.length) }));
    }),
  },
};

function inLongLine(pattern: RegExp, replacement: string): Wording {
  return misquote((text) => (text.trim().length < 20 ? text : text.replace(pattern, replacement)));
}

function joinable(line: Line | undefined, next: Line | undefined): boolean {
  if (!line || !next || line.mark === "+" || line.mark !== next.mark || isBlank(next.text)) return false;
  return /[([,]$/.test(line.text) && !/#|\/\/|^\s*\*/.test(line.text + next.text);
}

/** Leaves out kept lines that have kept lines on both sides, so that the place of each change stays clear. */
function skipping(count: number, kind: RegExp): Wording {
  return inQuotation((lines, random) => {
    const possible = [...lines.keys()].filter((at) => {
      const around = lines.slice(Math.max(at - 1, 0), at + count + 1);
      const kept = at > 0 && around.length === count + 2 && around.every(({ mark }) => mark === " ");
      return kept && around.slice(1, -1).every(({ text }) => kind.test(text));
    });
    return possible.length > 0 ? lines.toSpliced(random.pick(possible), count) : undefined;
  });
}

/** The fragment must still stand once in the file. */
function inFragment(cut: (lines: Line[]) => Line[] | undefined): Wording {
  return inQuotation((lines, _, { change }) => {
    const fragment = cut(lines);
    const search = searchOf(fragment ?? []).join("\n");
    const once = change.before.join("\n").split(search).length === 2;
    return search.trim() && once ? fragment : undefined;
  });
}
