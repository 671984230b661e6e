import type { FileChange } from "../scripted/change.js";
import { hunksOf, type Line, placesOf, replaceOf, searchOf } from "../scripted/hunks.js";
import type { Random } from "../scripted/random.js";
import { SPLIT_CONTEXT } from "./follow-ups.js";

/** Two sets of changes to the same starting files, which together make these. Both are empty if there is one hunk. */
export function splitChanges(changes: FileChange[], random: Random): [FileChange[], FileChange[]] {
  const hunks = changes.flatMap((change) => hunksOf(change, SPLIT_CONTEXT).map((lines) => ({ change, lines })));
  if (hunks.length < 2) return [[], []];
  const early = new Set(random.shuffled(hunks).slice(0, 1 + random.below(hunks.length - 1)));
  const part = (isEarly: boolean): FileChange[] =>
    changes.flatMap((change) => {
      const own = hunks.filter((hunk) => hunk.change === change && early.has(hunk) === isEarly);
      return own.length > 0
        ? {
            ...change,
            after: applied(
              own.map(({ lines }) => lines),
              change.before,
            ),
          }
        : [];
    });
  return [part(true), part(false)];
}

function applied(hunks: Line[][], before: string[]): string[] {
  return hunks.reduceRight((lines, hunk) => {
    const search = searchOf(hunk);
    return lines.toSpliced(placesOf(search, before)[0] ?? 0, search.length, ...replaceOf(hunk));
  }, before);
}
