import { calendarDate, type Day, daysInMonth, formatDay, mondayOf, parseDay, weekday } from "./time.ts";

export type Frequency = "DAILY" | "WEEKLY" | "MONTHLY";

/** One weekday of a month: position 1 is the first and -1 the last. */
export interface NthWeekday {
  readonly position: number;
  readonly weekday: number;
}

/** The part of iCalendar's RRULE that a rota needs. */
export interface Rule {
  readonly frequency: Frequency;
  /** Every so many days, weeks or months. */
  readonly interval: number;
  /** 0 is Monday. */
  readonly weekdays: readonly number[];
  readonly nthWeekdays: readonly NthWeekday[];
  /** 1 is the first of the month and -1 the last. */
  readonly monthDays: readonly number[];
  readonly count?: number;
  /** The last day that can occur. */
  readonly until?: Day;
}

export interface Series {
  /** No day before this one occurs, and it does only if it fits the rule. */
  readonly start: Day;
  readonly rule: Rule;
  /** Cancelled days. */
  readonly except?: readonly Day[];
}

export class RuleError extends Error {
  override readonly name = "RuleError";
}

const FREQUENCIES: readonly Frequency[] = ["DAILY", "WEEKLY", "MONTHLY"];
const KEYS = ["FREQ", "INTERVAL", "BYDAY", "BYMONTHDAY", "COUNT", "UNTIL"];
const CODES = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const UNITS: Record<Frequency, string> = { DAILY: "day", WEEKLY: "week", MONTHLY: "month" };

/** How far `nextOccurrence` looks. A rule can be valid and never occur. */
const HORIZON_DAYS = 5 * 366;

/** Reads a rule such as "FREQ=WEEKLY;INTERVAL=2;BYDAY=SA,SU". */
export function parseRule(text: string): Rule {
  const fields = readFields(text);
  const frequency = FREQUENCIES.find((candidate) => candidate === fields.get("FREQ"));
  if (!frequency) throw new RuleError(`FREQ must be one of ${FREQUENCIES.join(", ")}`);

  const count = fields.get("COUNT");
  const until = fields.get("UNTIL");
  if (count !== undefined && until !== undefined) throw new RuleError("COUNT and UNTIL exclude each other");

  const entries = readList(fields.get("BYDAY"), (entry) => entry.replace(/^\+(?=\d)/, ""));
  const weekdays = entries.filter((entry) => entry.length <= 2).map(readWeekday);
  const nthWeekdays = entries.filter((entry) => entry.length > 2).map(readNthWeekday);
  const monthDays = readList(fields.get("BYMONTHDAY"), readMonthDay);
  if (monthDays.length > 0 && frequency !== "MONTHLY") throw new RuleError("BYMONTHDAY needs FREQ=MONTHLY");

  return {
    frequency,
    interval: readPositive("INTERVAL", fields.get("INTERVAL") ?? "1"),
    weekdays: weekdays.sort((a, b) => a - b),
    nthWeekdays,
    monthDays,
    ...(count === undefined ? {} : { count: readPositive("COUNT", count) }),
    ...(until === undefined ? {} : { until: readUntil(until) }),
  };
}

function readFields(text: string): Map<string, string> {
  const fields = new Map<string, string>();
  const parts = text.toUpperCase().replace(/^\s*RRULE:/, "").split(";");
  for (const part of parts.filter((candidate) => candidate.trim() !== "")) {
    const [key = "", value = ""] = part.split("=").map((side) => side.trim());
    if (!KEYS.includes(key)) throw new RuleError(`Unknown part: ${key}`);
    if (fields.has(key)) throw new RuleError(`${key} is given twice`);
    fields.set(key, value);
  }
  return fields;
}

function readList<Item>(value: string | undefined, read: (item: string) => Item): Item[] {
  if (value === undefined) return [];
  return [...new Set(value.split(",").map((item) => read(item.trim())))];
}

function readWeekday(code: string): number {
  const index = CODES.indexOf(code);
  if (index === -1) throw new RuleError(`Not a weekday: ${code}`);
  return index;
}

function readNthWeekday(entry: string): NthWeekday {
  const position = entry.slice(0, -2);
  if (!/^-?[1-5]$/.test(position)) throw new RuleError(`Not a weekday of the month: ${entry}`);
  return { position: Number(position), weekday: readWeekday(entry.slice(-2)) };
}

function readMonthDay(value: string): number {
  const date = Number(value);
  if (!/^-?\d+$/.test(value) || date === 0 || Math.abs(date) > 31) {
    throw new RuleError(`Not a day of the month: ${value}`);
  }
  return date;
}

function readPositive(key: string, value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new RuleError(`${key} must be a whole number above zero`);
  return Number(value);
}

// Calendar programs add a time, which a rule about whole days has no use for.
function readUntil(value: string): Day {
  try {
    return parseDay(value.replace(/^(\d{4})(\d{2})(\d{2})(T\d{6}Z?)?$/, "$1-$2-$3"));
  } catch (cause) {
    throw new RuleError(`UNTIL is not a date: ${value}`, { cause });
  }
}

/** The shortest text that `parseRule` reads as this rule. */
export function formatRule(rule: Rule): string {
  const parts = [`FREQ=${rule.frequency}`];
  if (rule.interval !== 1) parts.push(`INTERVAL=${rule.interval}`);
  const entries = [
    ...rule.weekdays.map((index) => CODES[index]),
    ...rule.nthWeekdays.map((nth) => `${nth.position}${CODES[nth.weekday]}`),
  ];
  if (entries.length > 0) parts.push(`BYDAY=${entries.join(",")}`);
  if (rule.monthDays.length > 0) parts.push(`BYMONTHDAY=${rule.monthDays.join(",")}`);
  if (rule.count !== undefined) parts.push(`COUNT=${rule.count}`);
  if (rule.until !== undefined) parts.push(`UNTIL=${formatDay(rule.until).replaceAll("-", "")}`);
  return parts.join(";");
}

