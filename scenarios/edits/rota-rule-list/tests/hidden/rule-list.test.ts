import assert from "node:assert/strict";
import { test } from "node:test";
import * as rules from "../src/rules.ts";
import { Rota } from "../src/schedule.ts";
import { parseRange } from "../src/time.ts";

// 3 March 2025 is a Monday.
const shift = (id: string, time: string, skill = "carer"): rules.Shift => ({ id, skill, places: 1, ...parseRange(`2025-03-${time}`) });
const carer: rules.Person = { id: "a", skills: ["carer"] };
const summary = (found: readonly rules.Violation[] = []) => found.map((one) => `${one.rule}@${one.shift}: ${one.message}`);

const everyDay = [3, 4, 5, 6, 7, 8, 9].map((date) => shift(`d${date}`, `0${date} 08:00-15:00`));
const notForA: rules.WorkRule = {
  name: "house",
  check: (person, shifts) => (person.id === "a" ? shifts.map(({ id }) => ({ shift: id, message: "No" })) : []),
};

function home(list?: readonly rules.WorkRule[]): Rota {
  const rota = new Rota([carer, { id: "b", skills: [] }], list);
  rota.addShift(shift("early", "03 06:00-14:00"));
  return rota;
}

test("[happy] the standard rules have their names and order", () => {
  assert.deepEqual(rules.STANDARD_RULES.map((rule) => rule.name), ["skill", "leave", "rest", "hours", "days"]);
});

test("[happy] each rule works by itself, and again", () => {
  const run = () => rules.STANDARD_RULES.map((rule) => rule.check(carer, everyDay).map((found) => `${found.shift}: ${found.message}`));
  const expected = [[], [], [], ["d9: 49 h in 2025-W10"], ["d9: 7 days in a row"]];
  assert.deepEqual([run(), run()], [expected, expected]);
});

test("[edge] violations keep their order and wording", () => {
  const person = { ...carer, weeklyLimit: 900, leave: [parseRange("2025-03-03 00:00-24:00")] };
  const shifts = [shift("early", "04 06:30-14:00", "nurse"), shift("late", "03 14:00-22:00")];
  assert.deepEqual(summary(rules.checkShifts(person, shifts)), [
    "skill@early: a is not trained as nurse",
    "leave@late: a is on leave",
    "rest@early: Only 8 h 30 min after late",
    "hours@early: 15 h 30 min in 2025-W10",
  ]);
});

test("[edge] rest still counts from the shift that ends last", () => {
  const shifts = [shift("long", "03 06:00-22:00"), shift("short", "03 07:00-08:00"), shift("next", "04 06:00-10:00")];
  assert.deepEqual(summary(rules.checkShifts(carer, shifts)), ["rest@short: Overlaps long", "rest@next: Only 8 h after long"]);
});

test("[edge] exactly 11 hours of rest and 48 of work are still allowed", () => {
  const shifts = [shift("1", "03 07:00-20:00"), shift("2", "04 07:00-20:00"), shift("3", "05 07:00-20:00"), shift("4", "06 07:00-16:00")];
  assert.deepEqual(rules.checkShifts(carer, shifts), []);
});

test("[happy] a given rule gets sorted shifts and lends its name", () => {
  const shifts = [shift("second", "05 06:00-14:00", "nurse"), shift("first", "03 06:00-14:00")];
  assert.deepEqual(summary(rules.checkShifts(carer, shifts, [notForA])), ["house@first: No", "house@second: No"]);
  assert.equal(shifts[0]?.id, "second");
});

test("[happy] assigning follows the given rules", () => {
  const violations = [{ rule: "house", shift: "early", message: "No" }];
  assert.deepEqual(home([notForA]).assign("early", "a"), { ok: false, reason: "rules", violations });
});

test("[happy] candidates and filling follow the given rules", () => {
  const rota = home([notForA]);
  assert.deepEqual(rota.candidates("early"), ["b"]);
  assert.deepEqual(rota.autoFill(parseRange("2025-03-03 00:00-24:00")), []);
});

test("[happy] the audit follows the given rules", () => {
  const rota = home([notForA]);
  rota.force("early", "a");
  assert.deepEqual(summary(rota.audit().get("a")), ["house@early: No"]);
});

test("[edge] an empty list means no rules", () => {
  assert.deepEqual(home([]).assign("early", "b"), { ok: true });
});

test("[edge] a rota without a list keeps the standard rules, whatever others use", () => {
  const rota = home();
  home([]);
  assert.deepEqual(rota.candidates("early"), ["a"]);
});
