import { expect, test } from "vitest";
import { block, fenced, lines, read, STATS, swap } from "./support.js";

/** The changed files when a reply is sent again, after all that it meant has landed. */
async function readAgain(files: Record<string, string>, reply: string) {
  const { extracted } = await read(files, reply);
  expect(Object.keys(extracted ?? {})).toEqual(Object.keys(files));
  return (await read({ ...extracted }, reply, { earlier: [files] })).readings;
}

test("an insertion that dropped its anchor is not made twice", async () => {
  const reply = block("a.py", "def average(xs):\n", lines("def count(xs):", "    return len(xs)", ""));
  expect(await readAgain({ "a.py": STATS }, reply)).toEqual([{}]);
});

test("a fence for each definition does not delete the helper that it added", async () => {
  const stub = lines("export function parse(query) {", "  throw new Error(query);", "}");
  const parse = swap(stub, "throw new Error(query)", "return decode(query)");
  const helper = lines("function decode(text) {", "  return decodeURIComponent(text);", "}");
  expect(await readAgain({ "a.js": stub }, fenced("a.js", parse, "js") + fenced("a.js", helper, "js"))).toEqual([{}]);
});

test("an insertion that is sent twice, once with a misquoted line, is made once", async () => {
  const top = lines("def average(xs):", "    return total(xs) / len(xs)");
  const insert = (context: string) => block("a.py", context, `LIMIT = 10\n\n\n${context}`);
  const { extracted } = await read({ "a.py": STATS }, insert(top) + insert(swap(top, "total", "totl")));
  expect(extracted).toEqual({ "a.py": swap(STATS, top, `LIMIT = 10\n\n\n${top}`) });
});

test("lines that the file has exactly are not added again, though SEARCH also fits with a line skipped", async () => {
  const text = lines(
    "function f(xs) {",
    "  for (const x of xs) {",
    "    if (x) {",
    "      use(x);",
    "    }",
    "  }",
    "  return xs;",
    "}",
  );
  const [above, below] = [lines("      use(x);", "    }"), lines("  return xs;", "}")];
  const { readings } = await read({ "a.js": text }, block("a.js", above + below, `${above}  }\n${below}`), {
    earlier: [],
  });
  expect(readings).toEqual([{}]);
});
