import type { Contrast } from "../analysis/contrast.js";
import type { Rate } from "../analysis/rate.js";

/** Stands for a figure that there is no data for. */
export const NONE = "-";

/** Never rounds to 0% or 100% what is neither. */
export function percent(fraction: number | null): string {
  if (fraction === null) return NONE;
  const whole = Math.round(fraction * 100);
  if (whole === 0 && fraction > 1e-9) return "<1%";
  return whole === 100 && fraction < 1 - 1e-9 ? ">99%" : `${whole}%`;
}

/** `67%`, or `67-73%` where the ends differ. */
export function percentRange(least: number | null, most: number | null): string {
  return percent(least) === percent(most) ? percent(least) : `${percent(least).slice(0, -1)}-${percent(most)}`;
}

export function rateValue({ value, upTo }: Rate): string {
  return percentRange(value, upTo);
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

/** A difference with its interval, as in `+12 [-3, +27]`. */
export function differenceText(of: Pick<Contrast, "difference" | "low" | "high">, unit: Contrast["unit"]): string {
  const bounds = of.low === null || of.high === null ? "" : ` [${signed(of.low, unit)}, ${signed(of.high, unit)}]`;
  return signed(of.difference, unit) + bounds;
}

export function pValue(p: number): string {
  return p < 0.001 ? "<0.001" : p.toFixed(3);
}

/** `950`, `12.3k` or `1.2M`. */
export function compact(count: number | null): string {
  if (count === null) return NONE;
  if (Math.abs(count) < 1000) return String(Math.round(count));
  return Math.abs(count) < 999_950 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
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

/** A setting of a request. */
export function settingText(value: unknown): string {
  if (value === undefined) return "not sent";
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text;
}

/** In percentage points, or for a score in its own unit. */
function signed(value: number | null, unit: Contrast["unit"]): string {
  if (value === null) return NONE;
  const size = unit === "scores" ? decimal(Math.abs(value)) : String(Math.round(Math.abs(value) * 100));
  return Number(size) === 0 ? size : `${value > 0 ? "+" : "-"}${size}`;
}
