import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { readLines, readSpan } from "../../src/store/lines.js";
import { openRun, streamRun } from "../../src/store/open.js";
import { folderWith } from "../support/folders.js";

test("each line is found again at its place, across chunks and with wide characters", () => {
  const lines = ["é".repeat(200_000), "", "短い", "x".repeat(600_000), "last, with no line end"];
  const path = join(folderWith({ file: lines.join("\n") }), "file");
  const read = [...readLines(path)];
  expect(read.map(({ text }) => text)).toEqual(lines);
  expect(read.map(({ span }) => readSpan(path, span))).toEqual(lines);
});

test("a streamed run gives the trials of an opened one, also from a log saved with a BOM and CRLF", () => {
  const folder = folderWith();
  cpSync(packagePath("test/released/fixtures/run"), folder, { recursive: true });
  const { trials } = openRun(folder);
  const log = join(folder, "trials.jsonl");
  const text = readFileSync(log, "utf8");
  writeFileSync(log, `\ufeff${text.replaceAll("\n", "\r\n")}`);
  const streamed = streamRun(folder);
  expect([[...streamed.trials], [...streamed.trials], streamed.warnings]).toEqual([trials, trials, []]);

  // A new recording takes the place of the scored one, and waits for its own scoring.
  appendFileSync(log, text.split("\n").find((line) => line.startsWith('{"type":"recording"')) ?? "");
  expect([...streamRun(folder).trials]).toEqual(trials.slice(1));
  expect([...streamRun(folder).unscored]).toEqual([trials[0].recording]);
});
