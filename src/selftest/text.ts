import { count, plainText } from "../base/plain-text.js";
import type { TerminalOptions } from "../render/terminal/paint.js";
import { renderTable } from "../render/terminal/table.js";
import { VERDICTS, wordsOf } from "../schema/vocabulary.js";
import type { Attribution, SelftestTrial } from "./play.js";
import { gradeTrial, gradeVerdict, type Summary } from "./summary.js";

export function summaryText(summary: Summary, options: TerminalOptions): string {
  const listed = (heading: string, grade: "wrong" | "errors"): string[] => {
    const findings = summary.findings.filter((finding) => gradeTrial(finding) === grade);
    return findings.length > 0 ? [[heading, ...findings.map(findingText)].join("\n")] : [];
  };
  return [
    `${count(summary.trials, "scripted trial")} of known truth, seed ${summary.seed}`,
    faultTable(summary, options),
    matrixTable(summary, options),
    ...listed("Wrong attributions", "wrong"),
    ...listed("Errors", "errors"),
    conclusion(summary),
  ].join("\n\n");
}

function faultTable({ faults }: Summary, options: TerminalOptions): string {
  const rows = faults.map(({ name, trials, right, undetermined, wrong, named }) => [
    name,
    ...[trials, right, undetermined, wrong, named ?? ""].map(String),
  ]);
  const header = ["fault", "trials", "right", "undetermined", "wrong", "cause named"];
  return renderTable({ header, rows, align: "lrrrrr" }, options);
}

function matrixTable({ matrix }: Summary, options: TerminalOptions): string {
  const verdicts = wordsOf(VERDICTS);
  const given = verdicts.filter((verdict) => verdict !== "error" || Object.values(matrix).some((row) => row.error));
  const rows = verdicts
    .filter((truth) => matrix[truth])
    .map((truth) => [truth, ...given.map((verdict) => String(matrix[truth]?.[verdict] ?? "."))]);
  return renderTable({ header: ["true \\ given", ...given], rows, align: `l${"r".repeat(given.length)}` }, options);
}

function findingText({ id, bug, faults, followUp, rounds, verdict, firstVerdict, reason }: SelftestTrial): string {
  const sent = [
    bug === null ? "the reference" : `the bug ${bug}`,
    ...faults.map((one) => `${one.name} (${one.wording})`),
  ];
  const missed = (name: string, one: Attribution): string[] =>
    gradeVerdict(one) === "right" ? [] : [`${name} is ${one.truth.join(" or ")}, and was given as ${one.given}`];
  const lines = [
    `sent ${sent.join(", ")}${rounds > 1 ? `; follow-up: ${followUp}` : ""}`,
    ...missed("verdict", verdict),
    ...missed("firstVerdict", firstVerdict),
    reason,
  ];
  return plainText([`  ${id}`, ...lines].join("\n    "));
}

function conclusion({ trials, wrong, undetermined, errors, firstAttempts }: Summary): string {
  const share = (some: number): string => `${some} (${((100 * some) / trials).toFixed(1)}%)`;
  return [
    `${count(wrong, "wrong attribution")} in ${count(trials, "trial")}${errors > 0 ? `, and ${count(errors, "error")}` : ""}.`,
    `Undetermined: ${share(undetermined)}; of first attempts, ${share(firstAttempts.undetermined)}.`,
  ].join("\n");
}
