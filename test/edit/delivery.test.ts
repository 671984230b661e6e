import { expect, test } from "vitest";
import { judgeDelivery } from "../../src/edit/delivery.js";
import { readReply } from "../../src/edit/read.js";
import { block, CART, contextOf, fenced, lines, SUBTOTAL, swap } from "./support.js";

const files = { "a.js": CART, "b.js": "  let sum = 0;\n" };
const first = block("a.js", "  let sum = 0;\n", "  let sum = 1;\n");
const second = block("a.js", '    return "empty"; \n', '    return "none";\n');
const ONE = swap(CART, "sum = 0", "sum = 1");

async function judge(reply: string, changed: Record<string, string>, options = {}) {
  const context = contextOf(files, reply, options);
  return judgeDelivery(context, await readReply(context), { ...files, ...changed });
}

test("each block is seen to have landed or not", async () => {
  expect(await judge(second + first, { "a.js": ONE })).toEqual({
    effect: "partial",
    landed: [false, true],
    drift: [],
    damage: [],
  });
});

test("among many blocks, those that landed are found", async () => {
  const text = lines(...Array.from({ length: 12 }, (_, at) => `old ${at}`));
  const reply = Array.from({ length: 12 }, (_, at) => block("n.txt", `old ${at}\n`, `new ${at}\n`)).join("");
  const context = contextOf({ "n.txt": text }, reply);
  const { landed } = judgeDelivery(context, await readReply(context), {
    "n.txt": text.replace(/old(?= \d*[02468]$)/gm, "new"),
  });
  expect(landed).toEqual(Array.from({ length: 12 }, (_, at) => at % 2 === 0));
});

test("a block that is lost twice is not taken for applied", async () => {
  expect(await judge(second + second, {})).toMatchObject({ effect: "lost", landed: [false, false] });
});

test("a block that was applied before loses nothing", async () => {
  expect(await judge(block("a.js", "  let sum = 9;\n", "  let sum = 0;\n"), {})).toMatchObject({
    effect: "lenient",
    landed: [true],
  });
});

test("a good block lands beside one that cannot be read", async () => {
  const reply = first + block("a.js", "lookup(sku);\n", "lookup(id);\n");
  expect(await judge(reply, { "a.js": ONE })).toMatchObject({ effect: "partial", landed: [true, false] });
});

test.each([
  ["line-endings", { "a.js": ONE.replaceAll("\n", "\r\n") }],
  ["final-newline", { "a.js": ONE.trimEnd() }],
  ["blank-lines", { "a.js": `\n${ONE}` }],
  ["stray-file", { "a.js": ONE, "path/to/a.js": "" }],
])("%s is drift", async (drift, changed) => {
  expect(await judge(first, changed)).toEqual({ effect: "lenient", landed: [true], drift: [drift], damage: [] });
});

test("the empty file that Aider makes for a file in the chat is no stray", async () => {
  expect(await judge(first, { "a.js": ONE, "new.js": "" }, { editable: ["a.js", "new.js"] })).toMatchObject({
    effect: "exact",
  });
});

const LAZY = lines("export function subtotal(items) {", "  // ...", "  audit();", "  // ...", "}");

test.each([
  [
    "an edit in the wrong file",
    first,
    { "b.js": "  let sum = 1;\n" },
    {},
    "b.js was changed, though no block means that file",
  ],
  [
    "an edit at the wrong match",
    block("a.js", "  }\n", "  } // x\n"),
    { "a.js": swap(CART, "  }\n\n", "  } // x\n\n") },
    {},
    "from line 7",
  ],
  [
    "a placeholder that cannot be filled",
    block("a.js", SUBTOTAL, LAZY),
    { "a.js": swap(CART, SUBTOTAL, LAZY) },
    {},
    "placeholder",
  ],
  [
    "a function written over its file",
    fenced("a.js", swap(SUBTOTAL, "0", "1")),
    { "a.js": swap(SUBTOTAL, "0", "1") },
    { format: "whole" },
    "only part",
  ],
  [
    "an example written over a file",
    fenced("For example:", "print(1);\n", "js"),
    { "a.js": "print(1);\n" },
    { format: "whole" },
    "no block means",
  ],
])("%s is damage, and no block has landed", async (_, reply, changed, options, sentence) => {
  const { effect, landed, damage } = await judge(reply, changed, options);
  expect({ effect, damage }).toEqual({ effect: "misapplied", damage: [expect.stringContaining(sentence)] });
  expect(landed).not.toContain(true);
});

test("a reply that was cut off is compared with its literal blocks", async () => {
  const reply = `${first}a.js\n\`\`\`\n<<<<<<< SEARCH\n  ret`;
  expect(await judge(reply, {}, { cutOff: true })).toMatchObject({ effect: "lost", landed: [false, false] });
  expect(await judge(reply, { "a.js": ONE }, { cutOff: true })).toMatchObject({
    effect: "partial",
    landed: [true, false],
  });
});

test("a block that only adds a blank line has landed only if the line is there", async () => {
  const blank = block("a.js", "  return sum;\n", "\n  return sum;\n");
  expect(await judge(blank, {})).toMatchObject({ effect: "lost", landed: [false] });
  expect(await judge(first + blank, { "a.js": ONE })).toMatchObject({ effect: "partial", landed: [true, false] });
});

test("a block that only quotes the file, however badly, loses nothing", async () => {
  const quotation = block("a.js", "return  sum;\n", "return  sum;\n");
  expect(await judge(first + quotation, { "a.js": ONE })).toMatchObject({ effect: "lenient", landed: [true, true] });
});
