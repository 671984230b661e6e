import { groupBy } from "./grouping.js";
import type { Group, GroupName } from "./groups.js";
import type { CauseCount } from "./losses.js";
import { type Remedy, remedyFor } from "./remedies.js";
import { hasRepair } from "./repair-effects.js";

/** What to try against some of the leading causes of one model, arm and prompt. */
export type GroupRemedy = GroupName & Remedy & { causes: string[] };

const LEADING = 3;

/** Causes with the same remedy share one entry. `run` is how a command names the run. */
export function remediesOf(group: Group, run: string, samples: number): GroupRemedy[] {
  // What a repairing arm still loses is what the repair cannot help, and its plain arm has the other remedies.
  if (group.baseline || hasRepair(group)) return [];
  const { model, arm, prompt } = group;
  const remedies = leadingCauses(group).map(({ name }) => ({
    cause: name,
    remedy: remedyFor(name, { model, format: group.editFormats[0], run, samples }),
  }));
  return [...groupBy(remedies, ({ remedy }) => remedy.advice).values()].flatMap((alike) => {
    const causes = alike.map(({ cause }) => cause);
    return alike[0] ? { model, arm, prompt, causes, ...alike[0].remedy } : [];
  });
}

export function leadingCauses({ losses }: Pick<Group, "losses">): CauseCount[] {
  return losses.causes.slice(0, LEADING);
}
