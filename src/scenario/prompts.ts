import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import type { Blobs } from "../schema/blobs.js";
import type { Prompt, Step } from "../schema/scenario.js";
import type { Tree } from "../schema/tree.js";
import type { Location } from "./find.js";
import { readFolder } from "./read-folder.js";
import type { PromptFile } from "./schema.js";
import { isInsideSuite, type Settings } from "./settings.js";
import { readUserText, shownPath } from "./user-text.js";

/** The scenario's prompts, with their documents read and their steps filled in. */
export async function loadPrompts(
  location: Location,
  settings: Settings,
  edit: string[],
  blobs: Blobs,
): Promise<Prompt[]> {
  const listed = Object.entries(settings.prompts ?? {});
  const prompts: Prompt[] = [];
  for (const [name, written] of listed.length > 0 ? listed : [["spec", null] as const]) {
    const { read = ["spec.md"], steps = [{ message: "{task}" }], needs = [], rules }: PromptFile = written ?? {};
    const find = (file: string): string =>
      findBeside(location, file, (message) => settings.problem(["prompts", name], message));
    const documents: Tree = {};
    for (const entry of read) {
      const { file, as } = typeof entry === "string" ? { file: entry, as: entry } : entry;
      const text = readUserText(find(file));
      if (text.trim() === "") throw new UserError(`${shownPath(find(file))} is empty. Write what the model is to do.`);
      documents[as] = { blob: blobs.put(text) };
    }
    const loaded: Step[] = [];
    for (const { message, check, ...step } of steps) {
      if (message.includes("{task}") && !settings.task) {
        throw settings.problem(
          ["task"],
          '"task" is missing. Add a line such as: task: Make prorate round as the spec says.',
        );
      }
      const unknown = step.withhold?.find((path) => !documents[path]);
      if (unknown) throw settings.problem(["prompts", name], `"withhold" names ${unknown}, which is not under "read".`);
      loaded.push({
        message: message.split("{task}").join(settings.task),
        edit: step.edit ?? edit,
        withhold: step.withhold,
        planning: step.planning ?? false,
        check: check && {
          command: check.command,
          files: check.files ? await readFolder(find(check.files), blobs) : {},
          retries: check.retries ?? 2,
          timeout: check.timeout ?? 60,
        },
      });
    }
    prompts.push({ name, documents, steps: loaded, needs, rules });
  }
  return prompts;
}

/** In the scenario's folder, or else in the suite's. */
function findBeside({ folder }: Location, file: string, problem: (message: string) => Error): string {
  const path = [folder, dirname(folder)].map((place) => join(place, file)).find((each) => existsSync(each));
  if (!path) throw problem(`${file} is missing. Add it to ${shownPath(folder)}.`);
  if (isInsideSuite(path, folder)) return path;
  throw problem(`${shownPath(path)} is a link to a place outside the suite. Replace it with a copy.`);
}