/** The days of a series from `from` to `to`, both included. */
export function occurrences(series: Series, from: Day, to: Day): Day[] {
  const { start, rule, except = [] } = series;
  const last = Math.min(to, rule.until ?? to);
  const days: Day[] = [];
  let used = 0;
  for (let day = start; day <= last && used !== rule.count; day++) {
    if (periodsBetween(rule.frequency, start, day) % rule.interval === 0) {
      if (fits(rule, start, day)) {
        used += 1;
        if (day >= from) {
          if (!except.includes(day)) {
            days.push(day);
          }
        }
      }
    }
  }
  return days;
}

/** How many days, weeks or months later than `start` a day is. */
function periodsBetween(frequency: Frequency, start: Day, day: Day): number {
  switch (frequency) {
    case "DAILY":
      return day - start;
    case "WEEKLY":
      return (mondayOf(day) - mondayOf(start)) / 7;
    case "MONTHLY": {
      const first = calendarDate(start);
      const current = calendarDate(day);
      return (current.year - first.year) * 12 + current.month - first.month;
    }
  }
}

/** A rule that names no days repeats the weekday or the date of its start. */
function fits(rule: Rule, start: Day, day: Day): boolean {
  const byDay = rule.weekdays.length + rule.nthWeekdays.length > 0;
  if (!byDay && rule.monthDays.length === 0) {
    if (rule.frequency === "WEEKLY") return weekday(day) === weekday(start);
    if (rule.frequency === "MONTHLY") return calendarDate(day).date === calendarDate(start).date;
    return true;
  }
  if (byDay && !rule.weekdays.includes(weekday(day)) && !rule.nthWeekdays.some((nth) => isNth(nth, day))) return false;
  if (rule.monthDays.length === 0) return true;
  const { year, month, date } = calendarDate(day);
  return rule.monthDays.includes(date) || rule.monthDays.includes(date - daysInMonth(year, month) - 1);
}

function isNth(nth: NthWeekday, day: Day): boolean {
  if (weekday(day) !== nth.weekday) return false;
  const { year, month, date } = calendarDate(day);
  const counted = nth.position > 0 ? date : daysInMonth(year, month) - date + 1;
  return Math.ceil(counted / 7) === Math.abs(nth.position);
}

export function occursOn(series: Series, day: Day): boolean {
  return occurrences(series, day, day).length > 0;
}

export function nextOccurrence(series: Series, after: Day): Day | undefined {
  return occurrences(series, after + 1, after + HORIZON_DAYS)[0];
}

/** The series without one of its days. */
export function cancel(series: Series, day: Day): Series {
  if (!occursOn(series, day)) return series;
  return { ...series, except: [...(series.except ?? []), day].sort((a, b) => a - b) };
}

/** The series with a cancelled day put back. */
export function restore(series: Series, day: Day): Series {
  return { ...series, except: (series.except ?? []).filter((cancelled) => cancelled !== day) };
}

/** For "change this and all later shifts": the days before `day`, and the rest. `day` must occur. */
export function splitAt(series: Series, day: Day): [Series, Series] {
  if (!occursOn(series, day)) throw new RuleError(`The series does not occur on ${formatDay(day)}`);
  const { start, rule, except = [] } = series;
  const used = occurrences({ start, rule }, start, day - 1).length;
  const earlier: Series = {
    start,
    rule: { ...rule, count: undefined, until: day - 1 },
    except: except.filter((cancelled) => cancelled < day),
  };
  const later: Series = {
    start: day,
    rule: rule.count === undefined ? rule : { ...rule, count: rule.count - used },
    except: except.filter((cancelled) => cancelled > day),
  };
  return [earlier, later];
}

/** The rule in words: "Every 2 weeks on Saturday and Sunday, 6 times". */
export function describeRule(rule: Rule): string {
  const unit = UNITS[rule.frequency];
  let text = rule.interval === 1 ? `Every ${unit}` : `Every ${rule.interval} ${unit}s`;
  const weekdays = listOf([...rule.weekdays.map((index) => NAMES[index] ?? ""), ...rule.nthWeekdays.map(describeNth)]);
  const monthDays = listOf(rule.monthDays.map(describeMonthDay));
  if (weekdays && monthDays) {
    text += ` on ${weekdays} if it is ${monthDays}`;
  } else if (weekdays || monthDays) {
    text += ` on ${weekdays || monthDays}`;
  }
  if (rule.count !== undefined) text += rule.count === 1 ? ", once" : `, ${rule.count} times`;
  if (rule.until !== undefined) text += `, until ${formatDay(rule.until)}`;
  return text;
}

function describeNth(nth: NthWeekday): string {
  const name = NAMES[nth.weekday];
  if (nth.position > 0) return `the ${ordinal(nth.position)} ${name}`;
  return nth.position === -1 ? `the last ${name}` : `the ${ordinal(-nth.position)} last ${name}`;
}

function describeMonthDay(date: number): string {
  if (date > 0) return `the ${ordinal(date)}`;
  return date === -1 ? "the last day" : `the ${ordinal(-date)} last day`;
}

function ordinal(value: number): string {
  const teen = value % 100 >= 11 && value % 100 <= 13;
  const suffix = teen ? undefined : ["th", "st", "nd", "rd"][value % 10];
  return `${value}${suffix ?? "th"}`;
}

function listOf(items: readonly string[]): string {
  if (items.length < 2) return items.join("");
  return `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}
