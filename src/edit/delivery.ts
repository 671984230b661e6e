import type { Drift } from "../schema/vocabulary.js";
import { differences } from "./difference.js";
import { isBlank, linesOf, occurrences, sameLines, withoutBlank } from "./lines.js";
import { textIn } from "./readings/workspace.js";
import type { Delivery, ReadBlock, ReplyAnalysis, ReplyContext, TextFiles } from "./types.js";

/** Up to this many blocks of one file, every choice of them is tried. */
const MAX_EXHAUSTIVE = 5;

interface FileDelivery {
  /** Indexes of blocks. */
  landed: readonly number[];
  drift: Drift[];
  damage: string[];
}

/** What became of a reply, from the bytes alone. `after` holds at least the files that changed; a deleted one is empty. */
export function judgeDelivery(context: ReplyContext, analysis: ReplyAnalysis, after: TextFiles): Delivery {
  const { blocks } = analysis;
  const touched = Object.keys(after).filter((path) => after[path] !== textIn(context.files, path));
  const paths = new Set([...blocks.flatMap(({ path }) => path ?? []), ...touched]);
  const meant = analysis.extractOnly([...blocks.keys()]);
  const files = [...paths].map((path) => judgeFile(context, analysis, path, textIn(meant, path), textIn(after, path)));
  const landedAt = new Set(files.flatMap((file) => file.landed));
  const landed = blocks.map((_, at) => landedAt.has(at));
  const drift = [...new Set(files.flatMap((file) => file.drift))];
  const damage = files.flatMap((file) => file.damage);
  const wanted = landed.filter((_, at) => !blocks[at]?.causes.includes("protected-path"));
  const effectOf = (): Delivery["effect"] => {
    if (damage.length > 0) return "misapplied";
    if (blocks.length === 0) return "none";
    if (wanted.length === 0 || wanted.includes(false))
      return blocks.some((block, at) => landed[at] && !changesNothing(block)) ? "partial" : "lost";
    return drift.length === 0 && landed.every(Boolean) && blocks.every(({ match }) => match !== "none")
      ? "exact"
      : "lenient";
  };
  return { effect: effectOf(), landed, drift, damage };
}

/** A block that quotes the file, or whose change is made, has nothing to lose. */
export function changesNothing({ causes, placed }: ReadBlock): boolean {
  return placed && (causes.includes("already-applied") || causes.includes("no-change"));
}

/** The harmless ways in which two texts differ; `undefined` if they differ in any other. */
export function driftBetween(meant: string, written: string): Drift[] | undefined {
  if (meant === written) return [];
  if (!sameLines(codeLinesOf(meant), codeLinesOf(written))) return undefined;
  const endsOf = (text: string): string => [...new Set(text.match(/\r\n?|\n/g))].sort().join();
  const drift: Drift[] = [];
  if (/[^\r\n]$/.test(meant.slice(-1)) !== /[^\r\n]$/.test(written.slice(-1))) drift.push("final-newline");
  if (!sameLines(linesOf(meant), linesOf(written))) drift.push("blank-lines");
  // A lost byte-order mark is as harmless, and as much a matter of encoding.
  const endsDiffer = endsOf(meant) !== endsOf(written) && endsOf(meant) !== "" && endsOf(written) !== "";
  return endsDiffer || drift.length === 0 ? ["line-endings", ...drift] : drift;
}

