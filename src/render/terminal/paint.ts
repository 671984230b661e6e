import picocolors from "picocolors";
import type { Tone } from "../parts.js";

const { green, yellow, red, dim, bold } = picocolors.createColors(true);
const COLORS = { good: green, lost: yellow, bad: red, quiet: dim, strong: bold };

export interface TerminalOptions {
  color?: boolean;
  /** Columns; 80 unless given. */
  width?: number;
}

export function paint(text: string, tone: Tone | undefined, { color }: TerminalOptions): string {
  return color && tone && text !== "" ? COLORS[tone](text) : text;
}
