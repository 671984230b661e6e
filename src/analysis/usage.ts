import { sum } from "./statistics/samples.js";

/** Tokens and their cost. `null` where no round reported the figure. */
export interface Usage {
  input: number | null;
  output: number | null;
  /** US dollars. */
  cost: number | null;
}

export function totalUsage(parts: readonly { usage: Usage }[]): Usage {
  const total = (field: keyof Usage): number | null => {
    const known = parts.map(({ usage }) => usage[field]).filter((value) => value !== null);
    return known.length > 0 ? sum(known) : null;
  };
  return { input: total("input"), output: total("output"), cost: total("cost") };
}

export function tokensOf({ input, output }: Usage): number | null {
  return input === null && output === null ? null : (input ?? 0) + (output ?? 0);
}
