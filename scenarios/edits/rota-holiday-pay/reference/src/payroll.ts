import { clip, DAY, type Day, dayOf, HOUR, lengthOf, merge, mondayOf, parseDay, type Range, splitByDay, weekday } from "./time.ts";

export interface Contract {
	readonly staffNumber: string;
	/** Cents for an hour. */
	readonly rate: number;
	/** Minutes in a week, beyond which work is overtime. */
	readonly weeklyMinutes: number;
}

export type Kind = "basic" | "overtime" | "night" | "sunday" | "holiday";

/** Minutes of each kind. `basic` is all paid work; the others are premiums on top of it. */
export type Timesheet = Record<Kind, number>;

export interface PayLine {
	readonly kind: Kind;
	readonly minutes: number;
	readonly cents: number;
}

export interface Payslip {
	readonly staffNumber: string;
	readonly lines: readonly PayLine[];
	readonly total: number;
}

interface WageType {
	/** The payroll office's number for it. */
	readonly code: number;
	readonly label: string;
	/** Of the hourly rate. */
	readonly percent: number;
}

const WAGE_TYPES: Record<Kind, WageType> = {
	basic: { code: 100, label: "Grundvergütung", percent: 100 },
	overtime: { code: 200, label: "Überstunden", percent: 30 },
	night: { code: 310, label: "Nachtarbeit (21–6 Uhr)", percent: 20 },
	sunday: { code: 320, label: "Sonntagsarbeit", percent: 25 },
	holiday: { code: 330, label: "Feiertagsarbeit (0–24 Uhr)", percent: 35 },
};

/** The order of the lines on a payslip. */
const KINDS: readonly Kind[] = ["basic", "overtime", "night", "sunday", "holiday"];

const NIGHT_STARTS = 21 * HOUR;
const NIGHT_ENDS = 6 * HOUR;
const SUNDAY = 6;

// Unpaid breaks, longest first.
const BREAKS = [
	{ over: 9 * HOUR, minutes: 45 },
	{ over: 6 * HOUR, minutes: 30 },
];
const BREAK_AFTER = 4 * HOUR;

/** The time clock's readings count as the planned times if they are this close. */
const GRACE_MINUTES = 7;

/** What was worked, from the plan and the time clock. A missing reading counts as on time. */
export function attendance(planned: Range, clockedIn?: number, clockedOut?: number): Range {
	const settle = (plan: number, reading = plan) => (Math.abs(reading - plan) <= GRACE_MINUTES ? plan : reading);
	const start = settle(planned.start, clockedIn);
	return { start, end: Math.max(start, settle(planned.end, clockedOut)) };
}

/** A stretch of work without its unpaid break, which is taken four hours in. */
export function paidParts(stretch: Range): Range[] {
	const unpaid = BREAKS.find((candidate) => lengthOf(stretch) > candidate.over);
	if (!unpaid) return [stretch];
	const pause = stretch.start + BREAK_AFTER;
	return [
		{ start: stretch.start, end: pause },
		{ start: pause + unpaid.minutes, end: stretch.end },
	];
}

/**
 * The minutes to pay for a period. `worked` should reach back to the Monday before it,
 * since overtime depends on the whole week.
 */
export function timesheet(
	contract: Contract,
	worked: readonly Range[],
	period: Range,
	holidays: readonly string[] = [],
): Timesheet {
	const holidayDays = holidays.map(parseDay);
	const sheet: Timesheet = { basic: 0, overtime: 0, night: 0, sunday: 0, holiday: 0 };
	const weeks = new Map<Day, number>();

	for (const stretch of merge(worked)) {
		for (const part of paidParts(stretch)) {
			for (const piece of splitByDay(part)) {
				const day = dayOf(piece.start);
				const before = weeks.get(mondayOf(day)) ?? 0;
				weeks.set(mondayOf(day), before + lengthOf(piece));
				const overtime = { start: piece.start + contract.weeklyMinutes - before, end: piece.end };

				for (const paid of clip([piece], period)) {
					sheet.basic += lengthOf(paid);
					sheet.overtime += minutesWithin(paid, [overtime]);
					sheet.night += minutesWithin(paid, nightHours(day));
					if (holidayDays.includes(day)) {
						sheet.holiday += lengthOf(paid);
					} else if (weekday(day) === SUNDAY) {
						sheet.sunday += lengthOf(paid);
					}
				}
			}
		}
	}
	return sheet;
}

function nightHours(day: Day): Range[] {
	const midnight = day * DAY;
	return [
		{ start: midnight, end: midnight + NIGHT_ENDS },
		{ start: midnight + NIGHT_STARTS, end: midnight + DAY },
	];
}

