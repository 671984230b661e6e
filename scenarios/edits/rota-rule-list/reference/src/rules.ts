import { byStart, type Day, dayOf, formatDuration, HOUR, lengthOf, mondayOf, overlaps, type Range, weekLabel } from "./time.ts";

export interface Person {
  readonly id: string;
  readonly skills: readonly string[];
  /** The most minutes of work in a week, if the contract allows less than the law. */
  readonly weeklyLimit?: number;
  readonly leave?: readonly Range[];
}

export interface Shift extends Range {
  readonly id: string;
  readonly skill: string;
  /** How many people it needs. */
  readonly places: number;
}

export interface Violation {
  readonly rule: string;
  /** The shift that breaks the rule. Of several, the latest. */
  readonly shift: string;
  readonly message: string;
}

type Finding = Omit<Violation, "rule">;

export interface WorkRule {
  readonly name: string;
  /** `shifts` are sorted, earliest first. */
  check(person: Person, shifts: readonly Shift[]): Finding[];
}

export const STANDARD_RULES: readonly WorkRule[] = [
  { name: "skill", check: checkSkill },
  { name: "leave", check: checkLeave },
  { name: "rest", check: checkRest },
  { name: "hours", check: checkHours },
  { name: "days", check: checkDays },
];

const MIN_REST = 11 * HOUR;
const MAX_WEEK = 48 * HOUR;
const MAX_DAYS_IN_A_ROW = 6;

/** What is wrong with one person working all these shifts, rule by rule. A shift counts for the day it starts on. */
export function checkShifts(person: Person, shifts: readonly Shift[], rules = STANDARD_RULES): Violation[] {
  const sorted = [...shifts].sort(byStart);
  return rules.flatMap((rule) => rule.check(person, sorted).map((finding) => ({ rule: rule.name, ...finding })));
}

function checkSkill(person: Person, shifts: readonly Shift[]): Finding[] {
  return shifts
    .filter((shift) => !person.skills.includes(shift.skill))
    .map((shift) => ({ shift: shift.id, message: `${person.id} is not trained as ${shift.skill}` }));
}

function checkLeave(person: Person, shifts: readonly Shift[]): Finding[] {
  return shifts
    .filter((shift) => person.leave?.some((leave) => overlaps(leave, shift)))
    .map((shift) => ({ shift: shift.id, message: `${person.id} is on leave` }));
}

function checkRest(_person: Person, shifts: readonly Shift[]): Finding[] {
  const findings: Finding[] = [];
  let latest: Shift | undefined;
  for (const shift of shifts) {
    if (latest) {
      const rest = shift.start - latest.end;
      if (rest < 0) {
        findings.push({ shift: shift.id, message: `Overlaps ${latest.id}` });
      } else if (rest < MIN_REST) {
        findings.push({ shift: shift.id, message: `Only ${formatDuration(rest)} after ${latest.id}` });
      }
    }
    if (!latest || shift.end > latest.end) latest = shift;
  }
  return findings;
}

function checkHours(person: Person, shifts: readonly Shift[]): Finding[] {
  const findings: Finding[] = [];
  const limit = Math.min(MAX_WEEK, person.weeklyLimit ?? MAX_WEEK);
  const weeks = new Map<Day, number>();
  for (const shift of shifts) {
    const monday = mondayOf(dayOf(shift.start));
    const worked = (weeks.get(monday) ?? 0) + lengthOf(shift);
    weeks.set(monday, worked);
    if (worked > limit) findings.push({ shift: shift.id, message: `${formatDuration(worked)} in ${weekLabel(monday)}` });
  }
  return findings;
}

function checkDays(_person: Person, shifts: readonly Shift[]): Finding[] {
  const findings: Finding[] = [];
  let run = 0;
  let previous = Number.NEGATIVE_INFINITY;
  for (const shift of shifts) {
    const day = dayOf(shift.start);
    if (day !== previous) run = day === previous + 1 ? run + 1 : 1;
    previous = day;
    if (run > MAX_DAYS_IN_A_ROW) findings.push({ shift: shift.id, message: `${run} days in a row` });
  }
  return findings;
}
