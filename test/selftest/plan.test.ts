import { expect, test } from "vitest";
import { BASE_FORMATS } from "../../src/schema/vocabulary.js";
import { FAULTS, injectionsOf } from "../../src/scripted/faults.js";
import { writeDraft } from "../../src/scripted/write.js";
import { FOLLOW_UPS } from "../../src/selftest/follow-ups.js";
import { scripts } from "../../src/selftest/plan.js";
import type { Script } from "../../src/selftest/script.js";
import { blobs, scenarios } from "../scripted/bundled.js";

function planned(count: number, seed: number): Script[] {
  const plan: Script[] = [];
  for (const script of scripts(scenarios, seed, blobs)) if (plan.push(script) === count) break;
  return plan;
}

const plan = planned(300, 1);

test("sixty trials meet every fault", () => {
  const met = plan.slice(0, 60).flatMap(({ injections }) => injections.map(({ fault }) => fault));
  expect(new Set(met)).toEqual(new Set(FAULTS));
});

test("three hundred meet every format and follow-up, stacked faults, and nearly every wording", () => {
  expect(new Set(plan.map(({ format }) => format))).toEqual(new Set(Object.values(BASE_FORMATS)));
  expect(new Set(plan.map(({ followUp }) => followUp))).toEqual(new Set(Object.keys(FOLLOW_UPS)));
  expect(plan.filter(({ injections }) => injections.length > 1).length).toBeGreaterThan(60);
  const met = new Set(
    plan.flatMap(({ injections }) => injections.map(({ fault, wording }) => `${fault.name}/${wording}`)),
  );
  expect(met.size / FAULTS.flatMap(injectionsOf).length).toBeGreaterThan(0.95);
});

test("a seed gives the same replies again, and another seed gives others", () => {
  const replies = (some: Script[]) => some.slice(0, 10).map(({ first }) => writeDraft(first));
  expect(replies(planned(10, 1))).toEqual(replies(plan));
  expect(replies(planned(10, 2))).not.toEqual(replies(plan));
});

test("scenarios with no prompt of one step are refused", () => {
  const prompts = scenarios[0].prompts.map((prompt) => ({ ...prompt, steps: [...prompt.steps, ...prompt.steps] }));
  expect(() => scripts([{ ...scenarios[0], prompts }], 1, blobs).next()).toThrow("a prompt of one step");
});
