import { count, shellWord } from "../base/plain-text.js";
import { isBaseline } from "../schema/job.js";
import type { Manifest } from "../schema/run.js";
import type { Category } from "./categories.js";
import { commandLine } from "./command-line.js";
import { type FormatRanking, type Lead, rankFormats, trialsByFormat } from "./format-ranking.js";
import { countEach, groupBy } from "./grouping.js";
import { lossesOf } from "./losses.js";
import { moreScenarios } from "./more-scenarios.js";
import { remedyFor } from "./remedies.js";
import type { TrialRow } from "./rows.js";
import { fromRun, ownFilesReminder, sameSettings } from "./same-settings.js";
import { TIE } from "./statistics/significance.js";

/** What to do about one model, in a line, and the command that does it. */
export interface Conclusion {
  model: string;
  sentence: string;
  command: string | null;
  /** The format that passed most, conclusively or not, and about how many scenarios would settle an open lead. */
  leader: string | null;
  scenariosNeeded: number | null;
  /** The edit format that the data supports, and the lines for `.aider.model.settings.yml` that choose it. */
  editFormat: string | null;
  settings: string | null;
}

export interface ModelTrials {
  model: string;
  rows: readonly TrialRow[];
  manifest: Manifest;
  /** How a command names the run. */
  reference: string;
  /** The trials were chosen by their results. Those picked for failing in one format would flatter any other. */
  selected: boolean;
}

export function conclusionOf(trials: ModelTrials): Conclusion {
  const { model, rows } = trials;
  const throughAider = rows.filter((row) => !isBaseline(row));
  const advice = throughAider.length > 0 ? adviceOn({ ...trials, rows: throughAider }) : onlyBaseline(trials);
  return { model, leader: null, scenariosNeeded: null, editFormat: null, settings: null, ...advice };
}

type Advice = Pick<Conclusion, "sentence" | "command"> & Partial<Conclusion>;

/** How a sentence ends that begins "In 7 of 10 trials". */
const WHAT_HAPPENED: Readonly<Record<Category, string>> = {
  passed: "it passed",
  lost: "its code was right, and was lost",
  wrong: "its code was wrong",
  "no-edit": "it gave no edit",
  "not-in-file": "it edited code that is not in the file",
  truncated: "its reply or the prompt was cut off",
  undetermined: "an edit was lost whose code cannot be judged",
  error: "an error left no result",
};

/** Where most of an arm's trials end in another way, that matters more than which format leads, and is said first. */
const ORDINARY = new Set<Category>(["passed", "lost", "wrong"]);

function adviceOn(trials: ModelTrials): Advice {
  const { rows, manifest, selected } = trials;
  const outcome = leadingOutcome(rows);
  const { arm, category, ended, of } = outcome;
  const leading = `In ${ended} of ${count(of, "trial")} in ${arm} ${WHAT_HAPPENED[category]}.`;
  if (!selected && rows.every((row) => row.verdict !== "pass")) return nothingPassed(leading, outcome, trials);
  const formats = trialsByFormat(rows, manifest.arms);
  const ranking = selected ? undefined : rankFormats(formats);
  const advice = ranking ? betweenFormats(ranking, trials) : withoutComparison([...formats.keys()], trials);
  return ORDINARY.has(category) ? advice : { ...advice, sentence: `${leading} ${advice.sentence}` };
}

interface LeadingOutcome {
  arm: string;
  category: Category;
  ended: number;
  of: number;
}

/** Of each arm's commonest ending, the one most worth telling: one out of the ordinary, or else the most frequent. */
function leadingOutcome(rows: readonly TrialRow[]): LeadingOutcome {
  const outcomes = [...groupBy(rows, (row) => row.arm)].map(([arm, own]): LeadingOutcome => {
    const [commonest] = countEach(own.map((row) => row.category));
    return { arm, category: commonest?.name as Category, ended: commonest?.count ?? 0, of: own.length };
  });
  const weight = ({ category, ended, of }: LeadingOutcome): number => Number(!ORDINARY.has(category)) + ended / of;
  return outcomes.reduce((most, next) => (weight(next) > weight(most) ? next : most));
}

function nothingPassed(
  leading: string,
  { arm, category }: LeadingOutcome,
  { model, rows, manifest, reference }: ModelTrials,
): Advice {
  if (category === "error") return { sentence: `${leading} Finish the run first.`, command: resumeCommand(reference) };
  const opening = `${leading} No trial through Aider passed, so no format can be recommended.`;
  const ending = rows.filter((row) => row.arm === arm && row.category === category);
  const [example] = ending;
  const [cause] = lossesOf(ending).causes;
  if (cause && (category === "lost" || category === "not-in-file")) {
    const context = { model, format: example?.rounds[0]?.format, run: reference, samples: manifest.samples };
    const { advice, command } = remedyFor(cause.name, context);
    return { sentence: `${opening} ${advice}`, command };
  }
  return {
    sentence: `${opening} Read a trial to see why.`,
    command: commandLine(["show", reference, example?.id ?? ""]),
  };
}

