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

export interface WorkRule {
  readonly name: string;
  check(person: Person, shifts: readonly Shift[]): { shift: string; message: string }[];
}

type Judge = (shift: Shift, earlier: readonly Shift[], person: Person) => string | false;

const JUDGES: Record<string, Judge> = {
  skill: (shift, _, { id, skills }) => !skills.includes(shift.skill) && `${id} is not trained as ${shift.skill}`,
  leave: (shift, _, { id, leave = [] }) => leave.some((range) => overlaps(range, shift)) && `${id} is on leave`,
  rest(shift, earlier) {
    const [last] = [...earlier].sort((a, b) => b.end - a.end);
    if (!last || shift.start - last.end >= MIN_REST) return false;
    return shift.start < last.end ? `Overlaps ${last.id}` : `Only ${formatDuration(shift.start - last.end)} after ${last.id}`;
  },
  hours(shift, earlier, { weeklyLimit = MAX_WEEK }) {
    const monday = mondayOf(dayOf(shift.start));
    const week = [...earlier, shift].filter((other) => dayOf(other.start) >= monday);
    const worked = week.reduce((total, other) => total + lengthOf(other), 0);
    return worked > Math.min(weeklyLimit, MAX_WEEK) && `${formatDuration(worked)} in ${weekLabel(monday)}`;
  },
  days(shift, earlier) {
    const worked = new Set<Day>(earlier.map((other) => dayOf(other.start)));
    let run = 1;
    while (worked.has(dayOf(shift.start) - run)) run += 1;
    return run > MAX_DAYS_IN_A_ROW && `${run} days in a row`;
  },
};

export const STANDARD_RULES: readonly WorkRule[] = Object.entries(JUDGES).map(([name, judge]) => ({
  name,
  check: (person, shifts) =>
    shifts.flatMap((shift, index) => {
      const message = judge(shift, shifts.slice(0, index), person);
      return message ? [{ shift: shift.id, message }] : [];
    }),
}));

/** What is wrong with one person working all these shifts, rule by rule. A shift counts for the day it starts on. */
export function checkShifts(person: Person, shifts: readonly Shift[], rules = STANDARD_RULES): Violation[] {
  const sorted = [...shifts].sort(byStart);
  const violations: Violation[] = [];
  for (const rule of rules) {
    for (const { shift, message } of rule.check(person, sorted)) violations.push({ rule: rule.name, shift, message });
  }
  return violations;
}
