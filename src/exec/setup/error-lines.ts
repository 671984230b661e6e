import { stripVTControlCharacters } from "node:util";

const NAMES_ERROR =
  /\b\w*(error|exception)\b|\bERR[_!]|\b(fatal|panic|panicked|failed|FAIL|not ok|not found|cannot|undefined:)(?!\w)|^E {3}|^\S+\.go:\d+/i;
/** Stack frames, and installers' sentences that only say that something else has failed. */
const SAYS_NOTHING =
  /^\s*(at |File "|raise )|subprocess-exited-with-error|originates from a subprocess|A complete log|^\W*(npm )?warn|\b0 (errors|failed)/i;

const MOST_LINES = 12;
const LAST_LINES = 3;
const LONGEST_LINE = 300;

/**
 * The lines of a failed command's output that name the error, each with the line after it, and the last few.
 * The cause is often in the middle of a long output, where cutting it to its two ends would lose it.
 */
export function errorLines(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split(/\r\n|[\r\n]/)
    .map((line) => line.trimEnd())
    .filter((line) => line !== "");
  const chosen = new Set<number>();
  const seen = new Set<string>();
  for (const [index, line] of lines.entries()) {
    if (chosen.size >= MOST_LINES) break;
    if (!NAMES_ERROR.test(line) || SAYS_NOTHING.test(line) || seen.has(line)) continue;
    seen.add(line);
    chosen.add(index);
    if (!SAYS_NOTHING.test(lines[index + 1] ?? "")) chosen.add(index + 1);
  }
  const fromEnd = chosen.size === 0 || lines.length <= MOST_LINES ? MOST_LINES : LAST_LINES;
  const isShown = (index: number): boolean => chosen.has(index) || index >= lines.length - fromEnd;
  const shown = lines.flatMap((line, index) => {
    if (isShown(index)) return line.slice(0, LONGEST_LINE).toWellFormed();
    return index === 0 || isShown(index - 1) ? "..." : [];
  });
  return shown.join("\n");
}
