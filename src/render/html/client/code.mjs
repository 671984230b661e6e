import { element } from "./dom.mjs";
import { unusualName } from "./store.mjs";

/**
 * Prose or code as it was sent. Only what could disguise the text is marked.
 * @param {string} text
 */
export function plain(text) {
  const pieces = text
    .split(/((?![\n\t\r])[\p{Cc}\p{Cf}])/u)
    .map((piece, at) => (at % 2 === 1 ? unusual(piece) : piece));
  return element("pre", { tabindex: 0 }, pieces);
}

/**
 * Code with every invisible character shown. `from` is the number of its first line.
 * @param {string} text
 * @param {{ from?: number, marked?: number[] }} options
 */
export function listing(text, { from, marked = [] } = {}) {
  const lines = linesOf(text).map((line, at) =>
    element(
      "span",
      { class: marked.includes(at) ? "line differs" : "line" },
      element("span", { class: "number", "aria-hidden": "true" }, from === undefined ? "" : String(from + at)),
      revealed(line, true),
    ),
  );
  return element("pre", { class: "lines", tabindex: 0 }, lines);
}

/** @param {string} text */
export function diff(text) {
  const lines = linesOf(text).map((line) => {
    const kind = /^(@@|--- |\+\+\+ )/.test(line) ? "quiet" : { "+": "added", "-": "removed" }[line.charAt(0)];
    return element("span", { class: `line ${kind ?? ""}` }, line.charAt(0), revealed(line.slice(1), false));
  });
  return element("pre", { class: "lines", tabindex: 0 }, lines);
}

/** @param {string} text */
function linesOf(text) {
  return text.replace(/\n$/, "").split("\n");
}

/**
 * Spaces and tabs stay in the text, so that it can be copied; the style sheet draws their marks.
 * @param {string} line
 * @param {boolean} indentation
 */
function revealed(line, indentation) {
  const end = line.trimEnd().length;
  let offset = 0;
  return line.split(/( +|[^ -~])/u).map((piece) => {
    const start = offset;
    offset += piece.length;
    if (piece === "\t") return element("span", { class: "tab" }, piece);
    if (piece === "\r") return element("span", { class: "quiet", title: "U+000D CARRIAGE RETURN" }, "␍");
    if (piece.startsWith(" ")) {
      const shown = start >= end || (indentation && (start === 0 || piece.length > 1));
      return shown ? element("span", { class: "spaces", "data-marks": "·".repeat(piece.length) }, piece) : piece;
    }
    return /^[^ -~]/.test(piece) && unusualName(piece) ? unusual(piece) : piece;
  });
}

/** @param {string} character */
function unusual(character) {
  const name = unusualName(character) ?? "";
  const unseen = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/u.test(character);
  return element("mark", { title: name }, unseen ? name.split(" ")[0] : character);
}
