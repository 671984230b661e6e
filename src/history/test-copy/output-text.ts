const SHOWN_LINES = 20;

/** The last lines of a run's output, indented. */
export function outputTail(output: string): string[] {
  const lines = output === "" ? [] : output.split("\n");
  const shown = lines.length > SHOWN_LINES ? ["…", ...lines.slice(-SHOWN_LINES)] : lines;
  return shown.map((line) => `  ${line}`.trimEnd());
}

export function harnessNote(harness: readonly string[]): string {
  return `The reply also changes ${harness.join(", ")}. Its code was judged with your own tests and their settings.`;
}
