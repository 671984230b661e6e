import type { Contrast } from "./contrast.js";
import type { Rate } from "./rate.js";
import type { Usage } from "./rows.js";

/** Stands for a figure that there is no data for. */
export const NONE = "-";

/** Never rounds to 0% or 100% what is neither. */
export function percent(fraction: number | null): string {
  if (fraction === null) return NONE;
  const whole = Math.round(fraction * 100);
  if (whole === 0 && fraction > 1e-9) return "<1%";
  return whole === 100 && fraction < 1 - 1e-9 ? ">99%" : `${whole}%`;
}

/** `67%`, or `67-73%` with undetermined trials. */
export function rateValue({ value, upTo, undetermined }: Rate): string {
  return undetermined > 0 ? `${percent(value).slice(0, -1)}-${percent(upTo)}` : percent(value);
}

export function rateBounds({ low, high }: Rate): string {
  return low === null || high === null ? "" : `[${Math.round(low * 100)}, ${Math.round(high * 100)}]`;
}

export function rateText(rate: Rate | null): string {
  return rate ? `${rateValue(rate)} ${rateBounds(rate)}`.trim() : NONE;
}

export function decimal(value: number | null): string {
  return value === null ? NONE : value.toFixed(2).replace(/^-(?=0\.00$)/, "");
}

/** In percentage points, or for a score in its own unit. */
export function signed(value: number | null, unit: Contrast["unit"]): string {
  if (value === null) return NONE;
  const size = unit === "scores" ? decimal(Math.abs(value)) : String(Math.round(Math.abs(value) * 100));
  return Number(size) === 0 ? size : `${value > 0 ? "+" : "-"}${size}`;
}

export function differenceText(of: Pick<Contrast, "difference" | "low" | "high">, unit: Contrast["unit"]): string {
  const bounds = of.low === null ? "" : ` [${signed(of.low, unit)}, ${signed(of.high, unit)}]`;
  return signed(of.difference, unit) + bounds;
}

export function pValue(p: number): string {
  return p < 0.001 ? "<0.001" : p.toFixed(3);
}

export function compact(count: number | null): string {
  if (count === null) return NONE;
  if (count < 1000) return String(Math.round(count));
  return count < 999_950 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

export function tokensOf({ input, output }: Usage): number | null {
  return input === null && output === null ? null : (input ?? 0) + (output ?? 0);
}

export function dollars(cost: number | null): string {
  return cost === null ? NONE : `$${cost.toFixed(cost > 0 && cost < 0.01 ? 4 : 2)}`;
}

export function duration(ms: number): string {
  if (ms < 90_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 5_400_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

/** A model's name, marked where it is the scripted stand-in and the name does not show it. */
export function modelLabel({ model, scripted }: { model: string; scripted: boolean }): string {
  return scripted && !model.startsWith("scripted/") ? `${model} (scripted)` : model;
}

/** The first few, and how many more there are. */
export function shortList(items: readonly string[], most: number): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).join(", ") + more;
}
