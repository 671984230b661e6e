import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { agreementOf } from "../../src/schema/imported.js";
import { causesOf } from "../../src/schema/scoring.js";
import { openRun } from "../../src/store/open.js";
import { attempt, CHATS, STUB, TRACK } from "../history/benchmark.js";
import { blockText, replied, said, typed } from "../history/chat-text.js";
import { patchbench } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const PLAN = "Return the greeting.";
const EDITOR = blockText({
  path: "greet.py",
  search: STUB,
  replace: 'def greet(name):\n    return f"Hello, {name}!"\n',
});
const ARCHITECT = replied(PLAN) + typed(PLAN) + replied(EDITOR) + said("Applied edit to greet.py");

const out = join(folderWith(), "run");
let stderr = "";

beforeAll(async () => {
  const folder = folderWith({
    ...attempt("0-endless", CHATS.endless + typed("Tests timed out!") + replied("Sorry."), [false, false]),
    ...attempt("1-first", CHATS.firstTry, [true]),
    ...attempt("2-second", CHATS.secondTry, [false, true]),
    ...attempt("3-lost", CHATS.lostEdit, [false, false]),
    ...attempt("4-disagrees", CHATS.firstTry, [false, false]),
    ...attempt("5-down", CHATS.serverDown, [false, false]),
    ...attempt("6-whole", CHATS.wholeFile, [true], { edit_format: "whole" }),
    ...attempt("7-architect", ARCHITECT, [true], {
      edit_format: "architect",
      editor_model: "local/scripted-editor",
      editor_edit_format: "editor-diff",
    }),
    ...attempt("8-down-once", CHATS.serverDownOnce, [false, true]),
  });
  const args = ["import", folder, "--exercises", folderWith(TRACK), "--out", out, "--timeout", "3"];
  const result = await patchbench(args);
  expect(result.exitCode, result.stderr).toBe(0);
  stderr = result.stderr;
});

test("recorded replies go through real Aider, and each trial keeps its recorded outcome", () => {
  const trials = openRun(out).trials.map((trial) => {
    const { source, recorded, replayed } = agreementOf(trial) ?? {};
    return [source, trial.recording.job.arm.name, trial.scoring.verdict, recorded, replayed];
  });
  expect(trials.sort()).toEqual([
    ["0-endless", "aider:diff", "logic", null, null],
    ["1-first", "aider:diff", "pass", 1, 1],
    ["2-second", "aider:diff", "pass", 2, 2],
    ["3-lost", "aider:diff", "format", null, null],
    ["4-disagrees", "aider:diff", "pass", null, 1],
    ["6-whole", "aider:whole", "pass", 1, 1],
    ["7-architect", "aider:architect", "pass", 1, 1],
    ["8-down-once", "aider:diff", "pass", 2, 2],
  ]);
  const lost = openRun(out).trials.find(({ scoring }) => scoring.verdict === "format");
  expect(lost && causesOf(lost.scoring)).toEqual(["unicode"]);
});

test("an attempt with no reply is listed with its reason", () => {
  expect(stderr).toMatch(/1 attempt could not be imported:\n.*holds no reply.*\n +5-down/);
  expect(stderr).not.toContain("warning");
});

test("the run is an ordinary one: its report lists the disagreement, and it replays", async () => {
  expect((await patchbench(["report", out])).stdout).toContain("4-disagrees");
  const replay = await patchbench(["replay", out, "--verdict", "format"]);
  expect(replay.exitCode, replay.stdout + replay.stderr).toBe(0);
});
