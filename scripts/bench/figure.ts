/** A ratio of two measurements from one run, and the bounds that it must keep. */
export interface Figure {
  name: string;
  ratio: number;
  /** The measurements themselves, which depend on the machine. */
  detail: string;
  least?: number;
  most?: number;
}

export function holds({ ratio, least = 0, most = Infinity }: Figure): boolean {
  return ratio >= least && ratio <= most;
}

export function figureLine(figure: Figure): string {
  const { name, ratio, detail, least, most } = figure;
  const bound = least ? `at least ${least}` : most ? `at most ${most}` : "";
  const status = bound && (holds(figure) ? "ok" : "MISSED");
  return `${status.padEnd(6)} ${ratio.toFixed(2).padStart(6)}  ${bound.padEnd(12)} ${name} (${detail})`;
}
