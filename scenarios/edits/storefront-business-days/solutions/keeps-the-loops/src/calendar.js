const DAY = 86400000;

class Calendar {
  #holidays;

  constructor(holidays) {
    this.#holidays = new Set(holidays);
  }

  isBusinessDay(date) {
    // Day 0, 1 January 1970, was a Thursday.
    return (Date.parse(date) / DAY + 3) % 7 < 5 && !this.#holidays.has(date.slice(-5));
  }

  addBusinessDays(date, count) {
    if (count === 0) return date;
    const step = count > 0 ? 1 : -1;
    const next = new Date(Date.parse(date) + step * DAY).toISOString().slice(0, 10);
    return this.addBusinessDays(next, this.isBusinessDay(next) ? count - step : count);
  }
}

export const createCalendar = (holidays) => new Calendar(holidays);
