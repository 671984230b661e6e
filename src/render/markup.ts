import { plainText } from "../base/plain-text.js";

/** HTML or XML that is safe to write as it stands. */
export interface Markup {
  markup: string;
}

type Content = Markup | string | number | undefined | false | readonly Content[];

/** A template whose values are text, unless they are Markup themselves. Attributes take double quotes. */
export function markup(fixed: TemplateStringsArray, ...values: Content[]): Markup {
  return { markup: fixed.map((piece, index) => piece + render(values[index])).join("") };
}

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function render(content: Content): string {
  if (content === undefined || content === false) return "";
  if (typeof content === "object") return "markup" in content ? content.markup : content.map(render).join("");
  // XML has no way to write half a surrogate pair, U+FFFE or U+FFFF.
  return plainText(String(content).toWellFormed()).replace(
    /[&<>"\ufffe\uffff]/g,
    (found) => ENTITIES[found] ?? "\ufffd",
  );
}
