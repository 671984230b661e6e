import { byId } from "./dom.mjs";

/** @type {import("../data.js").PageStore | undefined} */
let parsed;

/** It can be megabytes long, so it is parsed only when something is opened. */
function store() {
  parsed ??= JSON.parse(byId("store", HTMLScriptElement).text);
  return /** @type {import("../data.js").PageStore} */ (parsed);
}

/**
 * @param {string} id
 * @returns {import("../page-trial.js").PageTrial | { problem: string } | undefined}
 */
export function storedTrial(id) {
  return unpack(store().trials, id);
}

/**
 * @param {string} scenario
 * @returns {import("../data.js").PagePrompt[]}
 */
export function storedPrompts(scenario) {
  return unpack(store().prompts, scenario) ?? [];
}

/** @param {string} character */
export function unusualName(character) {
  return store().characterNames[character];
}

/**
 * @param {[string, string][]} entries
 * @param {string} key
 */
function unpack(entries, key) {
  const json = entries.find(([id]) => id === key)?.[1];
  if (json === undefined) return undefined;
  return JSON.parse(json, (_, value) => {
    if (typeof value !== "string" || !value.startsWith("@")) return value;
    return value
      .slice(1)
      .split(" ")
      .map((place) => store().texts[Number.parseInt(place, 36)])
      .join("");
  });
}
