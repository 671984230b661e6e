/** Business days are Monday to Friday, less the yearly `holidays` (MM-DD). */
export function createCalendar(holidays) {
  function isBusinessDay(date) {
    const weekday = new Date(`${date}T00:00:00Z`).getUTCDay();
    return weekday !== 0 && weekday !== 6 && !holidays.includes(date.slice(5));
  }

  function addBusinessDays(date, count) {
    let day = date;
    let left = count;
    while (left > 0) {
      day = addDays(day, 1);
      if (isBusinessDay(day)) left -= 1;
    }
    return day;
  }

  return { isBusinessDay, addBusinessDays };
}

function addDays(date, count) {
  const day = new Date(`${date}T00:00:00Z`);
  day.setUTCDate(day.getUTCDate() + count);
  return day.toISOString().slice(0, 10);
}
