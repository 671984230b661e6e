/// <reference lib="dom" />

/** @typedef {Node | string | false | undefined | null} Child */

/**
 * Strings become text nodes. Nothing in the page's script ever parses HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no #${id}.`);
}

/**
 * @param {string} title
 * @param {Child} child
 */
export function pane(title, child) {
  return element("div", { class: "pane" }, element("h4", {}, title), child);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function folded(title, ...children) {
  return element("details", {}, element("summary", {}, title), children);
}
