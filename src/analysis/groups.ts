import { isBaseline } from "../schema/job.js";
import type { Tally } from "../schema/outcome.js";
import type { Role } from "../schema/recording.js";
import { VERDICTS, type Verdict, wordsOf } from "../schema/vocabulary.js";
import { CATEGORY_ORDER, type Category } from "./categories.js";
import { type Delivery, deliveryOf } from "./delivery.js";
import { countEach, distinct, groupBy, keyOf, summarize } from "./grouping.js";
import { type Losses, lossesOf } from "./losses.js";
import { EXTRACTED, FIRST, FORMAT, PASS } from "./metrics.js";
import { type Rate, rateOf } from "./rate.js";
import type { TrialRow } from "./rows.js";
import { type ScoreSummary, scoresOf } from "./scores.js";
import type { Settings } from "./settings.js";
import { type SampleSpread, sampleSpreadOf } from "./spread.js";
import { sum } from "./statistics/samples.js";
import { totalUsage, type Usage } from "./usage.js";

export interface GroupName {
  model: string;
  arm: string;
  prompt: string;
}

/** The trials of one model, arm and prompt. */
export interface GroupRows {
  name: GroupName;
  baseline: boolean;
  rows: TrialRow[];
}

/** The figures of one model, arm and prompt. */
export interface Group extends GroupName, SampleSpread {
  scripted: boolean;
  baseline: boolean;
  trials: number;
  categories: Record<Category, number>;
  verdicts: Record<Verdict, number>;
  firstVerdicts: Record<Verdict, number>;
  /** `format` trials whose code passes only at another match of an ambiguous block. */
  formatByAlternative: number;
  passRate: Rate;
  firstRate: Rate;
  extractedRate: Rate;
  formatRate: Rate;
  losses: Losses;
  delivery: Delivery;
  /** The checks that were run, which a trial in error has none of. */
  checks: Tally;
  checksByTag: Record<string, Tally>;
  byTag: Record<string, Rate>;
  byTier: Record<string, Rate>;
  /** Where some scenarios hold a trap for Aider on purpose: the pass rate on the others. */
  withoutTraps?: Rate;
  /** For scenarios of kind `table`: passes as answered, and with those added that pass once unwrapped. */
  tables?: { strict: number; lenient: number; trials: number };
  scores: ScoreSummary[];
  /** The trials that list each item. */
  lists: Record<string, { scenario: string; name: string; count: number }[]>;
  outOfScope: { trials: number; changes: { name: string; count: number }[] };
  usage: Usage;
  usageByRole: Partial<Record<Role, Usage>>;
  ms: number;
  /** What the server called itself, and the edit formats asked for, which for `aider:auto` are Aider's choice. */
  servedModels: string[];
  editFormats: string[];
  /** As its first request sent them. */
  settings: Settings | null;
}

export function groupOf({ name, baseline, rows }: GroupRows, settings: Settings | null): Group {
  const scored = rows.filter((row) => row.verdict !== "error");
  const rounds = rows.flatMap((row) => row.rounds);
  return {
    ...name,
    scripted: rows.some((row) => row.scripted),
    baseline,
    trials: rows.length,
    categories: countWords(CATEGORY_ORDER, rows, (row) => row.category),
    verdicts: countWords(wordsOf(VERDICTS), rows, (row) => row.verdict),
    firstVerdicts: countWords(wordsOf(VERDICTS), rows, (row) => row.firstVerdict),
    formatByAlternative: rows.filter(passesAtLaterMatch).length,
    passRate: rateOf(rows, PASS),
    firstRate: rateOf(rows, FIRST),
    extractedRate: rateOf(rows, EXTRACTED),
    formatRate: rateOf(rows, FORMAT),
    losses: lossesOf(rows),
    delivery: deliveryOf(rows),
    checks: addTallies(scored.map((row) => row.checks)),
    checksByTag: checksByTag(scored),
    ...sampleSpreadOf(rows),
    byTag: passRatesBy(rows, (row) => row.tags),
    byTier: passRatesBy(rows, (row) => row.tier ?? []),
    withoutTraps: withoutTraps(rows),
    tables: tablesOf(rows.filter((row) => row.kind === "table")),
    scores: scoresOf(scored),
    lists: listsOf(scored),
    outOfScope: {
      trials: rows.filter((row) => row.outOfScope.length > 0).length,
      changes: countEach(rows.flatMap((row) => row.outOfScope)),
    },
    usage: totalUsage(rows),
    usageByRole: summarize(
      groupBy(rounds, (round) => round.role),
      totalUsage,
    ),
    ms: sum(rows.map((row) => row.ms)),
    servedModels: distinct(rounds.flatMap((round) => round.servedModel ?? [])),
    editFormats: distinct(rounds.filter(({ role }) => role !== "architect").map((round) => round.format)),
    settings,
  };
}

