import { expect, test } from "vitest";
import type { TextFiles } from "../../src/edit/types.js";
import { testReadings } from "../../src/score/readings.js";
import { type JudgedRound, judgeRound } from "../../src/score/round.js";
import { sumReplies } from "../../src/score/sequence.js";
import {
  block,
  contextOf,
  FIXED_STATS,
  FIXED_TOTAL,
  fenced,
  NEW_LOOP,
  OLD_LOOP,
  STATS,
  swap,
} from "../edit/support.js";

const sumOf = (...played: [string, TextFiles][]) => sumFrom(STATS, ...played);

/** Each round is a reply, and the files that then changed on disk. */
async function sumFrom(start: string, ...played: [string, TextFiles][]) {
  const rounds: JudgedRound[] = [];
  let files = { "a.py": start };
  for (const [reply, after] of played) {
    rounds.push(
      await judgeRound(contextOf(files, reply, { earlier: rounds.map(({ context }) => context.files) }), after),
    );
    files = { ...files, ...after };
  }
  return sumReplies(rounds);
}

const loop = block("a.py", OLD_LOOP, NEW_LOOP);

test("a lost block that the retry does not repeat stays in the sum", async () => {
  const header = block("a.py", "def total(xs):\n", "def total(xs=()):\n");
  expect(await sumOf([header + loop, {}], [loop, { "a.py": FIXED_STATS }])).toEqual({
    readings: [{ "a.py": swap(FIXED_STATS, "(xs):", "(xs=()):") }],
  });
});

test("a new function that the retry puts in another place is in the sum once", async () => {
  const above = (header: string, body: string) => `def mean(xs):\n    return ${body}\n\n\n${header}`;
  const lost = block("a.py", "def average(xs): \n", above("def average(xs):\n", "sum(xs) / len(xs)"));
  const retry = above("def total(xs):\n", "average(list(xs))");
  const landed = { "a.py": swap(STATS, "def total(xs):\n", retry) };
  expect(await sumOf([lost, {}], [block("a.py", "def total(xs):\n", retry), landed])).toEqual({ readings: [landed] });
});

test("an insertion that has landed, and is sent again with a change, takes the place of the first", async () => {
  const header = "def total(xs):\n";
  const first = `START = 0\n\n${header}`;
  const second = `START = 0\nSTEP = 1\n\n${header}`;
  const once = swap(STATS, header, first);
  const { readings } = await sumOf(
    [block("a.py", header, first), { "a.py": once }],
    [block("a.py", header, second), { "a.py": swap(once, header, second) }],
  );
  expect(readings).toEqual([{ "a.py": swap(STATS, header, second) }]);
});

test("a definition that has landed, and is sent again with other context, is in the sum once", async () => {
  const header = "def total(xs):\n";
  const longer = `${header}    result = 0\n`;
  const once = swap(STATS, header, `START = 0\n\n${header}`);
  const { readings } = await sumOf(
    [block("a.py", header, `START = 0\n\n${header}`), { "a.py": once }],
    [block("a.py", longer, `START = 1\n\n${longer}`), { "a.py": swap(once, header, `START = 1\n\n${header}`) }],
  );
  expect(readings).toEqual([{ "a.py": swap(once, "START = 0", "START = 1") }]);
});

test("a lost block with line numbers stays in the sum, where a retry changes only its context", async () => {
  const file = STATS.split("\n").slice(0, 3);
  const numbered = file.map((line, at) => `${at + 1}: ${line}\n`).join("");
  const lost = block("a.py", numbered, swap(`${file.join("\n")}\n`, "(xs):", "(xs=()):"));
  const rest = `${STATS.split("\n").slice(2, 9).join("\n")}\n`;
  const landed = swap(STATS, "for x in xs", "for x in list(xs)");
  const retry = block("a.py", rest, swap(rest, "for x in xs", "for x in list(xs)"));
  expect((await sumOf([lost, {}], [retry, { "a.py": landed }])).readings).toEqual([
    { "a.py": swap(landed, "(xs):", "(xs=()):") },
  ]);
});

