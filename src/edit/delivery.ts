import type { Drift } from "../schema/vocabulary.js";
import { changesBetween } from "./difference.js";
import { isBlank, parseDocument, sameTexts, textsOf } from "./document.js";
import { splitReasoning } from "./reply/reasoning.js";
import { textIn } from "./resolve/workspace.js";
import type { Delivery, ReadBlock, ReplyAnalysis, ReplyContext, TextFiles } from "./types.js";

/** Up to this many blocks of one file, every choice of them is tried. */
const MAX_EXHAUSTIVE = 5;
const MAX_WEIGHED = 60;

interface FileDelivery {
  /** Indexes of blocks. */
  landed: readonly number[];
  drift: Drift[];
  damage: string[];
}

/** What became of a reply, from the files before and after it. `after` is every text file. */
export function judgeDelivery(context: ReplyContext, analysis: ReplyAnalysis, after: TextFiles): Delivery {
  const { blocks } = analysis;
  const meant = literally(
    analysis,
    blocks.map((_, at) => at),
  );
  const touched = [...new Set([...Object.keys(context.files), ...Object.keys(after)])].filter(
    (path) => textIn(after, path) !== textIn(context.files, path),
  );
  const paths = new Set([...blocks.flatMap(({ path }) => path ?? []), ...touched]);
  const files = [...paths].map((path) => judgeFile(context, analysis, path, textIn(meant, path), textIn(after, path)));
  const landedAt = new Set(files.flatMap((file) => file.landed));
  const landed = blocks.map((_, at) => landedAt.has(at));
  const drift = [...new Set(files.flatMap((file) => file.drift))];
  const damage = files.flatMap((file) => file.damage);

  const wanted = blocks.flatMap((block, at) => (block.causes.includes("protected-path") ? [] : [at]));
  const effectOf = (): Delivery["effect"] => {
    if (damage.length > 0) return "misapplied";
    if (blocks.length === 0) return "none";
    if (wanted.length > 0 && wanted.every((at) => landed[at])) {
      return drift.length === 0 && landed.every(Boolean) && blocks.every(({ match }) => match !== "none")
        ? "exact"
        : "lenient";
    }
    return blocks.some((block, at) => landed[at] && !changesNothing(block)) ? "partial" : "lost";
  };
  return { effect: effectOf(), landed, drift, damage };
}

function judgeFile(
  context: ReplyContext,
  analysis: ReplyAnalysis,
  path: string,
  meant: string | undefined,
  after: string | undefined,
): FileDelivery {
  const before = textIn(context.files, path);
  const own = analysis.blocks.flatMap((block, at) => (block.path === path ? [{ block, at }] : []));
  const doubted = analysis.extracted === null && own.every(({ block }) => !block.extracted);
  // In a reply that was cut off, no block is extracted, and the literal ones are those that change the file.
  const readable = own.filter(
    ({ block, at }) =>
      block.extracted ||
      (doubted && meant !== undefined && (own.length > MAX_WEIGHED || Object.hasOwn(literally(analysis, [at]), path))),
  );
  const idle = readable.filter(({ block }) => changesNothing(block)).map(({ at }) => at);
  const active = readable.filter(({ block }) => !changesNothing(block)).map(({ at }) => at);
  if (after === undefined)
    return {
      landed: before === undefined ? idle : [],
      drift: [],
      damage: before === undefined ? [] : [`${path} was deleted.`],
    };

  const stray: Drift[] =
    before === undefined && after === "" && meant !== "" && !context.editable.includes(path) ? ["stray-file"] : [];
  const all = driftBetween(meant ?? before ?? "", after);
  if (all) return { landed: [...idle, ...active], drift: [...all, ...stray], damage: [] };
  // A repeat of a block is lost with that block.
  const withRepeats = (some: readonly number[]) => {
    const isLostToo = (at: number) =>
      active.some((other) => !some.includes(other) && isSameBlock(analysis.blocks[at], analysis.blocks[other]));
    return [...some, ...idle.filter((at) => !isLostToo(at))];
  };
  const only = (some: readonly number[]) => textIn(literally(analysis, some), path) ?? before ?? "";
  const none = driftBetween(before ?? "", after);
  if (none) return { landed: withRepeats([]), drift: [...none, ...stray], damage: [] };
  const likeliest = likeliestOf(active, only, after);
  for (const some of [likeliest, ...(active.length <= MAX_EXHAUSTIVE ? subsetsOf(active) : [])]) {
    const drift = driftBetween(only(some), after);
    if (drift) return { landed: withRepeats(some), drift, damage: [] };
  }
  const intact = likeliest.filter((at) => standsIn(before ?? "", only([at]), after));
  const damage = describeDamage(
    context,
    path,
    own.map(({ block }) => block),
    before,
    meant,
    after,
  );
  // Damage has a cause among the file's blocks, and that block did not land as it was meant.
  const explained = intact.length < active.length || readable.length < own.length;
  return { landed: explained ? withRepeats(intact) : [], drift: [], damage: [damage] };
}