export function splitIntoGroups(rows: readonly TrialRow[]): GroupRows[] {
  return [...groupBy(rows, groupKey).values()].flatMap((own) => {
    const [first] = own;
    if (!first) return [];
    return {
      name: { model: first.model, arm: first.arm, prompt: first.prompt },
      baseline: isBaseline(first),
      rows: own,
    };
  });
}

export function groupKey({ model, arm, prompt }: GroupName): string {
  return keyOf(model, arm, prompt);
}

/** The tag of a scenario that holds, on purpose, text that Aider mishandles. */
export const TRAP_TAG = "aider-trap";

export function isTrap({ tags }: Pick<TrialRow, "tags">): boolean {
  return tags.includes(TRAP_TAG);
}

export function passesAtLaterMatch(row: TrialRow): boolean {
  return row.verdict === "format" && row.rescuedBy === "alternative";
}

function withoutTraps(rows: readonly TrialRow[]): Rate | undefined {
  const others = rows.filter((row) => !isTrap(row));
  return others.length < rows.length ? rateOf(others, PASS) : undefined;
}

function countWords<Word extends string>(
  words: readonly Word[],
  rows: readonly TrialRow[],
  wordOf: (row: TrialRow) => Word,
): Record<Word, number> {
  const counts = Object.fromEntries(words.map((word) => [word, 0])) as Record<Word, number>;
  for (const row of rows) counts[wordOf(row)]++;
  return counts;
}

function checksByTag(rows: readonly TrialRow[]): Record<string, Tally> {
  const tallies = rows.flatMap((row) => Object.entries(row.checksByTag));
  const byTag = groupBy(tallies, ([tag]) => tag);
  return summarize(byTag, (ofTag) => addTallies(ofTag.map(([, tally]) => tally)));
}

function addTallies(tallies: readonly Tally[]): Tally {
  return { passed: sum(tallies.map(({ passed }) => passed)), total: sum(tallies.map(({ total }) => total)) };
}

function passRatesBy<Key>(rows: readonly TrialRow[], keysOf: (row: TrialRow) => Key | Key[]): Record<string, Rate> {
  return summarize(groupBy(rows, keysOf), (some) => rateOf(some, PASS));
}

function tablesOf(rows: readonly TrialRow[]): Group["tables"] {
  if (rows.length === 0) return undefined;
  const strict = rows.filter((row) => row.verdict === "pass").length;
  const unwrapped = rows.filter((row) => row.verdict === "format" && row.rescuedBy === "unwrapping").length;
  return { strict, lenient: strict + unwrapped, trials: rows.length };
}

function listsOf(rows: readonly TrialRow[]): Group["lists"] {
  const byList = groupBy(rows, (row) => Object.keys(row.lists));
  return summarize(byList, (having, list) => {
    const items = [...groupBy(having, (row) => row.scenario)].flatMap(([scenario, samples]) => {
      const counts = countEach(samples.flatMap((row) => distinct(row.lists[list] ?? [])));
      return counts.map((item) => ({ scenario, ...item }));
    });
    return items.sort((a, b) => b.count - a.count);
  });
}
