/** Minutes since 1970-01-01 00:00, on the wall clock. */
export type Moment = number;

/** Days since 1970-01-01. */
export type Day = number;

/** From `start` up to, but not including, `end`. */
export interface Range {
  readonly start: Moment;
  readonly end: Moment;
}

export interface CalendarDate {
  readonly year: number;
  /** 1 to 12. */
  readonly month: number;
  readonly date: number;
}

export const HOUR = 60;
export const DAY = 24 * HOUR;

const MS_PER_DAY = DAY * 60_000;

// Days

/** A month or a date out of range rolls over, as it does in `Date`. */
export function toDay(year: number, month: number, date: number): Day {
  return Date.UTC(year, month - 1, date) / MS_PER_DAY;
}

export function calendarDate(day: Day): CalendarDate {
  const value = new Date(day * MS_PER_DAY);
  return { year: value.getUTCFullYear(), month: value.getUTCMonth() + 1, date: value.getUTCDate() };
}

export function daysInMonth(year: number, month: number): number {
  return toDay(year, month + 1, 1) - toDay(year, month, 1);
}

/** Reads "2025-03-31". */
export function parseDay(text: string): Day {
  const match = /^(\d{4})-(\d{2})-(\d{2})$/.exec(text);
  if (match) {
    const day = toDay(Number(match[1]), Number(match[2]), Number(match[3]));
    if (formatDay(day) === text) return day;
  }
  throw new RangeError(`Not a date: ${text}`);
}

export function formatDay(day: Day): string {
  return new Date(day * MS_PER_DAY).toISOString().slice(0, 10);
}

/** 0 for Monday to 6 for Sunday. */
export function weekday(day: Day): number {
  // Day 0 was a Thursday.
  return (((day + 3) % 7) + 7) % 7;
}

export function mondayOf(day: Day): Day {
  return day - weekday(day);
}

/** The ISO week, such as "2025-W01". A week belongs to the year of its Thursday. */
export function weekLabel(day: Day): string {
  const thursday = mondayOf(day) + 3;
  const { year } = calendarDate(thursday);
  const week = Math.floor((thursday - toDay(year, 1, 1)) / 7) + 1;
  return `${year}-W${twoDigits(week)}`;
}

// Moments

export function dayOf(moment: Moment): Day {
  return Math.floor(moment / DAY);
}

/** Reads "06:30" as minutes after midnight. "24:00" is the end of the day. */
export function parseClock(text: string): number {
  const match = /^(\d{1,2}):([0-5]\d)$/.exec(text);
  if (match) {
    const minutes = Number(match[1]) * HOUR + Number(match[2]);
    if (minutes <= DAY) return minutes;
  }
  throw new RangeError(`Not a time of day: ${text}`);
}

export function formatClock(moment: Moment): string {
  const minutes = moment - dayOf(moment) * DAY;
  return `${twoDigits(Math.floor(minutes / HOUR))}:${twoDigits(minutes % HOUR)}`;
}

/** Reads "2025-03-31 06:30". */
export function parseMoment(text: string): Moment {
  const [date = "", clock = ""] = text.trim().split(/[ T]/);
  return parseDay(date) * DAY + parseClock(clock);
}

export function formatMoment(moment: Moment): string {
  return `${formatDay(dayOf(moment))} ${formatClock(moment)}`;
}

/** "7 h 30 min", "8 h" or "45 min". */
export function formatDuration(minutes: number): string {
  const hours = Math.floor(minutes / HOUR);
  const rest = minutes % HOUR;
  if (hours === 0) return `${rest} min`;
  return rest === 0 ? `${hours} h` : `${hours} h ${rest} min`;
}

function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}

// Single ranges

/** The hours "06:00-14:00" on a day. An end that is not after the start is on the next day. */
export function hoursOn(day: Day, hours: string): Range {
  const [from = "", to = ""] = hours.split(/\s*[-–]\s*/);
  const start = day * DAY + parseClock(from);
  const end = day * DAY + parseClock(to);
  return { start, end: end > start ? end : end + DAY };
}

/** Reads "2025-03-31 22:00-06:00". */
export function parseRange(text: string): Range {
  return hoursOn(parseDay(text.slice(0, 10)), text.slice(10).trim());
}

export function formatRange(range: Range): string {
  return `${formatMoment(range.start)}-${formatClock(range.end)}`;
}

/** Whole days, `last` included. */
export function wholeDays(first: Day, last: Day = first): Range {
  return { start: first * DAY, end: (last + 1) * DAY };
}

export function weekOf(day: Day): Range {
  return wholeDays(mondayOf(day), mondayOf(day) + 6);
}

export function monthOf(year: number, month: number): Range {
  return wholeDays(toDay(year, month, 1), toDay(year, month + 1, 0));
}

export function lengthOf(range: Range): number {
  return Math.max(0, range.end - range.start);
}

export function includes(range: Range, moment: Moment): boolean {
  return range.start <= moment && moment < range.end;
}

export function intersection(a: Range, b: Range): Range | undefined {
  const start = Math.max(a.start, b.start);
  const end = Math.min(a.end, b.end);
  return start < end ? { start, end } : undefined;
}

export function overlaps(a: Range, b: Range): boolean {
  return intersection(a, b) !== undefined;
}

/** Cuts a range at every midnight. */
export function splitByDay(range: Range): Range[] {
  const pieces: Range[] = [];
  let start = range.start;
  while (start < range.end) {
    const end = Math.min(range.end, (dayOf(start) + 1) * DAY);
    pieces.push({ start, end });
    start = end;
  }
  return pieces;
}

// Sets of ranges

export function byStart(a: Range, b: Range): number {
  return a.start - b.start || a.end - b.end;
}

/** The parts of the ranges that lie inside a window. */
export function clip(ranges: readonly Range[], window: Range): Range[] {
  return ranges.flatMap((range) => intersection(range, window) ?? []);
}

/** Minutes covered by at least one range. */
export function totalLength(ranges: readonly Range[]): number {
  return merge(ranges).reduce((total, range) => total + lengthOf(range), 0);
}

/** The parts of a window in which fewer than `needed` of the ranges run at once. */
export function coveredByFewer(window: Range, ranges: readonly Range[], needed: number): Range[] {
  const inside = clip(ranges, window);
  const edges = [...new Set([window.end, ...inside.flatMap((range) => [range.start, range.end])])];
  const thin: Range[] = [];
  let start = window.start;
  for (const end of edges.sort((a, b) => a - b)) {
    const running = inside.filter((range) => includes(range, start)).length;
    if (running < needed) thin.push({ start, end });
    start = end;
  }
  return merge(thin);
}

/** The parts of a window that no range covers, in order. */
export function gaps(window: Range, ranges: readonly Range[]): Range[] {
  const free: Range[] = [];
  let start = window.start;
  for (const busy of merge(clip(ranges, window))) {
    if (start < busy.start) free.push({ start, end: busy.start });
    start = busy.end;
  }
  if (start < window.end) free.push({ start, end: window.end });
  return free;
}

/** The same time as the fewest ranges, in order. */
export function merge(ranges: readonly Range[]): Range[] {
  const edges = ranges
    .flatMap(({ start, end }) => (start < end ? [{ at: start, step: 1 }, { at: end, step: -1 }] : []))
    .sort((a, b) => a.at - b.at || b.step - a.step);
  const merged: Range[] = [];
  let depth = 0;
  let start = 0;
  for (const { at, step } of edges) {
    if (depth === 0) start = at;
    depth += step;
    if (depth === 0) merged.push({ start, end: at });
  }
  return merged;
}