import { distinct, groupBy, keyOf } from "../../analysis/grouping.js";
import type { Group } from "../../analysis/groups.js";
import type { ByBlame, CauseCount } from "../../analysis/losses.js";
import type { Report } from "../../analysis/report.js";
import { aside, type Cell, command, countCell, figuresAfter, type Part, section } from "../parts.js";
import { BLAME_LABELS, selection } from "../selections.js";
import { groupLabel, rowsByGroup } from "./labels.js";

export const BLAME_MEANING =
  "A loss is Aider's fault where the reply kept to the format asked for and to the text that it was shown. " +
  "Otherwise it is the model's.";

export function rightCodeLost(report: Report): Part[] {
  const rows = rowsByGroup(report, ({ losses: { beforeRetries, wonBack, afterRetries } }) => {
    if (beforeRetries.trials + afterRetries.trials === 0) return [];
    return [[blameCell(beforeRetries), countCell(wonBack, "good"), blameCell(afterRetries)]];
  });
  return section(
    "Right code lost, and whose fault it was",
    { header: ["", "before retries", "passed on a retry", "after retries"], rows, align: "llrl" },
    aside([BLAME_MEANING, ...laterMatchRemark(report)].join("\n")),
  );
}

/** The shares of a count that are not zero. */
export function blameShares(counts: ByBlame): { blame: keyof typeof BLAME_LABELS; trials: number }[] {
  const blames = Object.keys(BLAME_LABELS) as (keyof typeof BLAME_LABELS)[];
  return blames.map((blame) => ({ blame, trials: counts[blame] })).filter(({ trials }) => trials > 0);
}

/** The format says that a block means its first match, so these are lost in a weaker sense, and counted apart. */
export function laterMatchRemark(report: Report): string[] {
  const counts = report.groups
    .filter((group) => group.formatByAlternative > 0)
    .map((group) => `${group.formatByAlternative} for ${groupLabel(report, group)}`);
  const text = "Of the right code lost, some passes only at a later match of an ambiguous block";
  return counts.length > 0 ? [`${text}: ${counts.join("; ")}.`] : [];
}

export const CAUSE_COLUMNS = ["right code lost after retries", "lost, then passed on a retry", "all trials"];

export const CAUSES_MEANING =
  "Trials that lost an edit by each cause, the costliest first. A trial may have several causes. " +
  "All trials includes those whose code was wrong anyway.";

export function causes(report: Report): Part[] {
  const rows = rowsByGroup(report, (group) =>
    group.losses.causes.map((cause) => [cause.name, ...causeCells(group, cause)]),
  );
  const header = ["", "cause", ...CAUSE_COLUMNS];
  return section("Why edits were lost", { header, rows, align: figuresAfter(2, header) }, aside(CAUSES_MEANING));
}

export function causeCells(group: Group, { name: cause, afterRetries, wonBack, trials }: CauseCount): Cell[] {
  return [
    countCell(afterRetries, "lost", selection(group, { cause, show: "lost" })),
    countCell(wonBack, undefined, selection(group, { cause, show: "won-back" })),
    countCell(trials, undefined, selection(group, { cause })),
  ];
}

/** Each remedy once, with the causes that it is for and the command that would test it. */
export function remedies(report: Report): Part[] {
  const alike = groupBy(report.remedies, (remedy) => keyOf(remedy.advice, remedy.command));
  const parts = [...alike.values()].flatMap((same): Part[] => {
    const [remedy] = same;
    if (!remedy) return [];
    const names = distinct(same.flatMap((one) => one.causes)).join(", ");
    return [{ kind: "text", text: `For ${names}: ${remedy.advice}` }, command(remedy.command)];
  });
  return parts.length > 0 ? [{ kind: "heading", text: "What to try, and the command that tests it" }, ...parts] : [];
}

function blameCell(counts: ByBlame): Cell {
  if (counts.trials === 0) return countCell(0);
  const shares = blameShares(counts).map(({ blame, trials }) => `${BLAME_LABELS[blame]} ${trials}`);
  const split = counts.unknown === counts.trials ? "fault not recorded" : shares.join(", ");
  return { text: `${counts.trials} (${split})`, tone: "lost" };
}
