import { type Child, element } from "./dom.js";
import { unusualName } from "./store.js";

/** Prose or code as it was sent. Only what could disguise the text is marked. */
export function plain(text: string): HTMLElement {
  // What the pattern captures is at the odd places.
  const pieces = text
    .split(/((?![\n\t\r])[\p{Cc}\p{Cf}])/u)
    .map((piece, place) => (place % 2 === 1 ? unusual(piece) : piece));
  return element("pre", { tabindex: 0 }, pieces);
}

/** Code with every invisible character shown, and named below it. `from` is the number of its first line. */
export function listing(text: string, { from, marked = [] }: { from?: number; marked?: number[] } = {}): HTMLElement {
  const lines = linesOf(text).map((line, place) =>
    element(
      "span",
      { class: marked.includes(place) ? "line differs" : "line" },
      element("span", { class: "number", "aria-hidden": "true" }, from === undefined ? "" : String(from + place)),
      revealed(line, true),
    ),
  );
  const names = [...new Set(text)].flatMap((character) => unusualName(character) ?? []);
  const key = names.length > 0 && element("small", {}, `Marked: ${names.join(", ")}`);
  return element("div", {}, element("pre", { class: "lines", tabindex: 0 }, lines), key);
}

export function diff(text: string): HTMLElement {
  const lines = linesOf(text).map((line) =>
    element("span", { class: `line ${kindOf(line)}` }, line.charAt(0), revealed(line.slice(1), false)),
  );
  return element("pre", { class: "lines", tabindex: 0 }, lines);
}

function kindOf(line: string): string {
  if (/^(@@|--- |\+\+\+ )/.test(line)) return "quiet";
  if (line.startsWith("+")) return "added";
  return line.startsWith("-") ? "removed" : "";
}

function linesOf(text: string): string[] {
  return text.replace(/\n$/, "").split("\n");
}

/**
 * Trailing spaces are always marked. With `allSpaces`, so are indentation and runs of spaces. Spaces and tabs stay in
 * the text, so that it can be copied; the style sheet draws their marks.
 */
function revealed(line: string, allSpaces: boolean): Child[] {
  const endOfText = line.trimEnd().length;
  let offset = 0;
  return line.split(/( +|[^ -~])/u).map((piece) => {
    const start = offset;
    offset += piece.length;
    if (piece === "\t") return element("span", { class: "tab" }, piece);
    if (piece === "\r") return element("span", { class: "quiet" }, "␍");
    if (piece.startsWith(" ")) {
      const shown = start >= endOfText || (allSpaces && (start === 0 || piece.length > 1));
      return shown ? element("span", { class: "spaces", "data-marks": "·".repeat(piece.length) }, piece) : piece;
    }
    return /^[^ -~]/.test(piece) && unusualName(piece) ? unusual(piece) : piece;
  });
}

/** A character that cannot be seen is shown as its code point. */
function unusual(character: string): HTMLElement {
  const name = unusualName(character) ?? "";
  const unseen = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/u.test(character);
  return element("mark", { title: name }, unseen ? name.split(" ")[0] : character);
}
