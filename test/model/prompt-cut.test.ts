import { expect, test } from "vitest";
import { overflowed, promptWasCut } from "../../src/model/prompt-cut.js";
import type { Chat } from "../../src/model/types.js";

const PROSE = "The total is the sum of the lines, less any discount.\n".repeat(400);

function cut(content: string, input: number | null, changes: Partial<Chat> = {}) {
  const chat: Chat = { model: "m", stream: true, messages: [{ role: "user", content }], ...changes };
  return promptWasCut(chat, input);
}

test("a prompt of 5,200 tokens that was counted as 2,048 or 4,096 was cut", () => {
  expect([cut(PROSE, 2048), cut(PROSE, 4096), cut(PROSE, 5200)]).toEqual([true, true, false]);
});

test("a count that fills the request's context exactly is a cut, however small", () => {
  expect([cut(PROSE, 5000, { context: 5000 }), cut(PROSE, 5200, { context: 8192 })]).toEqual([true, false]);
});

test.each([null, 0, 1, 100])("a count of %j shows nothing", (input) => {
  expect(cut(PROSE, input)).toBe(false);
});

// Each count is o200k_base's for the line 300 times over.
test.each([
  [`${" ".repeat(40)}x = 1\n`, 1800],
  [`# ${"=".repeat(70)}\n`, 900],
  ["//\n", 151],
  ["don't it's we'll I'm ", 1201],
  ["这是一个测试，我们需要修改代码。", 2400],
])("text that a tokenizer packs tightly was not cut: %j", (line, input) => {
  expect(cut(line.repeat(300), input)).toBe(false);
});

test("a gateway's estimate of a quarter of the characters is no cut", () => {
  const table = "|1|2|3|\n".repeat(500);
  expect(cut(table, table.length / 4)).toBe(false);
});

test("earlier reasoning that a template leaves out is no cut", () => {
  expect(cut("", 200, { messages: [{ role: "assistant", content: `<think>${PROSE}</think>Done.` }] })).toBe(false);
});

test.each([
  ["is well past it, whatever the server counted", 5000, null, 1, true],
  ["and its reply are past it together", 3900, 3900, 400, true],
  ["is near it, and was counted short", 3800, 3000, 10, true],
  ["is near it, and was counted whole", 3800, 3900, 10, false],
  ["is far below it", 1000, 850, 10, false],
])("in a context of 4,096, a prompt that %s", (_, estimate, input, output, cut) => {
  expect(overflowed(4096, estimate, { input, output })).toBe(cut);
});
