import type { PagePrompt, PageStore, Problem } from "../html/page-store.js";
import type { PageTrial } from "../html/page-trial.js";
import { byId } from "./dom.js";

export function storedTrial(id: string): PageTrial | Problem {
  return unpack(store().trials, id) ?? { problem: "This trial is not among those that the page holds in full." };
}

export function storedPrompts(scenario: string): PagePrompt[] {
  return unpack(store().prompts, scenario) ?? [];
}

/** The name of a character that cannot be seen, or passes for another. */
export function unusualName(character: string): string | undefined {
  return store().characterNames[character];
}

let parsed: PageStore | undefined;

/** It can be megabytes long, so it is parsed only when something is opened. */
function store(): PageStore {
  parsed ??= JSON.parse(byId("store", HTMLScriptElement).text) as PageStore;
  return parsed;
}

/** Undoes `TextPool.pack`. */
function unpack<Value>(entries: readonly [string, string][], key: string): Value | undefined {
  const json = entries.find(([id]) => id === key)?.[1];
  if (json === undefined) return undefined;
  return JSON.parse(json, (_, value: unknown) => {
    if (typeof value !== "string" || !value.startsWith("@")) return value;
    const places = value.slice(1).split(" ");
    return places.map((place) => store().texts[Number.parseInt(place, 36)]).join("");
  });
}
