import { plainWords } from "../base/plain-text.js";
import { didYouMean } from "../base/suggest.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import type { Prompt, Scenario } from "../schema/scenario.js";
import type { Check } from "../schema/scoring.js";

/** Checks the links from edge checks to rules, and from rules to the prompts that state them or leave them out. */
export function ruleProblems({ rules, prompts }: Scenario, checks: Check[], blobs: Blobs): string[] {
  const ids = Object.keys(rules);
  if (ids.length === 0 && prompts.every((prompt) => !prompt.rules)) return [];
  const namedBy = (check: Check): string[] =>
    check.tags.flatMap((tag) => (tag.startsWith("rule:") ? tag.slice(5) : []));
  const named = new Set(checks.flatMap(namedBy));
  return [
    ...checks
      .filter((check) => check.tags.includes("edge") && namedBy(check).length === 0)
      .map((check) => `the edge check "${check.name}" names no rule. Tag it [edge rule:ID].`),
    ...[...named]
      .filter((id) => !ids.includes(id))
      .map((id) => `a check names the rule ${id}, which is not under "rules".${didYouMean(id, ids)}`),
    ...ids.filter((id) => !named.has(id)).map((id) => `no check names the rule ${id}.`),
    ...prompts.flatMap((prompt) => {
      if (!prompt.rules) return [];
      const text = plainWords(promptText(prompt, blobs));
      const stated = prompt.rules === "stated";
      return Object.entries(rules)
        .filter(([, wording]) => text.includes(plainWords(wording)) !== stated)
        .map(([id]) => `the prompt ${prompt.name} ${stated ? "does not state" : "gives away"} the rule ${id}.`);
    }),
  ];
}

/** All the words of a prompt: its messages and its documents. */
export function promptText({ steps, documents }: Prompt, blobs: Blobs): string {
  return [
    ...steps.map((step) => step.message),
    ...Object.values(documents).map(({ blob }) => blobText(blobs, blob)),
  ].join("\n");
}
