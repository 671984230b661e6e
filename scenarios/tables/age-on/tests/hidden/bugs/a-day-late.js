export function ageOn(birth, date) {
  if (typeof birth !== "string" || typeof date !== "string") throw new TypeError("not a string");
  if (!isDate(birth) || !isDate(date)) throw new RangeError("not a date");
  if (date < birth) throw new RangeError("not born yet");
  const years = Number(date.slice(0, 4)) - Number(birth.slice(0, 4));
  return years > 0 && date.slice(5) <= birth.slice(5) ? years - 1 : years;
}

function isDate(text) {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
}
