import assert from "node:assert/strict";
import { test } from "node:test";
import { type Outcome, Rota } from "../src/schedule.ts";
import { parseDay, parseRange } from "../src/time.ts";

const SHIFTS: [id: string, time: string, skill: string, crew: string[]][] = [
  ["mon-early", "2025-03-03 06:00-14:00", "carer", ["a"]],
  ["mon-late", "2025-03-03 14:00-22:00", "carer", ["b"]],
  ["wed-late", "2025-03-05 14:00-22:00", "carer", ["b", "c"]],
  ["thu-early", "2025-03-06 06:00-14:00", "nurse", ["a"]],
  ["sat-early", "2025-03-08 06:00-14:00", "carer", ["b"]],
  ["sun-early", "2025-03-09 06:00-14:00", "carer", ["c"]],
];

function week(): Rota {
  const rota = new Rota([
    { id: "a", skills: ["carer", "nurse"], weeklyLimit: 16 * 60 },
    { id: "b", skills: ["carer"] },
    { id: "c", skills: ["carer"] },
  ]);
  for (const [id, time, skill, crew] of SHIFTS) {
    rota.addShift({ id, skill, places: crew.length, ...parseRange(time) });
    for (const person of crew) assert.ok(rota.assign(id, person).ok);
  }
  return rota;
}

/** Why a swap was refused, having checked that it left no trace. */
function refusal(rota: Rota, ...ids: [string, string, string, string]): string {
  const state = () => [rota.changes, SHIFTS.map(([id]) => rota.crewOf(id))];
  const before = state();
  const outcome: Outcome = rota.swap(...ids);
  assert.deepEqual(state(), before);
  assert.ok(!outcome.ok);
  return outcome.reason === "rules" ? outcome.violations.map(({ rule, shift }) => `${rule}@${shift}`).join(" ") : outcome.reason;
}

test("[happy] swaps two full shifts", () => {
  const rota = week();
  assert.deepEqual(rota.swap("sat-early", "b", "sun-early", "c"), { ok: true });
  assert.deepEqual([rota.crewOf("sat-early"), rota.crewOf("sun-early")], [["c"], ["b"]]);
});

test("[happy] logs four changes in order", () => {
  const rota = week();
  const before = rota.changes.length;
  rota.swap("sat-early", "b", "sun-early", "c");
  const logged = rota.changes.slice(before).map(({ kind, person, shift }) => `${person} ${kind} ${shift}`);
  assert.deepEqual(logged, ["b unassigned sat-early", "c unassigned sun-early", "b assigned sun-early", "c assigned sat-early"]);
});

test("[edge] the shift given up counts for neither rest nor hours", () => {
  assert.deepEqual(week().swap("mon-early", "a", "mon-late", "b"), { ok: true });
});

test("[edge] the rest of a crew stays", () => {
  const rota = week();
  rota.unassign("thu-early", "a");
  rota.swap("wed-late", "c", "mon-early", "a");
  assert.deepEqual(rota.crewOf("wed-late"), ["a", "b"]);
});

test("[happy] the second person's violations refuse the swap", () => {
  assert.equal(refusal(week(), "thu-early", "a", "sun-early", "c"), "skill@thu-early rest@thu-early");
});

test("[edge] violations of both are listed, the first person's first", () => {
  assert.equal(refusal(week(), "mon-early", "a", "wed-late", "b"), "rest@thu-early rest@mon-late");
});

test("[edge] a lock on either shift comes before the other reasons", () => {
  const rota = week();
  rota.lockThrough(parseDay("2025-03-03"));
  assert.equal(refusal(rota, "mon-early", "a", "sun-early", "c"), "locked");
  assert.equal(refusal(rota, "sun-early", "b", "mon-early", "a"), "locked");
});

test("[edge] each must be on the shift that they give up", () => {
  assert.equal(refusal(week(), "sun-early", "a", "sat-early", "b"), "not-assigned");
  assert.equal(refusal(week(), "sat-early", "b", "wed-late", "a"), "not-assigned");
});

test("[edge] neither may be on the shift that they take", () => {
  assert.equal(refusal(week(), "wed-late", "b", "sun-early", "c"), "already-assigned");
  assert.equal(refusal(week(), "sat-early", "b", "mon-late", "b"), "already-assigned");
});

test("[edge] an unknown id throws even if a shift is locked", () => {
  const rota = week();
  rota.lockThrough(parseDay("2025-03-09"));
  assert.throws(() => rota.swap("mon-early", "a", "mon-late", "nobody"), RangeError);
  assert.throws(() => rota.swap("mon-early", "a", "never", "b"), RangeError);
});

test("[edge] assigning to a full shift is still refused", () => {
  assert.deepEqual(week().assign("sun-early", "b"), { ok: false, reason: "full" });
});
