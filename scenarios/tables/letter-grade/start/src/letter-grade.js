const BANDS = [
  { from: 93, letter: "A" },
  { from: 80, letter: "B" },
  { from: 70, letter: "C" },
  { from: 60, letter: "D" },
  { from: 0, letter: "E" },
];

export function letterGrade(score) {
  if (typeof score !== "number" || !Number.isFinite(score)) {
    throw new TypeError(`Expected a score, got ${score}`);
  }
  if (!(score >= 0 && score <= 100)) {
    throw new RangeError(`Expected a score from 0 to 100, got ${score}`);
  }
  return BANDS.find((band) => Math.round(score) >= band.from).letter;
}
