import type { Evidence } from "../../schema/block.js";
import { extensionOf } from "../../syntax/languages.js";
import { carryChange } from "../apply/carry.js";
import { type Filled, fillPlaceholders } from "../apply/placeholders.js";
import { joinLines, keyOf, type Lines, linesOf, splice } from "../lines.js";
import { decodeNewCode } from "../match/decode.js";
import { contrast, evidenceOf } from "../match/evidence.js";
import { RANKS } from "../match/matchers.js";
import type { Place } from "../match/place.js";
import type { Edit } from "../parse/edit.js";
import { isPlaceholder } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import { mendTornCode } from "./torn/mend.js";
import { type Effect, textIn, type Workspace } from "./workspace.js";

/** Makes a block's change at the places that a matcher of this `rank` found. Each further place is a further result. */
export function applyAtPlaces(
  workspace: Workspace,
  path: string,
  edit: Edit,
  file: Lines,
  found: Place[],
  rank: number,
): Effect {
  const exact = rank === RANKS.exact;
  const places = narrowByHint(found, edit, file).slice(0, THRESHOLDS.mostReadings);
  const [place] = places as [Place];
  const effect = applyAt(workspace, path, edit, file, place, exact);
  const evidence = [...evidenceOf(place), ...effect.evidence];
  const top = place.rewrite.search[0] ?? "";
  const missesBom = place.start === 0 && textIn(workspace.context.files, path)?.startsWith("\ufeff");
  if (missesBom)
    evidence.push({
      ...contrast("unicode", "The file starts with a byte-order mark.", 0, `\ufeff${top}`, top),
      blame: "aider",
    });
  const matchLines = found.length > 1 ? found.slice(0, 20).map(({ start }) => start + 1) : undefined;
  const common: Effect = {
    ...effect,
    evidence,
    matchLines,
    match: !exact || missesBom ? "none" : matchLines ? "ambiguous" : "exact",
    span: { start: place.start, end: place.end },
    nearest: exact ? undefined : { line: place.start + 1, text: joinLines(file.slice(place.start, place.end)) },
  };
  if (places.length === 1) return common;
  if (edit.hint?.everywhere) {
    const [{ search, replace }] = edit.versions;
    const lines = linesOf(joinLines(file).split(search.join("\n")).join(replace.join("\n")));
    return {
      ...common,
      results: rank === RANKS.exact || rank === RANKS["inside-lines"] ? [{ lines, label: "changed every match" }] : [],
    };
  }
  evidence.push({ cause: "ambiguous", note: `SEARCH fits at lines ${matchLines?.join(", ")}.` });
  const results = places.flatMap((each) => {
    const [result] = applyAt(workspace, path, edit, file, each, exact).results;
    return result ? { lines: result.lines, label: `took the match at line ${each.start + 1}` } : [];
  });
  // The formats say that the first exact match is meant. A unified diff has no such rule, and neither has a loose match.
  const tied = !exact || edit.syntax === "udiff";
  return { ...common, results: results.length === places.length ? results : [], settledByTests: true, tied };
}

function narrowByHint(places: Place[], { hint }: Edit, file: Lines): Place[] {
  const atLine = places.filter(({ start }) => start === hint?.line);
  const scope = hint?.below ? file.findIndex((line) => keyOf(line).includes(keyOf(hint.below ?? ""))) : -1;
  const below = places.filter(({ start }) => scope >= 0 && start >= scope).slice(0, 1);
  return [atLine, below].find(({ length }) => length > 0) ?? places;
}

function applyAt(
  workspace: Workspace,
  path: string,
  edit: Edit,
  file: Lines,
  place: Place,
  exact: boolean,
): Omit<Effect, "match"> {
  const { rows, start, end, rewrite } = place;
  const decoded = decodeNewCode(path, rewrite.replace, rewrite.search, file);
  const evidence: Evidence[] = decoded.evidence;
  const elides = rows.some(({ kind }) => kind === "elided");
  const { versions, placeholder, settledByTests }: Filled = elides
    ? { versions: [decoded.lines] }
    : fillPlaceholders(rewrite.search, decoded.lines);
  if (placeholder !== undefined)
    evidence.push({ cause: "elision", note: `REPLACE has "${placeholder.trim()}" in place of code.` });
  const indentMatters = /^(?:py|pyi|ya?ml)$/.test(extensionOf(path));
  const old = file.slice(start, end);
  const carried = versions.flatMap((version) => {
    const lines = exact ? version : carryChange(rows, version, file, indentMatters);
    const leavesPlaceholder = elides && lines?.some((line) => isPlaceholder(line) && !old.includes(line));
    return lines && !leavesPlaceholder ? [lines] : [];
  });
  if (carried.length === 0 && versions.length === 1 && !elides) {
    const results = (["above", "below"] as const).flatMap((side) => {
      const lines = carryChange(rows, versions[0] ?? [], file, indentMatters, side);
      return lines
        ? { lines: splice(file, start, end, lines), label: `put the new lines ${side} those that SEARCH skips` }
        : [];
    });
    return { evidence, results, placeholder, settledByTests: true, tied: true };
  }
  const how = exact ? "matched exactly" : "carried the change over to the file's text";
  const results = carried.map((lines, index) => ({
    lines: splice(file, start, end, lines),
    label: index > 0 || placeholder ? "kept the code that the placeholder stands for" : how,
    settledByTests,
  }));
  const [fresh] = carried;
  const mended = fresh && mendTornCode({ workspace, edit, path, file, start, end, fresh, literal: results });
  return { results, ...mended, evidence: [...evidence, ...(mended?.evidence ?? [])], placeholder };
}
