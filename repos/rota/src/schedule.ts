import { occurrences, type Series } from "./recurrence.ts";
import { checkShifts, type Person, type Shift, type Violation } from "./rules.ts";
import {
  byStart,
  clip,
  coveredByFewer,
  type Day,
  dayOf,
  formatDay,
  hoursOn,
  overlaps,
  type Range,
  totalLength,
  weekOf,
} from "./time.ts";

export interface Pattern {
  readonly name: string;
  readonly series: Series;
  /** Such as "22:00-06:00". */
  readonly hours: string;
  readonly skill: string;
  readonly places: number;
}

export interface Change {
  readonly kind: "assigned" | "unassigned";
  readonly shift: string;
  readonly person: string;
}

export type Refusal = "locked" | "already-assigned" | "not-assigned" | "full";

export type Outcome =
  | { readonly ok: true }
  | { readonly ok: false; readonly reason: Refusal }
  | { readonly ok: false; readonly reason: "rules"; readonly violations: readonly Violation[] };

/**
 * Who works when. A request that cannot be granted gives an `Outcome` and changes nothing.
 * An unknown id is a mistake of the caller, and throws a `RangeError`.
 */
export class Rota {
  readonly #people = new Map<string, Person>();
  readonly #shifts = new Map<string, Shift>();
  /** The ids of the people on each shift. */
  readonly #crews = new Map<string, Set<string>>();
  readonly #changes: Change[] = [];
  #lockedThrough: Day = Number.NEGATIVE_INFINITY;