/** Looks for the choice of blocks that gives the file as it was written. If there is none, the file is damaged. */
function judgeFile(
  context: ReplyContext,
  analysis: ReplyAnalysis,
  path: string,
  meant: string | undefined,
  changed: string | undefined,
): FileDelivery {
  const { blocks } = analysis;
  const before = textIn(context.files, path);
  const after = changed ?? before;
  const own = [...blocks.entries()].filter(([, block]) => block.path === path);
  const idle = own.filter(([, block]) => changesNothing(block)).map(([at]) => at);
  const active = own.filter(([, block]) => block.placed && !changesNothing(block)).map(([at]) => at);
  if (after === undefined) return { landed: idle, drift: [], damage: [] };
  const only = (some: readonly number[]): string =>
    (some === active ? meant : some.length > 0 ? textIn(analysis.extractOnly(some), path) : before) ?? before ?? "";
  // A repeat of a block is lost with that block.
  const withIdle = (some: readonly number[]): number[] => {
    const lost = active.filter((at) => !some.includes(at)).map((at) => blocks[at]);
    return [
      ...some,
      ...idle.filter(
        (at) => !lost.some((block) => block?.search === blocks[at]?.search && block?.replace === blocks[at]?.replace),
      ),
    ];
  };
  const stray: Drift[] =
    before === undefined && after === "" && meant !== "" && !context.editable.includes(path) ? ["stray-file"] : [];
  let likeliest: number[] = [];
  let loose: FileDelivery | undefined;
  function* choices(): Generator<readonly number[]> {
    yield active;
    yield [];
    // Aider never keeps a dropped anchor, although the new lines of such a block stand in the file.
    likeliest = active.filter(
      (at) => !blocks[at]?.causes.includes("anchor") && standsIn(before ?? "", only([at]), after ?? ""),
    );
    yield likeliest;
    for (let mask = active.length <= MAX_EXHAUSTIVE ? 2 ** active.length - 2 : 0; mask > 0; mask--)
      yield active.filter((_, bit) => mask & (1 << bit));
  }
  for (const some of choices()) {
    const drift = driftBetween(only(some), after);
    const found = drift && { landed: withIdle(some), drift: [...drift, ...stray], damage: [] };
    // A block may add only a blank line, so a choice that also gets the blank lines right is the better one.
    if (found && !drift.includes("blank-lines")) return found;
    loose ??= found;
  }
  if (loose) return loose;
  // Damage has a cause among the file's blocks, and that block did not land as it was meant.
  const isExplained = likeliest.length < active.length || idle.length + active.length < own.length;
  const damage = describeDamage(
    path,
    own.map(([, block]) => block),
    before,
    only(active),
    after,
  );
  return { landed: isExplained ? withIdle(likeliest) : [], drift: [], damage: [damage] };
}

/** Whether each stretch that one block changes is in the written text, with a line on either side of it. */
function standsIn(before: string, meant: string, after: string): boolean {
  const old = codeLinesOf(before);
  const lines = codeLinesOf(meant);
  const written = codeLinesOf(after);
  const isNew = (from: number, to: number): boolean => {
    const stretch = lines.slice(Math.max(0, from), to);
    return occurrences(written, stretch).length > occurrences(old, stretch).length;
  };
  return differences(old, lines).every(
    ({ from, to }) => isNew(from - 1, to + 1) || (to > from && (isNew(from - 1, to) || isNew(from, to + 1))),
  );
}

function describeDamage(
  path: string,
  blocks: readonly ReadBlock[],
  before: string | undefined,
  meant: string,
  after: string,
): string {
  const has = (cause: ReadBlock["causes"][number]): boolean => blocks.some(({ causes }) => causes.includes(cause));
  const placeholder = blocks.map((block) => block.placeholder?.trim()).find((line) => line && after.includes(line));
  if (blocks.length === 0)
    return `${path} was ${before === undefined ? "created" : "changed"}, though no block means that file.`;
  if (has("protected-path")) return `${path} was changed, though it is protected.`;
  if (placeholder) return `In ${path}, the placeholder "${placeholder}" was written in place of code.`;
  if (has("anchor")) return `In ${path}, a line that only marked the place of an insertion was deleted.`;
  if (has("marker-in-content")) return `In ${path}, a block was cut at a line that reads as a marker.`;
  if (has("empty-search") && after.length > meant.length)
    return `In ${path}, an empty SEARCH appended a second copy of code that the file had.`;
  if (blocks.some(({ kind }) => kind === "definition"))
    return `${path} was overwritten with a listing of only part of it.`;
  if (blocks.some(({ placed }) => !placed)) return `${path} was changed by a block whose meaning cannot be told.`;
  const written = linesOf(after);
  const wanted = codeLinesOf(meant);
  let next = 0;
  const line = written.findIndex((each) => !isBlank(each) && each !== wanted[next++]);
  return `${path} differs from what was meant, from line ${(line < 0 ? written.length : line) + 1} on.`;
}

function codeLinesOf(text: string): string[] {
  return withoutBlank(linesOf(text));
}
