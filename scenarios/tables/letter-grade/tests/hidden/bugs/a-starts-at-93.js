export function letterGrade(score) {
  if (!Number.isFinite(score)) throw new TypeError("not a finite number");
  if (score < 0 || score > 100) throw new RangeError("out of range");
  const whole = Math.round(score);
  if (whole >= 93) return "A";
  if (whole >= 80) return "B";
  if (whole >= 70) return "C";
  return whole >= 60 ? "D" : "F";
}
