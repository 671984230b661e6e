import { type Remedy, remedyFor } from "../../analysis/remedies.js";
import { ROUND_CAUSES, type RoundCause, wordsOf } from "../../schema/vocabulary.js";
import { UNKNOWN } from "../../tools/aider/logs/logged-reply.js";
import type { Tally } from "./tally.js";

/** What to try against one of the leading causes of a model in a format. */
export interface GroupRemedy extends Remedy {
  model: string;
  format: string;
  cause: RoundCause;
}

const LEADING_CAUSES = 3;

export function remediesFor(groups: readonly (Tally & { model: string; format: string })[]): GroupRemedy[] {
  return groups.flatMap(({ model, format, ...tally }) =>
    leadingCauses(tally).map((cause) => ({
      model,
      format,
      cause,
      ...remedyFor(cause, { model: ifKnown(model), format: ifKnown(format) }),
    })),
  );
}

function leadingCauses({ causes, replyCauses }: Tally): RoundCause[] {
  const ofBlocks: Partial<Record<RoundCause, { blocks: number }>> = causes;
  const weight = (cause: RoundCause): number => Math.max(ofBlocks[cause]?.blocks ?? 0, replyCauses[cause] ?? 0);
  return wordsOf(ROUND_CAUSES)
    .filter((cause) => weight(cause) > 0)
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, LEADING_CAUSES);
}

function ifKnown(name: string): string | undefined {
  return name === UNKNOWN ? undefined : name;
}
