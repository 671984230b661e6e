import { count, plainText } from "../../base/plain-text.js";
import type { Tone } from "../../render/parts.js";
import { paint, type TerminalOptions } from "../../render/terminal/paint.js";
import { diffOf } from "../explain/patch.js";
import { blocksText } from "../explain/text.js";
import { LOSSES } from "../losses.js";
import type { LostRequest } from "../request/lost-requests.js";
import { type FileChange, lostChanges } from "../request/remaining-changes.js";
import { lossText, quotedMessage, requestText } from "../request/text.js";
import { harnessNote, outputTail } from "../test-copy/output-text.js";
import type { FixReading, FixResult } from "./fix.js";

/** One line of `fix --list`. */
export interface ListedFailure {
  number: number;
  request: LostRequest;
  /** What `fix` would do about it. */
  result: FixResult;
}

const DIFF_TONES: Record<string, Tone> = { "+": "good", "-": "bad", "@": "quiet" };

export function fixText(request: LostRequest, result: FixResult, options: TerminalOptions): string {
  const { history, unreadable, lastLoss } = request;
  const parts = [`${requestText(request)}\n${lossText(unreadable ?? lastLoss, history)}`];
  if (unreadable) parts.push(...blocksText(unreadable.blocks));
  for (const reading of result.chosen ? [result.chosen] : result.readings) {
    parts.push(readingText(reading, request, options));
  }
  parts.push(plainText(conclusion(result)));
  return parts.filter((part) => part !== "").join("\n\n");
}

export function listText(failures: readonly ListedFailure[]): string {
  const entries = failures.map(({ number, request, result }) => {
    const { reply, loss } = request.lastLoss;
    return [
      `${String(number).padStart(2)}  ${quotedMessage(request)}`,
      `    Line ${reply.line}${reply.time ? `, ${reply.time}` : ""}: ${loss ? LOSSES[loss] : ""}.`,
      `    ${prospect(result)}`,
    ].join("\n");
  });
  return plainText([...entries, "patchbench fix N applies one of them, and --dry-run only shows it."].join("\n\n"));
}

export function diffText(changes: readonly FileChange[], options: TerminalOptions): string {
  // A CRLF file would show a symbol at the end of every line.
  const lines = plainText(diffOf(changes).replaceAll("\r\n", "\n")).replace(/\n$/, "").split("\n");
  return lines.map((line) => paint(line, DIFF_TONES[line[0] ?? ""], options)).join("\n");
}

export function pathsOf(changes: readonly FileChange[]): string {
  return changes.map(({ path }) => path).join(", ");
}

function readingText(
  { number, changes, conflicts, test }: FixReading,
  request: LostRequest,
  options: TerminalOptions,
): string {
  const total = request.readings.length;
  const lines: string[] = [];
  const isAsItStands = changes.length === 0 && conflicts.length === 0;
  if (total > 1) lines.push(`Reading ${number} of ${total}:${isAsItStands ? " the files as they are." : ""}`);
  const shown = conflicts.length > 0 ? lostChanges(request, request.readings[number - 1] ?? {}) : changes;
  if (conflicts.length > 0 && shown.length > 0) lines.push("What was lost, against the files as Aider left them:");
  if (shown.length > 0) lines.push(diffText(shown, options));
  const remarks = [...conflicts];
  if (test?.passes) remarks.push("The test command passes.");
  else if (test?.obstacle) remarks.push(`Whether the tests pass cannot be told: ${test.obstacle}`);
  else if (test) remarks.push("The test command fails:");
  if (test && !test.passes) remarks.push(...outputTail(test.output));
  if (test && test.harness.length > 0) remarks.push(harnessNote(test.harness));
  return [...lines, ...remarks.map(plainText)].join("\n");
}

function conclusion({ status, readings, chosen }: FixResult): string {
  const paths = pathsOf(chosen?.changes ?? []);
  switch (status) {
    case "applied":
      return `Changed ${paths}. Nothing was committed, and patchbench fix --undo takes it back.`;
    case "dry-run":
      return `This would change ${paths}. Nothing was written.`;
    case "nothing-to-do":
      return "Your files have the change already.";
    case "unreadable":
      return "Nothing was written: what a part of the request meant cannot be told, and the rest alone could break the code. patchbench explain --last --format patch --partial prints the rest of the latest request.";
    case "conflict":
      return "Nothing was written, so that none of your work is lost. Make by hand what you still want of it.";
    case "several-readings":
      return `Nothing was written: the request has ${readings.length} readings. Choose one with --reading N${readings[0]?.test ? "" : ", or let --test COMMAND choose"}.`;
    case "tests-fail":
      return "Nothing was written, since the tests do not pass with the change.";
  }
}

function prospect({ status, readings, chosen }: FixResult): string {
  if (chosen && status === "dry-run") return `It would change ${pathsOf(chosen.changes)}.`;
  if (status === "nothing-to-do") return "Your files have the change already.";
  if (status === "several-readings") return `It has ${count(readings.length, "reading")}.`;
  return readings[0]?.conflicts[0] ?? "What it meant cannot be told.";
}
