import { distinct, groupBy, lookUp, shortList } from "../../analysis/grouping.js";
import type { Report } from "../../analysis/report.js";
import { capitalized } from "../../base/plain-text.js";
import { EFFECTS, wordsOf } from "../../schema/vocabulary.js";
import { aside, countCell, figuresAfter, type Part, section } from "../parts.js";
import { selection } from "../selections.js";
import { rowsByGroup } from "./labels.js";

// Sections that count or list what was seen in the trials.

export function effects(report: Report): Part[] {
  const words = wordsOf(EFFECTS).filter((word) => report.groups.some(({ delivery }) => delivery.effects[word]));
  const rows = rowsByGroup(report, ({ delivery }) =>
    Object.keys(delivery.effects).length > 0 ? [words.map((word) => countCell(delivery.effects[word] ?? 0))] : [],
  );
  const header = ["", ...words];
  return section(
    "Replies, by what Aider did with them",
    { header, rows, align: figuresAfter(1, header) },
    aside(words.map((word) => `${word}: ${EFFECTS[word]}`).join(" ")),
  );
}

/** What the scenarios' kinds list, such as the bugs that survived. */
export function lists(report: Report, most: number): Part[] {
  return distinct(report.groups.flatMap((group) => Object.keys(group.lists))).flatMap((list) => {
    const rows = rowsByGroup(report, (group) => {
      const items = lookUp(group.lists, list) ?? [];
      const shown = items
        .slice(0, most)
        .map(({ scenario, name, count }) => [String(count), `${scenario}: ${name.slice(0, 200)}`]);
      return items.length > most ? [...shown, ["", more(items.length - most)]] : shown;
    });
    const title = capitalized(list.replaceAll("-", " "));
    return section(title, { header: ["", "trials", ""], rows, align: "lr" });
  });
}

export function outOfScope(report: Report): Part[] {
  const rows = rowsByGroup(report, (group) => {
    const { trials, changes } = group.outOfScope;
    if (trials === 0) return [];
    const changed = changes.map(({ name, count }) => `${name} (${count})`);
    return [[countCell(trials, undefined, selection(group, { show: "out-of-scope" })), shortList(changed, 5)]];
  });
  return section("Changes out of scope", { header: ["", "trials", "changed"], rows, align: "lr" });
}

export function identicalOutputs(report: Report): Part[] {
  const rows = [...groupBy(report.identicalOutputs, ({ model }) => model)].flatMap(([model, results]) => [
    model,
    ...results.map(({ arm, prompts, identical, pairs }) => [arm, prompts.join(" and "), `${identical} of ${pairs}`]),
  ]);
  return section("Byte-identical outputs across prompts", { header: ["", "prompts", "identical"], rows, align: "llr" });
}

export function failedByAll(report: Report, most: number): Part[] {
  const rows = report.failedByAll
    .slice(0, most)
    .map(({ scenario, verdicts }) => [scenario, verdicts.map(({ name, count }) => `${name} ${count}`).join(", ")]);
  const left = report.failedByAll.length - most;
  const after = left > 0 ? [aside(more(left))] : [];
  return section("Scenarios that every model fails", { header: ["", "verdicts"], rows }, ...after);
}

function more(left: number): string {
  return `And ${left} more; --format json has them all.`;
}