test("a method that has landed, and is sent again with another body, is in the sum once", async () => {
  const start = "class A:\n    def first(self):\n        return 1\n";
  const method = (body: string) => `\n    def second(self):\n        ${body}\n`;
  const add = (body: string, search: string) => block("a.py", search, search + method(body));
  const once = start + method("return 2");
  const first = await judgeRound(contextOf({ "a.py": start }, add("return 2", "        return 1\n")), { "a.py": once });
  const retry = contextOf({ "a.py": once }, add("return 3", start), { earlier: [{ "a.py": start }] });
  const second = await judgeRound(retry, { "a.py": start + method("return 3") + method("return 2") });
  expect((await sumReplies([first, second])).readings).toEqual([{ "a.py": start + method("return 3") }]);
});

test("an insertion that Aider wrote to a junk file gives way to the retry", async () => {
  const lost = block("path/to/a.py", "    return result\n", "    result += 0\n    return result\n");
  const retry = swap(STATS, OLD_LOOP, `    result += 0\n${OLD_LOOP}`);
  const { readings } = await sumOf(
    [lost, { "path/to/a.py": "    result += 0\n" }],
    [block("a.py", OLD_LOOP, `    result += 0\n${OLD_LOOP}`), { "a.py": retry }],
  );
  expect(readings).toEqual([{ "a.py": retry }]);
});

test("a retry on a file that Aider doubled is meant for the file as it was", async () => {
  const other = swap(STATS, "xs[1:]", "xs[2:]");
  const { readings } = await sumOf(
    [block("a.py", "", other), { "a.py": STATS + other }],
    [loop, { "a.py": FIXED_STATS + other }],
  );
  expect(readings[0]).toEqual({ "a.py": FIXED_STATS });
});

test("a lost restatement of the file stays in the sum, beside a retry that changes one of its lines", async () => {
  const restated = swap(STATS, "total(xs):", "total(xs=()):", "len(xs)", "max(1, len(xs))");
  expect((await sumOf([block("a.py", "", restated), {}], [loop, { "a.py": FIXED_STATS }])).readings).toEqual([
    { "a.py": swap(restated, OLD_LOOP, NEW_LOOP) },
  ]);
});

test("a lost line stays in the sum, though a retry has the same line in a new function", async () => {
  const lost = block("a.py", OLD_LOOP, `    check(xs)\n${OLD_LOOP}`);
  const last = "    return total(xs) / len(xs)\n";
  const added = `${last}\n\ndef count(xs):\n    check(xs)\n    return len(xs)\n`;
  const landed = swap(STATS, last, added);
  expect((await sumOf([lost, {}], [block("a.py", last, added), { "a.py": landed }])).readings).toEqual([
    { "a.py": swap(landed, OLD_LOOP, `    check(xs)\n${OLD_LOOP}`) },
  ]);
});

test("an edit outside the repository leaves the others readable", async () => {
  expect(await sumOf([block("../notes.txt", "", "Done.\n") + loop, {}])).toEqual({
    readings: [{ "a.py": FIXED_STATS }],
  });
});

test("a retry on a file into which Aider wrote a marker cannot be told, if Aider read it otherwise", async () => {
  const wrecked = `${FIXED_STATS}<<<<<<< REPLACE\n`;
  const retry = block("a.py", "    return result\n", "    return -result\n");
  expect((await sumOf([loop, { "a.py": wrecked }], [retry, { "a.py": FIXED_STATS }])).unreadable).toBe(2);
});

test("readings have a result only where they agree", async () => {
  const resultOf = async (...texts: string[]) => {
    const { result } = await testReadings(
      texts.map((text) => ({ a: text })),
      async ({ a }) => a === "right",
    );
    return result;
  };
  expect([await resultOf(), await resultOf("right"), await resultOf("x", "y"), await resultOf("x", "right")]).toEqual([
    "none",
    "pass",
    "fail",
    "disagree",
  ]);
});

test("a reply that is repeated word for word adds nothing, whatever Aider has made of the file", async () => {
  const reply = fenced("a.py", FIXED_TOTAL, "python");
  const wrecked = { "a.py": FIXED_TOTAL };
  expect(await sumOf([reply, wrecked], [reply, {}], [reply, {}])).toEqual({ readings: [{ "a.py": FIXED_STATS }] });
});

