import { distance } from "fastest-levenshtein";

/** " Did you mean X?" for the choice closest to a mistyped word, or "" when none is close. */
export function didYouMean(word: string, choices: Iterable<string>): string {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let least = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const choice of choices) {
    const lower = choice.toLowerCase();
    const cost = lower.endsWith(`/${typed}`) ? 1 : distance(typed, lower);
    if (cost < least) [best, least] = [choice, cost];
  }
  return best === undefined ? "" : ` Did you mean ${best}?`;
}
