import { type Blobs, blobText } from "../schema/blobs.js";
import type { Scenario } from "../schema/scenario.js";
import { treeText } from "../schema/tree.js";
import { promptText } from "./rules.js";

const ASSERTION = /assert|expect|\bcheck|\bok\b|\bt\.(is|equal|Error|Fatal)|REQUIRE/i;

/** One or two assertions in a spec are examples. */
const LEAKED_LINES = 3;

/** Finds hidden tests that the model would be shown: as a file, or as lines of a prompt. */
export function leakProblems(scenario: Scenario, blobs: Blobs): string[] {
  return scenario.prompts.flatMap((prompt) => {
    const inChat = [...scenario.read, ...prompt.steps.flatMap((step) => step.edit)];
    const files = inChat.flatMap((path) => (scenario.files[path] ? blobText(blobs, scenario.files[path].blob) : []));
    const shown = squeeze([promptText(prompt, blobs), ...files].join("\n"));
    return Object.entries(treeText(scenario.tests, blobs)).flatMap(([path, text]) => {
      if (inChat.includes(path) && scenario.files[path]?.blob === scenario.tests[path]?.blob) {
        return `the hidden test ${path} is one of the files in the chat. Take it out of "edit" and "read".`;
      }
      // A test file that the repository already has may be extended by a hidden one. Only what that adds is secret.
      const old = scenario.files[path] ? squeeze(blobText(blobs, scenario.files[path].blob)) : "";
      const lines = [...new Set(text.split("\n").map(squeeze))];
      const secret = lines.filter(
        (line) => line.length >= 20 && ASSERTION.test(line) && !/^(import|from)/.test(line) && !old.includes(line),
      );
      const leaked = secret.filter((line) => shown.includes(line));
      if (leaked.length === 0 || leaked.length < Math.min(LEAKED_LINES, secret.length)) return [];
      return `the hidden test ${path} leaks into the prompt ${prompt.name}, which shows ${leaked.length} of its assertions.`;
    });
  });
}

/** Text in a form that compares without regard to spacing. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}