test("a retry that adds what a draft has already put on disk is meant for the file as it was", async () => {
  const header = "def average(xs):\n";
  const above = (body: string) => `def largest(xs):\n    return ${body}\n\n\n${header}`;
  const draft = block("a.py", header, above("max(xs)"));
  const answer = block("a.py", `│${header}`, above("0").replace(/.*\n/g, "│$&"));
  const once = swap(STATS, header, above("max(xs)"));
  const { readings } = await sumOf(
    [`<think>\n${draft}</think>\n${answer}`, { "a.py": once }],
    [draft, { "a.py": swap(once, header, above("max(xs)")) }],
  );
  expect(readings).toEqual([{ "a.py": once }]);
});

test("a retry that matches the damaged file exactly is not stretched to fit an earlier one", async () => {
  const [top, loops, guard] = [
    "def total(xs):\n    result = 0\n",
    "    for x in xs:\n        result += x\n",
    "    if len(xs) < 0:\n        return None\n",
  ];
  const start = `${top}${loops}${guard}    return result\n`;
  const drafted = `${top}${guard}${loops}    return result\n`;
  const meant = swap(drafted, "< 0", "< 1");
  const reply = `<think>\n${block("a.py", start, drafted)}</think>\n${block("a.py", start, meant)}`;
  const first = await judgeRound(contextOf({ "a.py": start }, reply), { "a.py": drafted });
  const retry = block("a.py", top + guard, swap(top + guard, "< 0", "< 1"));
  const second = await judgeRound(contextOf({ "a.py": drafted }, retry, { earlier: [{ "a.py": start }] }), {
    "a.py": meant,
  });
  expect((await sumReplies([first, second])).readings).toEqual([{ "a.py": meant }]);
});

test("a lost block stays in the sum, where a retry changes a line between two that it changes", async () => {
  const total = STATS.slice(0, STATS.indexOf("\n\n") + 1);
  const ends = ["result = 0", "result = 0.0", "return result", "return round(result)"];
  const lost = block("a.py", swap(total, "x in", "x  in"), swap(total, "x in", "x  in", ...ends));
  expect((await sumOf([lost, {}], [loop, { "a.py": FIXED_STATS }])).readings).toEqual([
    { "a.py": swap(FIXED_STATS, ...ends) },
  ]);
});

test("an unreadable block is not replaced by a longer one that has its line in another place", async () => {
  const lost = block("a.py", `    result = start()\n${OLD_LOOP}`, `    result = start()\n    check(xs)\n${OLD_LOOP}`);
  const last = "    return total(xs) / len(xs)\n";
  const added = `${last}\n\ndef count(xs):\n    check(xs)\n    return len(xs)\n`;
  const played = await sumOf([lost, {}], [block("a.py", last, added), { "a.py": swap(STATS, last, added) }]);
  expect(played.unreadable).toBe(1);
});

test("a lost guard stays in the sum where the retry adds it to another function, and not where it only moves", async () => {
  const guard = "    if not xs:\n        return 0\n";
  const lost = block("a.py", `    result =  0\n${OLD_LOOP}`, `    result =  0\n${guard}${OLD_LOOP}`);
  const retryUnder = async (header: string) => {
    const landed = swap(STATS, header, header + guard);
    const { readings } = await sumOf([lost, {}], [block("a.py", header, header + guard), { "a.py": landed }]);
    return { landed, sum: readings[0]?.["a.py"] };
  };
  const other = await retryUnder("def average(xs):\n");
  expect(other.sum).toBe(swap(other.landed, "    result = 0\n", `    result = 0\n${guard}`));
  const same = await retryUnder("def total(xs):\n");
  expect(same.sum).toBe(same.landed);
});

test("a retry replaces a lost insertion that matched in two functions, whichever it goes to", async () => {
  const loop = "    for x in xs:\n";
  const file = `def total(xs):\n${loop}        yield x\n\n\ndef doubled(xs):\n${loop}        yield 2 * x\n`;
  const guard = "    if not xs:\n        return\n";
  const header = "def doubled(xs):\n";
  const lost = block("a.py", "    for x in  xs:\n", guard + loop);
  const landed = { "a.py": swap(file, header, header + guard) };
  const { readings } = await sumFrom(file, [lost, {}], [block("a.py", header, header + guard), landed]);
  expect(readings).toEqual([landed]);
});
