import { type GroupName, type GroupRows, groupKey } from "./groups.js";
import { sampleKey } from "./headline.js";
import type { TrialRow } from "./rows.js";
import { sum } from "./statistics/samples.js";
import { tokensOf, totalUsage } from "./usage.js";

/** A repairing arm beside its plain arm, over the samples that both finished. */
export interface RepairEffect extends GroupName {
  plainArm: string;
  pairs: number;
  /** Samples left out, since one of the two trials ended in error. */
  errors: number;
  /** The repairing arm's trials that passed where the plain one failed, and the other way round, by id. */
  gained: string[];
  harmed: string[];
  requests: Saving;
  /** `null` where the server reported none. */
  tokens: Saving | null;
}

export interface Saving {
  plain: number;
  saved: number;
}

interface Pair {
  plain: TrialRow;
  repaired: TrialRow;
}

const SUFFIX = "+repair";

export function repairEffectsOf(groups: readonly GroupRows[]): RepairEffect[] {
  const byName = new Map(groups.map((group) => [groupKey(group.name), group]));
  return groups.flatMap((group) => {
    if (!hasRepair(group.name)) return [];
    const plain = byName.get(groupKey({ ...group.name, arm: group.name.arm.slice(0, -SUFFIX.length) }));
    return plain ? effectOf(group, plain) : [];
  });
}

export function hasRepair({ arm }: GroupName): boolean {
  return arm.endsWith(SUFFIX);
}

function effectOf(group: GroupRows, plainGroup: GroupRows): RepairEffect {
  const plainRows = new Map(plainGroup.rows.map((row) => [sampleKey(row), row]));
  const all = group.rows.flatMap((repaired): Pair | [] => {
    const plain = plainRows.get(sampleKey(repaired));
    return plain ? { plain, repaired } : [];
  });
  const pairs = all.filter(({ plain, repaired }) => plain.verdict !== "error" && repaired.verdict !== "error");
  const differing = pairs.filter(({ plain, repaired }) => passed(plain) !== passed(repaired));
  const plain = pairs.map((pair) => pair.plain);
  const repaired = pairs.map((pair) => pair.repaired);
  const plainTokens = tokensOf(totalUsage(plain));
  const repairedTokens = tokensOf(totalUsage(repaired));
  return {
    ...group.name,
    plainArm: plainGroup.name.arm,
    pairs: pairs.length,
    errors: all.length - pairs.length,
    gained: differing.filter((pair) => passed(pair.repaired)).map((pair) => pair.repaired.id),
    harmed: differing.filter((pair) => passed(pair.plain)).map((pair) => pair.repaired.id),
    requests: saving(requestsOf(plain), requestsOf(repaired)),
    tokens: plainTokens === null || repairedTokens === null ? null : saving(plainTokens, repairedTokens),
  };
}

function passed(row: TrialRow): boolean {
  return row.verdict === "pass";
}

function requestsOf(rows: readonly TrialRow[]): number {
  return sum(rows.flatMap((row) => row.rounds.map((round) => round.requests)));
}

function saving(plain: number, repaired: number): Saving {
  return { plain, saved: plain - repaired };
}