function betweenFormats(ranking: FormatRanking, trials: ModelTrials): Advice {
  const { format, leads } = ranking;
  const [closest] = leads;
  if (!closest || (closest.by > -TIE && leads.some(({ conclusive }) => conclusive))) return useFormat(ranking, trials);
  if (closest.errors > 0) {
    const open = `Between ${format} and ${closest.over}, ${count(closest.errors, "trial")} in error could tip the result.`;
    return { sentence: `${open} Finish the run first.`, command: resumeCommand(trials.reference), leader: format };
  }
  return stillOpen(format, closest, trials);
}

function useFormat({ format, leads }: FormatRanking, { model, manifest }: ModelTrials): Advice {
  const ahead = leads
    .filter(({ conclusive }) => conclusive)
    .map(({ over, by, pAdjusted }) => `${points(by)} more than ${over} (${pText(pAdjusted)})`);
  const open = leads.filter(({ conclusive }) => !conclusive).map(({ over }) => over);
  const rest = open.length > 0 ? `; against ${open.join(" and ")} the result is inconclusive` : "";
  const id = manifest.models.find(({ name }) => name === model)?.id ?? model;
  const nameInYaml = /^[a-z][\w./:-]*\w$/i.test(id) ? id : JSON.stringify(id);
  return {
    sentence: `Use the ${format} format: it passed ${ahead.join(" and ")}${rest}.`,
    command: `aider --model ${shellWord(id)} --edit-format ${format}`,
    leader: format,
    editFormat: format,
    settings: `- name: ${nameInYaml}\n  edit_format: ${format}`,
  };
}

function stillOpen(format: string, { over, by, scenariosNeeded }: Lead, trials: ModelTrials): Advice {
  const { model, manifest } = trials;
  const level = by <= TIE || scenariosNeeded === null;
  // The estimate is rough, and more digits would hide that.
  const needed = level ? null : Number(scenariosNeeded.toPrecision(2));
  const more = moreScenarios(manifest, needed);
  const flags = ["-m", model, "--arm", `aider:${format},aider:${over}`, ...sameSettings(manifest, model)];
  const standing = level
    ? `${format} and ${over} pass equally often, so either will do. More scenarios might part them`
    : `${format} leads ${over} by ${points(by)}, which may be chance. About ${needed} scenarios would settle it`;
  return {
    sentence: `${standing}${more.shortfall ? `; ${more.shortfall}` : ""}.${ownFilesReminder(manifest)}`,
    command: commandLine(["run", ...more.words, ...flags]),
    leader: level ? null : format,
    scenariosNeeded: needed,
  };
}

/** Speaks of one arm, the one that lost most, since the arms' counts mean nothing added up. */
function withoutComparison(formats: readonly string[], trials: ModelTrials): Advice {
  const { model, rows, manifest, reference, selected } = trials;
  const arms = [...groupBy(rows, (row) => row.arm)].map(([arm, own]) => ({ arm, own, losses: lossesOf(own) }));
  const shareLost = ({ own, losses }: (typeof arms)[number]): number => losses.beforeRetries.trials / own.length;
  const { arm, own, losses } = arms.reduce((worst, next) => (shareLost(next) > shareLost(worst) ? next : worst));
  const passed = own.filter((row) => row.verdict === "pass").length;
  const { beforeRetries, afterRetries } = losses;
  const lost =
    beforeRetries.trials + afterRetries.trials > 0
      ? `lost right code in ${beforeRetries.trials} before retries and ${afterRetries.trials} after`
      : "none is known to have lost right code";
  const result = `${arm} passed ${passed} of ${count(own.length, "trial")}, and ${lost}.`;
  if (selected) return { sentence: `${result} Selected trials cannot show which format is best.`, command: null };
  const [format = "diff"] = formats;
  const formatArms = `aider:${format},aider:${format === "whole" ? "diff" : "whole"}`;
  return {
    sentence: `${result} No two formats have been compared yet.${ownFilesReminder(manifest)}`,
    command: commandLine(["run", ...fromRun(reference, manifest.samples), "-m", model, "--arm", formatArms]),
  };
}

function onlyBaseline({ model, manifest, reference }: ModelTrials): Advice {
  const from = fromRun(reference, manifest.samples);
  return {
    sentence: "No Aider arm has a result here, so what Aider costs is not measured.",
    command: commandLine(["run", ...from, "-m", model, "--arm", "aider:diff,aider:whole,raw"]),
  };
}

function resumeCommand(reference: string): string {
  return commandLine(["run", "--resume", "--out", reference]);
}

function points(difference: number): string {
  return count(Math.max(1, Math.round(difference * 100)), "point");
}

function pText(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
}
