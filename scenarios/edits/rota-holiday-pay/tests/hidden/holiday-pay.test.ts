import assert from "node:assert/strict";
import { test } from "node:test";
import { correction, costByKind, exportCsv, payslip, timesheet } from "../src/payroll.ts";
import { monthOf, parseRange } from "../src/time.ts";

// 3 October 2025 is a Friday, and the 5th a Sunday.
const contract = { staffNumber: "42", rate: 2000, weeklyMinutes: 2400 };
const october = monthOf(2025, 10);
const work = (...times: string[]) => times.map((time) => parseRange(`2025-${time}`));
const sheet = (time: string, ...holidays: string[]) => timesheet(contract, work(time), october, holidays);
const none = { basic: 0, overtime: 0, night: 0, sunday: 0, holiday: 0 };

test("[happy] work on a holiday counts, without its break", () => {
  assert.deepEqual(sheet("10-03 06:00-14:00", "2025-10-03"), { ...none, basic: 450, holiday: 450 });
});

test("[edge] a holiday starts at midnight, and night pay goes on", () => {
  assert.deepEqual(sheet("10-02 22:00-03:00", "2025-10-03"), { ...none, basic: 300, night: 300, holiday: 180 });
});

test("[edge] a holiday ends at midnight, where Sunday takes over", () => {
  assert.deepEqual(sheet("10-04 23:00-02:00", "2025-10-04"), { ...none, basic: 180, night: 180, holiday: 60, sunday: 120 });
});

test("[happy] a holiday on a Sunday replaces the Sunday premium", () => {
  assert.deepEqual(sheet("10-05 08:00-12:00", "2025-10-05"), { ...none, basic: 240, holiday: 240 });
});

test("[edge] a date listed twice counts once", () => {
  assert.equal(sheet("10-03 08:00-09:00", "2025-10-03", "2025-10-03").holiday, 60);
});

test("[edge] only minutes inside the period count", () => {
  assert.equal(sheet("10-31 22:00-02:00", "2025-10-31", "2025-11-01").holiday, 120);
});

test("[edge] overtime is paid as well", () => {
  const found = timesheet({ ...contract, weeklyMinutes: 60 }, work("10-03 08:00-11:00"), october, ["2025-10-03"]);
  assert.deepEqual(found, { ...none, basic: 180, overtime: 120, holiday: 180 });
});

test("[edge] without holidays the field is 0 and the pay as before", () => {
  const worked = work("10-05 08:00-12:00");
  assert.deepEqual(timesheet(contract, worked, october), { ...none, basic: 240, sunday: 240 });
  assert.equal(payslip(contract, worked, october).total, 10000);
});

test("[edge] a bad date throws even if nobody worked", () => {
  assert.throws(() => timesheet(contract, [], october, ["2025-02-30"]), RangeError);
});

test("[happy] the export has the new line last, and the old labels intact", () => {
  const slip = payslip({ ...contract, weeklyMinutes: 120 }, work("10-03 20:00-22:00", "10-05 08:00-09:00"), october, ["2025-10-03"]);
  assert.deepEqual(exportCsv([slip]).split("\r\n"), [
    "Personalnummer;Lohnart;Bezeichnung;Stunden;Betrag (€)",
    "42;100;Grundvergütung;3,00;60,00",
    "42;200;Überstunden;1,00;6,00",
    "42;310;Nachtarbeit (21–6 Uhr);1,00;4,00",
    "42;320;Sonntagsarbeit;1,00;5,00",
    "42;330;Feiertagsarbeit (0–24 Uhr);2,00;14,00",
    "",
  ]);
});

test("[happy] a forgotten holiday shows in corrections and costs", () => {
  const worked = work("10-05 08:00-10:00");
  const due = payslip(contract, worked, october, ["2025-10-05"]);
  assert.deepEqual(correction(payslip(contract, worked, october), due).lines, [
    { kind: "sunday", minutes: -120, cents: -1000 },
    { kind: "holiday", minutes: 120, cents: 1400 },
  ]);
  assert.equal(costByKind([due, due]).get("holiday"), 2800);
});