function minutesWithin(window: Range, ranges: readonly Range[]): number {
	return clip(ranges, window).reduce((total, range) => total + lengthOf(range), 0);
}

/** One line for each kind that has minutes. Each line is rounded by itself, as the office does it. */
export function payslip(
	contract: Contract,
	worked: readonly Range[],
	period: Range,
	holidays: readonly string[] = [],
): Payslip {
	const sheet = timesheet(contract, worked, period, holidays);
	const lines = KINDS.filter((kind) => sheet[kind] > 0).map((kind) => ({
		kind,
		minutes: sheet[kind],
		cents: Math.round((sheet[kind] * contract.rate * WAGE_TYPES[kind].percent) / (HOUR * 100)),
	}));
	return { staffNumber: contract.staffNumber, lines, total: totalOf(lines) };
}

function totalOf(lines: readonly PayLine[]): number {
	return lines.reduce((total, line) => total + line.cents, 0);
}

/** What to book when a period that was already paid turns out different. Lines can be negative. */
export function correction(paid: Payslip, due: Payslip): Payslip {
	if (paid.staffNumber !== due.staffNumber) {
		throw new RangeError(`Payslips of two people: ${paid.staffNumber} and ${due.staffNumber}`);
	}
	const lines: PayLine[] = [];
	for (const kind of KINDS) {
		const before = paid.lines.find((line) => line.kind === kind);
		const after = due.lines.find((line) => line.kind === kind);
		const minutes = (after?.minutes ?? 0) - (before?.minutes ?? 0);
		const cents = (after?.cents ?? 0) - (before?.cents ?? 0);
		if (minutes !== 0 || cents !== 0) lines.push({ kind, minutes, cents });
	}
	return { staffNumber: due.staffNumber, lines, total: totalOf(lines) };
}

/** Cents by kind over all staff, for the home's own books. */
export function costByKind(slips: readonly Payslip[]): Map<Kind, number> {
	const costs = new Map<Kind, number>();
	for (const kind of KINDS) {
		const lines = slips.flatMap((slip) => slip.lines).filter((line) => line.kind === kind);
		if (lines.length > 0) costs.set(kind, totalOf(lines));
	}
	return costs;
}

/** The file for the payroll office, whose program wants semicolons, decimal commas and CRLF. */
export function exportCsv(slips: readonly Payslip[]): string {
	const rows = ["Personalnummer;Lohnart;Bezeichnung;Stunden;Betrag (€)"];
	const sorted = [...slips].sort((a, b) => a.staffNumber.localeCompare(b.staffNumber, "de", { numeric: true }));
	for (const slip of sorted) {
		if (!/^\d+$/.test(slip.staffNumber)) throw new RangeError(`Not a staff number: ${slip.staffNumber}`);
		for (const line of slip.lines) {
			const { code, label } = WAGE_TYPES[line.kind];
			rows.push([slip.staffNumber, code, label, decimal(line.minutes / HOUR), decimal(line.cents / 100)].join(";"));
		}
	}
	return rows.map((row) => `${row}\r\n`).join("");
}

/** The office's list of contracts: staff number, hourly rate and weekly hours, under a header. */
export function importContracts(csv: string): Contract[] {
	const contracts: Contract[] = [];
	for (const [index, row] of csv.split(/\r?\n/).entries()) {
		if (index === 0 || row.trim() === "") continue;
		const [staffNumber = "", rate = "", hours = ""] = row.split(";").map((field) => field.trim());
		if (!/^\d+$/.test(staffNumber)) throw new RangeError(`Line ${index + 1}: not a staff number: ${staffNumber}`);
		contracts.push({
			staffNumber,
			rate: Math.round(readDecimal(rate, index + 1) * 100),
			weeklyMinutes: Math.round(readDecimal(hours, index + 1) * HOUR),
		});
	}
	return contracts;
}

/** The payslip as the staff see it. */
export function renderPayslip(slip: Payslip): string {
	const row = (label: string, hours: string, cents: number) =>
		`${label.padEnd(26)}${hours.padStart(10)}${decimal(cents / 100).padStart(10)} €`;
	return [
		`Abrechnung für Nr. ${slip.staffNumber}`,
		...slip.lines.map((line) => row(WAGE_TYPES[line.kind].label, `${decimal(line.minutes / HOUR)} h`, line.cents)),
		row("Brutto", "", slip.total),
	].join("\n");
}

function decimal(value: number): string {
	return value.toFixed(2).replace(".", ",");
}

function readDecimal(text: string, line: number): number {
	if (!/^\d+(,\d+)?$/.test(text)) throw new RangeError(`Line ${line}: not a number: ${text}`);
	return Number(text.replace(",", "."));
}
