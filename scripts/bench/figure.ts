/** A ratio of two measurements from one run, and the bounds that it must keep. */
export interface Figure {
  name: string;
  /** NaN where it could not be measured, which counts as a miss. */
  ratio: number;
  /** The measurements themselves, which depend on the machine. */
  detail: string;
  least?: number;
  most?: number;
  /** What no harness could avoid, and the ratio that this alone would give. */
  floor?: string;
}

export function holds({ ratio, least = 0, most = Infinity }: Figure): boolean {
  return ratio >= least && ratio <= most;
}

export function figureLine(figure: Figure): string {
  const { name, ratio, detail, least, most, floor } = figure;
  const bound = least ? `at least ${least}` : most ? `at most ${most}` : "";
  const status = bound && (holds(figure) ? "ok" : "MISSED");
  const shown = Number.isNaN(ratio) ? "-" : ratio.toFixed(2);
  const line = `${status.padEnd(6)} ${shown.padStart(6)}  ${bound.padEnd(12)} ${name} (${detail})`;
  return floor ? `${line}\n${" ".repeat(28)}floor: ${floor}` : line;
}
