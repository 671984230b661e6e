import { indentOf, isBlank, type Lines, linesOf, withoutBlank } from "../edit/lines.js";
import type { ReadBlock } from "../edit/types.js";
import type { Evidence } from "../schema/block.js";

/** The slips of a block that Aider puts up with. Where the block is lost, something else lost it. */
export function toleratedSlips({ kind, search, replace, nearest, evidence }: ReadBlock): Evidence[] {
  const quoted = linesOf(search);
  const real = linesOf(nearest?.text ?? "");
  if (kind !== "search-replace" || real.length === 0) return [];
  return evidence.filter(
    ({ cause }) =>
      (cause === "blank-lines" && hasOnlySpareFirstLine(quoted, real)) ||
      (cause === "indentation" &&
        lacksOnlyMargin(withoutBlank(quoted), withoutBlank(linesOf(replace)), withoutBlank(real))),
  );
}

function hasOnlySpareFirstLine([first = "", ...rest]: Lines, real: Lines): boolean {
  const hasSameBlankLines = rest.every((line, at) => isBlank(line) === isBlank(real[at] ?? ""));
  return isBlank(first) && rest.length > 1 && rest.length === real.length && hasSameBlankLines;
}

/** Every line of SEARCH lacks the same start of its indentation, and REPLACE starts as SEARCH does. */
function lacksOnlyMargin(quoted: Lines, written: Lines, real: Lines): boolean {
  const top = indentOf(quoted[0] ?? "");
  const margin = indentOf(real[0] ?? "").slice(top.length);
  if (quoted.length !== real.length || indentOf(written[0] ?? top) !== top) return false;
  return quoted.every((line, at) => margin + indentOf(line) === indentOf(real[at] ?? ""));
}
