import type { Blobs } from "../schema/blobs.js";
import type { Job } from "../schema/job.js";
import type { Finish } from "../schema/recording.js";
import type { RequestContext } from "../schema/request-context.js";
import { type Scenario, scenarioId } from "../schema/scenario.js";
import type { Tree } from "../schema/tree.js";
import type { FileChange } from "./change.js";
import { chatAt } from "./chat.js";
import { definitionsOf } from "./definitions.js";
import { draftOf, proseDraft, type ReplyDraft } from "./draft.js";
import type { Setting } from "./faults/fault.js";
import { asDefinitions } from "./faults/format.js";
import { FAULTS, inject, injectionsOf } from "./faults.js";
import { type Random, seeded } from "./random.js";
import { writeDraft } from "./write.js";

export const SCRIPTED_MODELS = ["careful", "sloppy"];

/** The chances of `sloppy`: a bug in a trial, a fault in a step's first reply, and that fault in its retries too. */
const BUG = 0.25;
const FAULT = 0.5;
const STUBBORN = 0.6;
/** The chance that a raw reply holds only the changed definitions. */
const DEFINITIONS = 0.3;

/** How often `sloppy` commits each fault, beside the others. */
const HABITS: Record<string, number> = {
  "near-miss": 3,
  "skipped-lines": 3,
  indentation: 2,
  "blank-lines": 2,
  "trailing-space": 2,
  unicode: 2,
  elision: 3,
  markers: 2,
  "wrong-format": 2,
  reflowed: 1,
  escaping: 1,
  "line-prefixes": 1,
  "not-in-file": 1,
  "empty-search": 1,
  overlap: 1,
  filename: 1,
  "file-mention": 1,
};

/** What a scripted model answers. The same arguments give the same reply. */
export function scriptedReply(
  job: Job,
  scenario: Scenario,
  blobs: Blobs,
  request: RequestContext,
): { text: string; finish: Finish } {
  const draft = scriptedDraft(job, scenario, blobs, request);
  return { text: writeDraft(draft), finish: draft.finish };
}

function scriptedDraft(job: Job, scenario: Scenario, blobs: Blobs, request: RequestContext): ReplyDraft {
  const sloppy = job.model.id === "scripted/sloppy";
  // The arm is no key, so that every arm is sent the same solution.
  const trial = [job.seed, job.sample, scenarioId(scenario), job.prompt, job.model.id];
  const step = [...trial, request.format, request.try, request.step];
  const chat = chatAt(job, scenario, blobs, request);
  const bug = sloppy ? drawBug(scenario, request.try, seeded(...trial, "bug")) : {};
  const solution = { ...scenario.reference, ...bug };
  const changes = chat.changesTo(solution);
  const answer = chat.bareFile && solution[chat.bareFile];
  if (answer) return { ...proseDraft(""), retouch: () => blobs.get(answer.blob).toString() };
  if (changes.length === 0) return proseDraft("Everything is already in place, so nothing needs to change.");
  if (request.role === "architect") return proseDraft(planOf(changes));

  const setting = { chat, rival: [], random: seeded(...step, request.round) };
  const draft = draftOf(changes, chat, setting.random);
  if (chat.format === "raw") return (setting.random.chance(DEFINITIONS) && asDefinitions(draft, setting)) || draft;
  const habit = seeded(...step, "fault");
  const faulty = habit.chance(FAULT);
  const stubborn = habit.chance(STUBBORN);
  return sloppy && faulty && (request.round === 0 || stubborn) ? withFault(draft, setting, habit) : draft;
}

/** Each further try, having seen the tests fail, has an even chance to mend the bug. */
function drawBug(scenario: Scenario, tries: number, random: Random): Tree {
  const bugs = Object.keys(scenario.bugs).sort();
  if (bugs.length === 0 || !random.chance(BUG)) return {};
  const bug = scenario.bugs[random.pick(bugs)] ?? {};
  return random.chance(0.5 ** (tries - 1)) ? bug : {};
}

function withFault(draft: ReplyDraft, setting: Setting, habit: Random): ReplyDraft {
  const habits = FAULTS.flatMap((fault) => Array.from({ length: HABITS[fault.name] ?? 0 }, () => fault));
  for (const injection of habit.shuffled(habits).flatMap((fault) => habit.shuffled(injectionsOf(fault)))) {
    const faulty = inject(draft, [injection], setting);
    if (faulty) return faulty;
  }
  return draft;
}

function planOf(changes: FileChange[]): string {
  const steps = changes.map(({ path, before, after }) => {
    if (before.length === 0) return `- Write ${path} as the specification describes it.`;
    const old = definitionsOf(before).map(({ lines }) => lines.join("\n"));
    const names = definitionsOf(after).flatMap(({ name, lines }) => (old.includes(lines.join("\n")) ? [] : name));
    return `- In ${path}, make ${names.join(", ") || "the text"} follow the specification.`;
  });
  return ["Here is the plan:", "", ...steps, "", "Leave everything else as it is."].join("\n");
}
