import { type Blobs, blobText } from "../record/blobs.js";
import type { Job } from "../record/job.js";
import type { Moment } from "../record/moment.js";
import type { Finish } from "../record/recording.js";
import { type Scenario, scenarioId } from "../record/scenario.js";
import { treeText } from "../record/tree.js";
import { changesTo, shownLines } from "./change.js";
import { draftOf } from "./draft.js";
import { aiderFence, markdownFence } from "./fence.js";
import { seeded } from "./random.js";
import { writeDraft } from "./write.js";

export const SCRIPTED_MODELS = ["careful", "sloppy"];

/** What a scripted model answers. The same arguments give the same reply. */
export function scriptedReply(
  job: Job,
  scenario: Scenario,
  blobs: Blobs,
  moment: Moment,
): { text: string; finish: Finish } {
  const keys = [job.seed, scenarioId(scenario), job.prompt, job.model.id, job.sample];
  const luck = seeded(...keys);
  const bugs = Object.values(scenario.bugs);
  const buggy = job.model.id === "scripted/sloppy" && bugs.length > 0 && luck.chance(0.25);
  const target = { ...scenario.reference, ...(buggy ? luck.pick(bugs) : {}) };
  const prompt = scenario.prompts.find(({ name }) => name === job.prompt);
  const steps = prompt?.steps ?? [];
  const step = steps[moment.step - 1];
  const unlisted = Object.keys(target).filter((path) => !steps.some(({ edit }) => edit.includes(path)));
  const paths = [...(step?.edit ?? []), ...(step?.planning ? [] : unlisted.filter((p) => !(p in scenario.files)))];
  const changes = changesTo(target, moment.files, paths, blobs);
  if (changes.length === 0)
    return { text: "Everything is already in place, so nothing needs to change.\n", finish: "stop" };
  if (moment.role === "architect")
    return { text: "Change the code so that it follows the specification.\n", finish: "stop" };
  const answer = moment.format === "raw" && scenario.answerFile ? target[scenario.answerFile] : undefined;
  if (answer) return { text: blobText(blobs, answer.blob), finish: "stop" };
  const shown = Object.entries(moment.files).filter(([path]) => [...moment.editable, ...scenario.read].includes(path));
  const chat = treeText({ ...Object.fromEntries(shown), ...prompt?.documents, ...job.arm.documents }, blobs);
  const fence =
    moment.format === "raw"
      ? markdownFence(changes.flatMap(({ after }) => after))
      : aiderFence(Object.values(chat).flatMap(shownLines));
  const random = seeded(...keys, moment.format, moment.try, moment.step, moment.round);
  return { text: writeDraft(draftOf(changes, moment.format, fence, random)), finish: "stop" };
}
