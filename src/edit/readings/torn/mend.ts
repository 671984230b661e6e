import { insertInContext, mendDefinition } from "./definitions.js";
import type { Mended, Replacement } from "./replacement.js";
import { dropRepeated, insertAboveBlock, insertBeside } from "./statements.js";

/** The first that finds anything decides. */
const MENDERS = [dropRepeated, mendDefinition, insertAboveBlock, insertBeside, insertInContext];

/**
 * A model may use SEARCH only to point at a place. Taken literally, such a block tears the code around it: a body
 * loses its header, a bracket its partner, or a name its definition. The readings here leave that code whole.
 */
export function mendTornCode(replacement: Replacement): Mended | undefined {
  for (const mend of MENDERS) {
    const mended = mend(replacement);
    if (mended) return mended;
  }
  return undefined;
}
