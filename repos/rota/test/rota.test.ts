import assert from "node:assert/strict";
import { test } from "node:test";
import { payslip } from "../src/payroll.ts";
import { describeRule, parseRule } from "../src/recurrence.ts";
import { Rota } from "../src/schedule.ts";
import { monthOf, parseDay, parseRange, weekOf } from "../src/time.ts";

test("a rule reads as a sentence", () => {
  assert.equal(describeRule(parseRule("FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,SA")), "Every 2 weeks on Saturday and Sunday");
});

test("a week of nights is shared out", () => {
  const monday = parseDay("2025-03-03");
  const rota = new Rota(["n1", "n2"].map((id) => ({ id, skills: ["nurse"] })));
  const series = { start: monday, rule: parseRule("FREQ=DAILY") };
  rota.addPattern({ name: "night", series, hours: "22:00-06:00", skill: "nurse", places: 1 }, monday, monday + 6);
  assert.deepEqual(rota.autoFill(weekOf(monday)), []);
  assert.deepEqual([rota.shiftsOf("n1").length, rota.shiftsOf("n2").length], [4, 3]);
});

test("night work earns its premium", () => {
  const contract = { staffNumber: "17", rate: 2000, weeklyMinutes: 2400 };
  assert.equal(payslip(contract, [parseRange("2025-03-04 20:00-23:00")], monthOf(2025, 3)).total, 6000 + 800);
});
