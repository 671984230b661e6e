import type { Role } from "../schema/recording.js";
import type { Tally } from "../schema/scoring.js";
import { VERDICTS, type Verdict, wordsOf } from "../schema/vocabulary.js";
import { type Delivery, deliveryOf } from "./delivery.js";
import { countEach, distinct, groupBy } from "./grouping.js";
import { EXTRACTED, FIRST, FORMAT, PASS, scoreMetric } from "./metrics.js";
import { clustersOf, measured, type Rate, rateOf, valuesOf } from "./rate.js";
import { type TrialRow, totalUsage, type Usage } from "./rows.js";
import type { Cluster } from "./statistics/intervals.js";
import { allPassAtK, mean, passAtK, sampleSd, sum } from "./statistics/samples.js";

export interface GroupName {
  model: string;
  arm: string;
  prompt: string;
}

export interface ScoreSummary {
  name: string;
  /** `null` is all tiers. */
  tier: number | null;
  trials: number;
  mean: number;
  sd: number | null;
}

/** The trials of one model, arm and prompt. `error` trials count only in `trials`, the verdicts and what was used. */
export interface Group extends GroupName {
  scripted: boolean;
  trials: number;
  verdicts: Record<Verdict, number>;
  firstVerdicts: Record<Verdict, number>;
  /** `format` trials whose code passes only at another match of an ambiguous block. */
  formatByAlternative: number;
  passRate: Rate;
  firstRate: Rate;
  extractedRate: Rate;
  formatRate: Rate;
  delivery: Delivery;
  checks: Tally;
  checksByTag: Record<string, Tally>;
  /** Scenarios in which every sample passed, some did, and none did. */
  scenarios: { always: number; sometimes: number; never: number };
  /** The pass rate of each sample over the scenarios, and the sample SD of those rates. */
  spread: { rates: number[]; sd: number | null };
  /** The chance that any of k samples passes, and that all do, over the scenarios that have k samples. */
  passAtK: { k: number; scenarios: number; any: number; all: number }[];
  byTag: Record<string, Rate>;
  byTier: Record<string, Rate>;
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
}

export function groupOf({ model, arm, prompt }: GroupName, rows: readonly TrialRow[]): Group {
  const scored = measured(rows, PASS);
  const rounds = rows.flatMap((row) => row.rounds);
  const clusters = clustersOf(rows, PASS);
  const always = clusters.filter(({ passed, total }) => passed === total).length;
  const never = clusters.filter(({ passed }) => passed === 0).length;
  const mostSamples = clusters.reduce((most, { total }) => Math.max(most, total), 0);
  const rates = [...groupBy(scored, (row) => row.sample)]
    .sort(([a], [b]) => a - b)
    .map(([, sample]) => mean(valuesOf(sample, PASS)));
  const tagged = groupBy(
    scored.flatMap((row) => Object.entries(row.checksByTag)),
    ([tag]) => tag,
  );
  return {
    model,
    arm,
    prompt,
    scripted: rows.some((row) => row.scripted),
    trials: rows.length,
    verdicts: countVerdicts(rows.map((row) => row.verdict)),
    firstVerdicts: countVerdicts(rows.map((row) => row.firstVerdict)),
    formatByAlternative: scored.filter((row) => row.verdict === "format" && row.rescuedBy === "alternative").length,
    passRate: rateOf(rows, PASS),
    firstRate: rateOf(rows, FIRST),
    extractedRate: rateOf(rows, EXTRACTED),
    formatRate: rateOf(rows, FORMAT),
    delivery: deliveryOf(measured(rows, FIRST)),
    checks: addTallies(scored.map((row) => row.checks)),
    checksByTag: recordOf(tagged, (entries) => addTallies(entries.map(([, tally]) => tally))),
    scenarios: { always, sometimes: clusters.length - always - never, never },
    spread: { rates, sd: sampleSd(rates) },
    passAtK: Array.from({ length: mostSamples }, (_, index) => chancesAt(index + 1, clusters)),
    byTag: passRates(groupBy(scored, (row) => row.tags)),
    byTier: passRates(groupBy(scored, (row) => row.tier ?? [])),
    tables: tablesOf(scored.filter((row) => row.kind === "table")),
    scores: scoresOf(scored),
    lists: listsOf(scored),
    outOfScope: {
      trials: scored.filter((row) => row.outOfScope.length > 0).length,
      changes: countEach(scored.flatMap((row) => row.outOfScope)),
    },
    usage: totalUsage(rows),
    usageByRole: recordOf(
      groupBy(rounds, (round) => round.role),
      totalUsage,
    ),
    ms: sum(rows.map((row) => row.ms)),
    servedModels: distinct(rounds.flatMap((round) => round.servedModel ?? [])),
    editFormats: distinct(rounds.filter(({ role }) => role !== "architect").map((round) => round.format)),
  };
}