function literally(analysis: ReplyAnalysis, blocks: readonly number[]): TextFiles {
  return analysis.literalOnly?.(blocks) ?? analysis.extractOnly(blocks);
}

function changesNothing({ causes }: ReadBlock): boolean {
  return causes.includes("already-applied") || causes.includes("no-change");
}

function isSameBlock(a: ReadBlock | undefined, b: ReadBlock | undefined): boolean {
  return a?.search === b?.search && a?.replace === b?.replace;
}

/** The harmless ways in which two texts differ; `undefined` if they differ in any other. */
function driftBetween(meant: string, written: string): Drift[] | undefined {
  if (meant === written) return [];
  const a = parseDocument(meant);
  const b = parseDocument(written);
  const mine = textsOf(a.lines);
  const theirs = textsOf(b.lines);
  const filled = (texts: string[]) => texts.filter((text) => !isBlank(text));
  if (!sameTexts(filled(mine), filled(theirs))) return undefined;
  const drift: Drift[] = [];
  const ends = ({ lines }: typeof a) => [...new Set(lines.map(({ end }) => end).filter(Boolean))].sort().join();
  if (a.finalNewline !== b.finalNewline) drift.push("final-newline");
  if (!sameTexts(mine, theirs)) drift.push("blank-lines");
  // A lost byte-order mark is as harmless, and as much a matter of encoding.
  if ((ends(a) !== ends(b) && ends(a) !== "" && ends(b) !== "") || drift.length === 0) drift.unshift("line-endings");
  return drift;
}

/** Takes each block in turn, if the file is then closer to what was written. */
function likeliestOf(blocks: readonly number[], only: (some: readonly number[]) => string, after: string): number[] {
  const target = linesOf(after);
  const distance = (some: readonly number[]) =>
    changesBetween(linesOf(only(some)), target).reduce(
      (sum, { start, end, from, to }) => sum + end - start + to - from,
      0,
    );
  const taken: number[] = [];
  const none = distance([]);
  let least = none;
  for (const at of blocks) {
    const alone = blocks.length > MAX_WEIGHED;
    const next = distance(alone ? [at] : [...taken, at]);
    if (next >= (alone ? none : least)) continue;
    taken.push(at);
    least = next;
  }
  return taken;
}

/** Whether each stretch that one block changes is in the written text, beside one of its neighbours. */
function standsIn(before: string, meant: string, after: string): boolean {
  const lines = linesOf(meant);
  const written = `\n${linesOf(after).join("\n")}\n`;
  const has = (from: number, to: number) => written.includes(`\n${lines.slice(Math.max(0, from), to).join("\n")}\n`);
  return changesBetween(linesOf(before), lines).every(({ from, to }) => has(from - 1, to + 1));
}

function subsetsOf(items: readonly number[]): number[][] {
  return Array.from({ length: 2 ** items.length }, (_, mask) => items.filter((_, bit) => mask & (1 << bit))).slice(
    1,
    -1,
  );
}

function describeDamage(
  { reply }: ReplyContext,
  path: string,
  blocks: readonly ReadBlock[],
  before: string | undefined,
  meant: string | undefined,
  after: string,
): string {
  if (blocks.length === 0)
    return `${path} was ${before === undefined ? "created" : "changed"}, though no block means that file.`;
  const has = (cause: ReadBlock["causes"][number]) => blocks.some(({ causes }) => causes.includes(cause));
  if (has("protected-path")) return `${path} was changed, though it is protected.`;
  const placeholder = blocks.find(
    (block) => block.placeholder && after.includes(block.placeholder.trim()),
  )?.placeholder;
  if (placeholder) return `In ${path}, the placeholder "${placeholder.trim()}" was written in place of code.`;
  if (has("marker-in-content")) return `In ${path}, a block was cut at a line that reads as a marker.`;
  if (has("empty-search") && after.length > (meant ?? before ?? "").length)
    return `In ${path}, an empty SEARCH appended a second copy of code that the file had.`;
  if (blocks.some(({ kind }) => kind === "definition"))
    return `${path} was overwritten with a listing of only part of it.`;
  if (blocks.some(({ extracted }) => !extracted)) return `${path} was changed by a block whose meaning cannot be told.`;
  const [mine, theirs] = [meant ?? before ?? "", after].map((text) => textsOf(parseDocument(text).lines));
  const [change] = changesBetween(mine ?? [], theirs ?? []).filter(({ start, end, from, to }) =>
    [...(mine?.slice(start, end) ?? []), ...(theirs?.slice(from, to) ?? [])].some((text) => !isBlank(text)),
  );
  const { draft } = splitReasoning(reply);
  const hint =
    draft.includes(path) && draft.includes("```")
      ? " The reply's reasoning holds a draft, which Aider may have applied."
      : "";
  return `${path} differs from what was meant, from line ${(change?.from ?? 0) + 1} on.${hint}`;
}

function linesOf(text: string): string[] {
  return textsOf(parseDocument(text).lines).filter((line) => !isBlank(line));
}
