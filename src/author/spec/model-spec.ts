import { UserError } from "../../base/errors.js";
import { shorten } from "../../base/plain-text.js";
import { writePatch } from "../../scenario/patch.js";
import type { Blobs } from "../../schema/blobs.js";
import { pick } from "../draft.js";
import { isTestFile } from "../file-roles.js";
import type { SplitChange } from "../split-change.js";

export interface SpecModel {
  name: string;
  ask(message: string): Promise<string>;
}

/** Characters of each diff that the model is sent. */
const LONGEST_DIFF = 24_000;

const INSTRUCTIONS = `Write a specification of the change below, for a programmer who has the code as it was before the change, and who will see neither the diff nor the tests.
Say what the code must do afterwards, with every name, input, output, message and edge case that the tests rely on.
Describe behaviour only. Do not say how to implement it, and quote no line of the diff or of the tests.
Answer in Markdown, starting with a title, and with nothing but the specification.`;

/** A model's description of a change, from its messages and its diffs. */
export async function askForSpec(
  model: SpecModel,
  message: string,
  change: SplitChange,
  blobs: Blobs,
): Promise<string> {
  const diffOf = (part: SplitChange["tests"]): string =>
    shorten(writePatch(change.files, part, blobs).toString(), LONGEST_DIFF);
  const request = [
    INSTRUCTIONS,
    `The commit's message:\n\n${message}`,
    `The diff of the code:\n\n${diffOf(change.reference)}`,
    `The diff of the tests:\n\n${diffOf(pick(change.tests, isTestFile))}`,
  ];
  const answer = (await model.ask(request.join("\n\n"))).trim();
  if (answer === "") throw new UserError(`${model.name} gave an empty spec. Try another --spec-model.`);
  return answer;
}