/** All the trials, then each tier's where there is more than one. */
export function withTiers(rows: readonly TrialRow[]): [number | null, readonly TrialRow[]][] {
  const tiers = [...groupBy<TrialRow, number>(rows, (row) => row.tier ?? [])].sort(([a], [b]) => a - b);
  return [[null, rows], ...(tiers.length > 1 ? tiers : [])];
}

function chancesAt(k: number, clusters: readonly Cluster[]): Group["passAtK"][number] {
  const enough = clusters.filter(({ total }) => total >= k);
  return {
    k,
    scenarios: enough.length,
    any: mean(enough.map(({ passed, total }) => passAtK(total, passed, k))),
    all: mean(enough.map(({ passed, total }) => allPassAtK(total, passed, k))),
  };
}

function countVerdicts(verdicts: readonly Verdict[]): Record<Verdict, number> {
  const counts = Object.fromEntries(wordsOf(VERDICTS).map((verdict) => [verdict, 0])) as Record<Verdict, number>;
  for (const verdict of verdicts) counts[verdict]++;
  return counts;
}

function addTallies(tallies: readonly Tally[]): Tally {
  return { passed: sum(tallies.map(({ passed }) => passed)), total: sum(tallies.map(({ total }) => total)) };
}

function passRates(groups: Map<string | number, TrialRow[]>): Record<string, Rate> {
  return recordOf(groups, (rows) => rateOf(rows, PASS));
}

function tablesOf(rows: readonly TrialRow[]): Group["tables"] {
  if (rows.length === 0) return undefined;
  const strict = rows.filter((row) => row.verdict === "pass").length;
  const unwrapped = rows.filter((row) => row.verdict === "format" && row.rescuedBy === "unwrapping").length;
  return { strict, lenient: strict + unwrapped, trials: rows.length };
}

function scoresOf(rows: readonly TrialRow[]): ScoreSummary[] {
  return [...groupBy(rows, (row) => Object.keys(row.scores))].flatMap(([name, having]) =>
    withTiers(having).map(([tier, ofTier]) => {
      const values = valuesOf(ofTier, scoreMetric(name));
      return { name, tier, trials: values.length, mean: mean(values), sd: sampleSd(values) };
    }),
  );
}

function listsOf(rows: readonly TrialRow[]): Group["lists"] {
  const lists = groupBy(rows, (row) => Object.keys(row.lists));
  return recordOf(lists, (having, list) =>
    [...groupBy(having, (row) => row.scenario)]
      .flatMap(([scenario, samples]) =>
        countEach(samples.flatMap((row) => distinct(row.lists[list] ?? []))).map((item) => ({ scenario, ...item })),
      )
      .sort((a, b) => b.count - a.count),
  );
}

function recordOf<Key, Item, Value>(groups: Map<Key, Item[]>, sumUp: (items: Item[], key: Key) => Value) {
  return Object.fromEntries([...groups].map(([key, items]): [string, Value] => [String(key), sumUp(items, key)]));
}
