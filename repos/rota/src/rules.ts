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

const MIN_REST = 11 * HOUR;
const MAX_WEEK = 48 * HOUR;
const MAX_DAYS_IN_A_ROW = 6;

/** What is wrong with one person working all these shifts, rule by rule. A shift counts for the day it starts on. */
export function checkShifts(person: Person, shifts: readonly Shift[]): Violation[] {
  const sorted = [...shifts].sort(byStart);
  const violations: Violation[] = [];

  for (const shift of sorted) {
    if (!person.skills.includes(shift.skill)) {
      violations.push({ rule: "skill", shift: shift.id, message: `${person.id} is not trained as ${shift.skill}` });
    }
  }

  for (const shift of sorted) {
    if (person.leave?.some((leave) => overlaps(leave, shift))) {
      violations.push({ rule: "leave", shift: shift.id, message: `${person.id} is on leave` });
    }
  }

  let latest: Shift | undefined;
  for (const shift of sorted) {
    if (latest) {
      const rest = shift.start - latest.end;
      if (rest < 0) {
        violations.push({ rule: "rest", shift: shift.id, message: `Overlaps ${latest.id}` });
      } else if (rest < MIN_REST) {
        violations.push({ rule: "rest", shift: shift.id, message: `Only ${formatDuration(rest)} after ${latest.id}` });
      }
    }
    if (!latest || shift.end > latest.end) latest = shift;
  }

  const limit = Math.min(MAX_WEEK, person.weeklyLimit ?? MAX_WEEK);
  const weeks = new Map<Day, number>();
  for (const shift of sorted) {
    const monday = mondayOf(dayOf(shift.start));
    const worked = (weeks.get(monday) ?? 0) + lengthOf(shift);
    weeks.set(monday, worked);
    if (worked > limit) {
      violations.push({ rule: "hours", shift: shift.id, message: `${formatDuration(worked)} in ${weekLabel(monday)}` });
    }
  }

  let run = 0;
  let previous = Number.NEGATIVE_INFINITY;
  for (const shift of sorted) {
    const day = dayOf(shift.start);
    if (day !== previous) run = day === previous + 1 ? run + 1 : 1;
    previous = day;
    if (run > MAX_DAYS_IN_A_ROW) {
      violations.push({ rule: "days", shift: shift.id, message: `${run} days in a row` });
    }
  }

  return violations;
}