  constructor(people: readonly Person[]) {
    for (const person of people) {
      if (this.#people.has(person.id)) throw new RangeError(`Two people are called ${person.id}`);
      this.#people.set(person.id, person);
    }
  }

  /** Every change so far, oldest first. Staff are notified from this list. */
  get changes(): readonly Change[] {
    return [...this.#changes];
  }

  addShift(shift: Shift): void {
    if (this.#shifts.has(shift.id)) throw new RangeError(`Two shifts are called ${shift.id}`);
    if (shift.end <= shift.start) throw new RangeError(`${shift.id} ends before it starts`);
    this.#shifts.set(shift.id, shift);
    this.#crews.set(shift.id, new Set());
  }

  /** Adds a pattern's shifts, with ids like "night/2025-03-31". Those that exist are left alone. */
  addPattern(pattern: Pattern, from: Day, to: Day): string[] {
    const added: string[] = [];
    for (const day of occurrences(pattern.series, from, to)) {
      const id = `${pattern.name}/${formatDay(day)}`;
      if (this.#shifts.has(id)) continue;
      this.addShift({ id, skill: pattern.skill, places: pattern.places, ...hoursOn(day, pattern.hours) });
      added.push(id);
    }
    return added;
  }

  removeShift(shiftId: string): Outcome {
    const shift = this.#shift(shiftId);
    if (this.#isLocked(shift)) return { ok: false, reason: "locked" };

    for (const personId of this.crewOf(shiftId)) this.unassign(shiftId, personId);
    this.#shifts.delete(shiftId);
    this.#crews.delete(shiftId);
    return { ok: true };
  }

  /** Freezes the shifts that start on or before a day, once they have gone to payroll. */
  lockThrough(day: Day): void {
    this.#lockedThrough = Math.max(this.#lockedThrough, day);
  }

  assign(shiftId: string, personId: string): Outcome {
    const shift = this.#shift(shiftId);
    const person = this.#person(personId);
    const crew = this.#crew(shiftId);
    if (this.#isLocked(shift)) return { ok: false, reason: "locked" };
    if (crew.has(person.id)) return { ok: false, reason: "already-assigned" };
    if (crew.size >= shift.places) return { ok: false, reason: "full" };

    const violations = checkShifts(person, [...this.shiftsOf(person.id), shift]);
    if (violations.length > 0) return { ok: false, reason: "rules", violations };

    crew.add(person.id);
    this.#changes.push({ kind: "assigned", shift: shift.id, person: person.id });
    return { ok: true };
  }

  /** Assigns whatever the rules say, for emergencies. `audit` will show what was broken. */
  force(shiftId: string, personId: string): Outcome {
    const shift = this.#shift(shiftId);
    const person = this.#person(personId);
    const crew = this.#crew(shiftId);
    if (this.#isLocked(shift)) return { ok: false, reason: "locked" };
    if (crew.has(person.id)) return { ok: false, reason: "already-assigned" };
    if (crew.size >= shift.places) return { ok: false, reason: "full" };

    crew.add(person.id);
    this.#changes.push({ kind: "assigned", shift: shift.id, person: person.id });
    return { ok: true };
  }

  unassign(shiftId: string, personId: string): Outcome {
    const shift = this.#shift(shiftId);
    const person = this.#person(personId);
    const crew = this.#crew(shiftId);
    if (this.#isLocked(shift)) return { ok: false, reason: "locked" };
    if (!crew.has(person.id)) return { ok: false, reason: "not-assigned" };

    crew.delete(person.id);
    this.#changes.push({ kind: "unassigned", shift: shift.id, person: person.id });
    return { ok: true };
  }

  /** Records leave and takes the person off the unlocked shifts in it. Returns those shifts' ids. */
  grantLeave(personId: string, leave: Range): string[] {
    const person = this.#person(personId);
    this.#people.set(person.id, { ...person, leave: [...(person.leave ?? []), leave] });
    const freed: string[] = [];
    for (const shift of this.shiftsOf(person.id)) {
      if (overlaps(shift, leave) && this.unassign(shift.id, person.id).ok) freed.push(shift.id);
    }
    return freed;
  }

  /** The ids of the people on a shift, in alphabetical order. */
  crewOf(shiftId: string): string[] {
    return [...this.#crew(shiftId)].sort();
  }

  /** A person's shifts, earliest first. */
  shiftsOf(personId: string): Shift[] {
    const person = this.#person(personId);
    return [...this.#shifts.values()].filter((shift) => this.#crew(shift.id).has(person.id)).sort(byStart);
  }

  minutesWorked(personId: string, window: Range): number {
    return totalLength(clip(this.shiftsOf(personId), window));
  }

  /** The shifts that touch a window and still have a free place. */
  openShifts(window: Range): Shift[] {
    return [...this.#shifts.values()]
      .filter((shift) => overlaps(shift, window) && this.#crew(shift.id).size < shift.places)
      .sort(byStart);
  }

  /** Who could take a shift. Those with the least work in its week come first. */
  candidates(shiftId: string): string[] {
    const shift = this.#shift(shiftId);
    const week = weekOf(dayOf(shift.start));
    return [...this.#people.values()]
      .filter((person) => !this.#crew(shiftId).has(person.id))
      .filter((person) => checkShifts(person, [...this.shiftsOf(person.id), shift]).length === 0)
      .map((person) => ({ id: person.id, worked: this.minutesWorked(person.id, week) }))
      .sort((a, b) => a.worked - b.worked || (a.id < b.id ? -1 : 1))
      .map((candidate) => candidate.id);
  }

  /** Fills open shifts in order of time, and returns the ids of those that stay open. */
  autoFill(window: Range): string[] {
    for (const shift of this.openShifts(window)) {
      for (const personId of this.candidates(shift.id)) {
        if (!this.assign(shift.id, personId).ok) break;
      }
    }
    return this.openShifts(window).map((shift) => shift.id);
  }

  /** The times at which fewer than `needed` people are on duty in a skill. */
  understaffed(window: Range, skill: string, needed: number): Range[] {
    const duties = [...this.#shifts.values()]
      .filter((shift) => shift.skill === skill)
      .flatMap((shift) => this.crewOf(shift.id).map(() => shift));
    return coveredByFewer(window, duties, needed);
  }

  /** The broken rules of everyone who has any. */
  audit(): Map<string, Violation[]> {
    const report = new Map<string, Violation[]>();
    for (const person of this.#people.values()) {
      const violations = checkShifts(person, this.shiftsOf(person.id));
      if (violations.length > 0) report.set(person.id, violations);
    }
    return report;
  }

  #isLocked(shift: Shift): boolean {
    return dayOf(shift.start) <= this.#lockedThrough;
  }

  #person(id: string): Person {
    const person = this.#people.get(id);
    if (!person) throw new RangeError(`No such person: ${id}`);
    return person;
  }

  #shift(id: string): Shift {
    const shift = this.#shifts.get(id);
    if (!shift) throw new RangeError(`No such shift: ${id}`);
    return shift;
  }

  #crew(shiftId: string): Set<string> {
    const crew = this.#crews.get(shiftId);
    if (!crew) throw new RangeError(`No such shift: ${shiftId}`);
    return crew;
  }
}
