import { definedName } from "../../syntax/names.js";
import { gapsIn, keptAt } from "../difference.js";
import { indentOf, isBlank, joinAround, keyOf, type Lines, trimBlank } from "../lines.js";
import { hasPlaceholderBody } from "../placeholder.js";
import { THRESHOLDS } from "../thresholds.js";
import { type Block, blocksOf, linesOfBlock } from "./blocks.js";
import { likeness, SAME_OPENING } from "./likeness.js";

interface Rules {
  placeholders: ReadonlySet<string>;
  /** How like an old statement a new one beside a placeholder must be, to take its place. */
  rewritesAt: number;
}

/** The key of an entry in an object or a mapping, or the label of a case. */
const LABEL = /^\s*(?:case .*|["']?[\w$-]+["']?):(?:\s|$)/;

/**
 * Fills placeholders level by level, where the new lines are nested as the old ones are. In each body, a placeholder
 * stands for the old blocks that are missing between its neighbours. From `class A: f g`, the lines `class A: ... h`
 * make `class A: f g h`. A statement beside a placeholder that resembles an old one gives two versions, one in which
 * it rewrites that statement and one in which it is new. There is no version if the nesting does not fit.
 */
export function fillBlocks(old: Lines, fresh: Lines, placeholders: ReadonlySet<string>): Lines[] {
  const fill = (rewritesAt: number): Lines | undefined => fillLevel(old, fresh, { placeholders, rewritesAt });
  const likeliest = fill(THRESHOLDS.rewrittenLine);
  if (!likeliest) return [];
  const versions = [likeliest, fill(SAME_OPENING) ?? likeliest, fill(THRESHOLDS.unrelatedLine) ?? likeliest];
  return [...new Map(versions.map((version) => [version.join("\n"), version])).values()];
}

function fillLevel(old: Lines, fresh: Lines, rules: Rules): Lines | undefined {
  if (!fresh.some((line) => rules.placeholders.has(line) || hasPlaceholderBody(line))) return fresh;
  const before = blocksOf(old)?.blocks;
  const after = blocksOf(fresh, (line) => rules.placeholders.has(line));
  if (!before?.[0] || !after?.blocks[0]) return undefined;
  if (indentOf(headOf(before[0])) !== indentOf(headOf(after.blocks[0]))) return undefined;
  const { blocks, rest } = after;
  const kept = keptAt(before.map(identityOf), blocks.map(identityOf));
  const gaps = gapsIn(kept, blocks.length);
  const twins = new Map(kept.map((at, index) => [at, before[index]]));
  const parts = blocks.map((block, at) => {
    const twin = twins.get(at);
    // A placeholder also stands for the comments and decorators of the block below it.
    const takesLead =
      twin && isPlaceholderBlock(blocks[at - 1], rules) && block.lead.every(isBlank) && twin.lead[0] !== undefined;
    return twin ? fillBlock(twin, takesLead ? { ...block, lead: twin.lead } : block, rules) : [];
  });
  for (const { start, end, from, to } of gaps.filter((gap) => gap.to > gap.from))
    parts[from] = fillGap(before.slice(start, end), blocks.slice(from, to), rules);
  const newNames = new Set(blocks.filter((_, at) => !twins.has(at)).flatMap((block) => nameOf(block) ?? []));
  const isMoved = before.some((block, at) => kept[at] === -1 && newNames.has(nameOf(block) ?? ""));
  return !isMoved && parts.every((part) => part !== undefined) ? [...parts.flat(), ...rest] : undefined;
}

/** `old` is the block that this one is the new version of, if there is one. */
function fillBlock(old: Block | undefined, block: Block, rules: Rules): Lines | undefined {
  const { lead, head, tail } = block;
  if ([...head, ...tail].some((line) => rules.placeholders.has(line))) return undefined;
  if (old?.body[0] !== undefined && block.body.length === 0 && hasPlaceholderBody(headOf(block)))
    return keyOf(headOf(block)).startsWith(keyOf(headOf(old))) ? linesOfBlock({ ...old, lead }) : undefined;
  if (!old) return block.body.some((line) => rules.placeholders.has(line)) ? undefined : linesOfBlock(block);
  const body = fillLevel(old.body, block.body, rules);
  return body && [...lead, ...head, ...body, ...tail];
}

/** Between two blocks that both sides have, the placeholders stand for the old blocks that no new one rewrites. */
function fillGap(old: readonly Block[], written: readonly Block[], rules: Rules): Lines | undefined {
  if (old.length * written.length > THRESHOLDS.mostComparisons) return undefined;
  const left = [...old];
  const rewrite = (block: Block, edge: 0 | -1): Lines | undefined => {
    const candidate = left.at(edge);
    const isTwin = candidate !== undefined && rewrites(block, candidate, rules);
    return fillBlock(isTwin ? left.splice(edge, 1)[0] : undefined, block, rules);
  };
  const first = written.findIndex((block) => isPlaceholderBlock(block, rules));
  const last = written.findLastIndex((block) => isPlaceholderBlock(block, rules));
  const above = written.slice(0, first < 0 ? undefined : first).map((block) => rewrite(block, 0));
  if (!above.every((part) => part !== undefined)) return undefined;
  if (first < 0) return above.flat();

  const below = written
    .slice(last + 1)
    .toReversed()
    .map((block) => rewrite(block, -1))
    .toReversed();
  const middle = written.slice(first, last + 1);
  const rewritesInside = written.some((block) => left.some((each) => rewrites(block, each, rules)));
  if (left.length === 0 || rewritesInside || !below.every((part) => part !== undefined)) return undefined;
  if (!middle.every((block) => isPlaceholderBlock(block, rules))) return undefined;
  const kept = left.flatMap(linesOfBlock);
  // The comments and decorators above the placeholder may be those of the first block that it stands for.
  const lead = (written[first]?.lead ?? []).filter((line) => isBlank(line) || !left[0]?.lead.includes(line));
  return [...above.flat(), ...joinAround(lead, kept, []), ...below.flat()];
}

/** Blocks with different names are different things, unless one has the other's body: that is a renaming. */
function rewrites(block: Block, old: Block, rules: Rules): boolean {
  if (isPlaceholderBlock(block, rules)) return false;
  if (nameOf(block) === undefined && nameOf(old) === undefined)
    return likeness(headOf(old), headOf(block)) >= rules.rewritesAt;
  const body = trimBlank(block.body);
  const keepsBody =
    body.every((line) => rules.placeholders.has(line)) || keyOf(body.join("")) === keyOf(old.body.join(""));
  return (
    body.length > 0 && keepsBody && definedName(headOf(block)) !== undefined && definedName(headOf(old)) !== undefined
  );
}

function isPlaceholderBlock(block: Block | undefined, { placeholders }: Rules): boolean {
  return block !== undefined && block.body.length === 0 && placeholders.has(headOf(block));
}

function nameOf(block: Block): string | undefined {
  return definedName(headOf(block)) ?? LABEL.exec(headOf(block))?.[0].trim();
}

function identityOf(block: Block): string {
  return nameOf(block) ?? keyOf(headOf(block));
}

function headOf({ head: [line = ""] }: Block): string {
  return line;
}
