import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { type ReplyCase, replyOf } from "../../scripts/reply-cases.js";
import type { ReplyContext, TextFiles } from "../../src/edit/types.js";
import type { EditFormat } from "../../src/schema/vocabulary.js";
import { judge } from "../../src/score/judge.js";
import { type JudgedRound, judgeRound } from "../../src/score/round.js";
import { folderWith } from "../support/folders.js";
import { CASES, expectedVerdicts, losesEdit } from "./cases.js";

const results = new Map<string, boolean>();

function passes({ files, tests, command }: ReplyCase, changed: TextFiles): boolean {
  const all = { ...files, ...changed, ...tests };
  const key = JSON.stringify([command, all]);
  const result =
    results.get(key) ?? spawnSync(command, { shell: true, cwd: folderWith(all), timeout: 60_000 }).status === 0;
  results.set(key, result);
  return result;
}

test.each(CASES)("$id, from what Aider was seen to do: $why", async (one) => {
  const isRaw = one.arm === "raw";
  const start = {
    ...Object.fromEntries(isRaw ? [] : one.edit.map((path) => [path, ""])),
    ...one.files,
    "spec.md": one.spec,
  };
  const rounds: JudgedRound[] = [];
  let written: TextFiles = {};
  for (const [at, { changed, mentioned }] of (one.observed ?? []).entries()) {
    const { text, reasoning, finish } = replyOf(one, at);
    const context: ReplyContext = {
      reply: text,
      reasoning,
      task: one.task,
      cutOff: finish !== "stop",
      format: one.arm.replace("aider:", "") as EditFormat,
      files: { ...start, ...written },
      editable: one.edit,
      readOnly: ["spec.md"],
      earlier: rounds.map((round) => round.context.files),
    };
    rounds.push(await judgeRound(context, isRaw ? undefined : changed, mentioned ? "file-mention" : undefined));
    written = { ...written, ...changed };
  }
  const { verdict, rescue } = await judge({
    rounds,
    final: isRaw ? undefined : written,
    truncation: rounds.at(-1)?.context.cutOff ? "The reply was cut off." : undefined,
    test: async (files) => ({ passes: passes(one, files), checks: { passed: Number(passes(one, files)), total: 1 } }),
  });
  expect(expectedVerdicts(one)).toContain(verdict);
  if (!losesEdit(verdict)) return;
  expect(
    rounds.filter(({ blame, causes }) => (blame || rescue?.by === "alternative") && causes.length > 0),
  ).not.toEqual([]);
  if (one.cause.length > 0) expect(rounds.flatMap(({ causes }) => causes)).toContainEqual(expect.toBeOneOf(one.cause));
});
