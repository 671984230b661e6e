import { count } from "../base/plain-text.js";
import { aside, type Cell, countCell, type Part, section, verdictTone } from "../render/parts.js";
import type { RepairedTrial, RepairGain, RepairGroup } from "./repair-gain.js";

const MEANING =
  "Gained: failed in the end, and now passes. Harmed: passed at once, or by a retry that is no longer made, and now " +
  "fails. Only first attempts were replayed, so what the repair would win in retries is not counted.";

/** The figures of each model and arm, then the trials whose outcome the repair turns. */
export function repairGainOutline({ groups, trials }: RepairGain): Part[] {
  const header = ["trials", "repaired", "pass at once", "gained", "harmed", "requests saved", "tokens saved"];
  const errors = trials.filter(({ verdict }) => verdict === "error");
  const turned = trials.filter(({ gained, harmed }) => gained || harmed);
  return [
    { kind: "heading", text: "The first replies, with the repair" },
    { kind: "table", header, rows: groups.flatMap(groupRows), align: "rrrrrrr" },
    aside(MEANING),
    ...section("Trials gained or harmed", { header: ["trial", "recorded", "repaired"], rows: turned.map(trialRow) }),
    ...section(`Counted as unchanged, since the replay failed: ${count(errors.length, "trial")}`, {
      header: ["trial", "error"],
      rows: errors.map(({ id, reason }) => [id, reason]),
    }),
  ];
}

function groupRows(group: RepairGroup): Array<Cell[] | string> {
  const { firstPasses, requests, tokens } = group;
  return [
    `${group.model} on ${group.arm}`,
    [
      String(group.trials),
      countCell(group.repaired),
      `${firstPasses.before} → ${firstPasses.after}`,
      countCell(group.gained, "good"),
      countCell(group.harmed, "bad"),
      share(requests),
      tokens.recorded > 0 ? share(tokens) : "not reported",
    ],
  ];
}

function share({ saved, recorded }: RepairGroup["tokens"]): string {
  return `${saved.toLocaleString("en-US")} of ${recorded.toLocaleString("en-US")}`;
}

function trialRow({ id, recordedVerdict, verdict }: RepairedTrial): Cell[] {
  return [id, ...[recordedVerdict, verdict].map((text) => ({ text, tone: verdictTone(text) }))];
}
