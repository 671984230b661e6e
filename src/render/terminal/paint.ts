import picocolors from "picocolors";
import type { Tone } from "../parts.js";

const { green, yellow, red, dim, bold } = picocolors.createColors(true);
const COLORS = { good: green, lost: yellow, bad: red, quiet: dim, strong: bold };

export const DEFAULT_WIDTH = 80;

export interface TerminalOptions {
  color?: boolean;
  /** In columns. */
  width?: number;
}

export function paint(text: string, tone: Tone | undefined, { color }: TerminalOptions): string {
  return color && tone && text !== "" ? COLORS[tone](text) : text;
}
