import { expect, test } from "vitest";
import { findAttempts } from "../../src/history/import/attempts.js";
import { matchExercises } from "../../src/history/import/scenarios.js";
import { folderWith } from "../support/folders.js";
import { attempt, CHATS, TRACK } from "./benchmark.js";
import { chatStart, said, typed } from "./chat-text.js";

const repliesPerTry = (files: Record<string, string>) =>
  findAttempts(folderWith(files)).attempts.map(({ tries }) => tries.map((replies) => replies.length));

test("each try gets its own replies, and the tests' output is none", () => {
  expect(
    repliesPerTry({
      ...attempt("a", CHATS.firstTry, [true]),
      ...attempt("b", CHATS.secondTry, [false, true]),
      ...attempt("c", CHATS.lostEdit, [false, false]),
      ...attempt("d", CHATS.serverDownOnce, [false, true]),
    }),
  ).toEqual([[1], [1, 1], [2, 1], [0, 1]]);
});

test("of an attempt that was started again, the last chat counts", () => {
  const again = `${CHATS.lostEdit}${chatStart()}${typed("Greet a person.")}${CHATS.firstTry}`;
  expect(repliesPerTry(attempt("a", again, [true]))).toEqual([[1]]);
});

test("files saved with CRLF and a BOM read like clean ones", () => {
  const files = Object.entries(attempt("a", CHATS.secondTry, [false, true]));
  const windows = files.map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  expect(repliesPerTry(Object.fromEntries(windows))).toEqual([[1, 1]]);
});

test("what cannot be imported is listed with its reason, and the rest goes on", () => {
  const { attempts, leftOut } = findAttempts(
    folderWith({
      ...attempt("good", CHATS.firstTry, [true]),
      ...attempt("down", CHATS.serverDown, [false, false]),
      ...attempt("format", CHATS.firstTry, [true], { edit_format: "func" }),
      ...attempt("gap", said("Applied edit to greet.py") + CHATS.firstTry, [true]),
      ...attempt("more", CHATS.secondTry, [true]),
      ...attempt("untested", CHATS.firstTry, []),
      ...attempt("nameless", CHATS.firstTry, [true], { model: null }),
      "crashed/.aider.results.json": '{ "exception": "Traceback" }',
      "cut/.aider.results.json": '{ "testcase": ',
      "unfinished/.aider.chat.history.md": chatStart(),
    }),
  );
  expect(attempts.map(({ source }) => source)).toEqual(["good"]);
  expect(Object.fromEntries(leftOut.map(({ source, reason }) => [source, reason]))).toEqual({
    crashed: expect.stringContaining("only an exception"),
    cut: expect.stringContaining("not valid JSON"),
    down: expect.stringContaining("holds no reply"),
    format: expect.stringContaining("func"),
    gap: expect.stringContaining("cannot be read at line 6"),
    more: expect.stringContaining("more tries"),
    nameless: expect.stringContaining('"model"'),
    unfinished: expect.stringContaining("not finished"),
    untested: expect.stringContaining("no tests"),
  });
});

test("an exercise is chosen by its name, and a wrong name gets a suggestion", () => {
  const folder = folderWith({
    ...attempt("a", CHATS.firstTry, [true]),
    ...attempt("b", CHATS.firstTry, [true], { testcase: "other" }),
  });
  expect(findAttempts(folder, ["other"]).attempts.map(({ source }) => source)).toEqual(["b"]);
  expect(() => findAttempts(folder, ["gret"])).toThrow(/no attempt at gret.*greet/);
  expect(() => findAttempts(folderWith())).toThrow(/hidden files/);
});

test("an attempt is never scored on the exercise of another language", () => {
  const { attempts } = findAttempts(
    folderWith({
      ...attempt("go", CHATS.firstTry, [true], { testdir: "/benchmarks/night/go/exercises/practice/greet" }),
      ...attempt("python", CHATS.firstTry, [true], { testdir: "/benchmarks/night/greet" }),
    }),
  );
  const { exercises, leftOut } = matchExercises(attempts, folderWith(TRACK));
  expect([...exercises.keys()].map(({ source }) => source)).toEqual(["python"]);
  expect(leftOut).toEqual([{ source: "go", reason: "--exercises has no go exercise named greet." }]);
});
