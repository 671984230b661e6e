/// <reference lib="dom" />

export type Child = Node | string | false | undefined | null;

type Attributes = Record<string, string | number>;

/** Strings become text nodes. Nothing in the app ever parses HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes,
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const child of children.flat()) {
    if (child) made.append(child);
  }
  return made;
}

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no #${id}.`);
}

export function button(label: string, action: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

export function pane(title: string, ...children: Child[]): HTMLElement {
  return element("div", { class: "pane" }, element("h4", {}, title), children);
}

export function folded(title: string, ...children: Child[]): HTMLElement {
  return element("details", {}, element("summary", {}, title), children);
}

export function empty(text: string): HTMLElement {
  return element("p", { class: "empty" }, text);
}
