/** A backtick fence that is longer than any run of backticks in the texts. */
export function fenceFor(texts: readonly string[]): string {
  let longest = 2;
  for (const text of texts) for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  return "`".repeat(longest + 1);
}
