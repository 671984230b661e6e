import { createTwoFilesPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isSafePath } from "../../src/base/paths.js";
import { judgeDelivery } from "../../src/edit/delivery.js";
import { LIMITS, TooLargeError } from "../../src/edit/limits.js";
import { analyzeReply } from "../../src/edit/read.js";
import { EDIT_FORMATS, type EditFormat } from "../../src/schema/vocabulary.js";
import { loadSyntax } from "../../src/syntax/parser.js";
import {
  ACCOUNT,
  block,
  CART,
  contextOf,
  FIXED_STATS,
  FIXED_TOTAL,
  fenced,
  lines,
  markers,
  NEW_LOOP,
  OLD_LOOP,
  STATS,
  swap,
} from "./support.js";

const syntax = await loadSyntax(["a.js", "a.py"]);
const analyze = (...context: Parameters<typeof contextOf>) => analyzeReply(contextOf(...context), syntax);
const runs = (numRuns: number) => ({ seed: 20_260_101, numRuns });

const FILES = {
  "src/cart.js": CART,
  "a.py": ACCOUNT,
  "a.md": "Title\n=======\n",
  "SPEC.md": "spec\n",
  "empty.json": "",
};
const NAMES = [
  ...Object.keys(FILES),
  "./SPEC.md",
  "spec.md",
  "path/to/SPEC.md",
  "../a.js",
  "/a.js",
  ".git/a.js",
  "x/.GIT/a.js",
  "__proto__",
  "x//a.js",
  "new.js",
];
const STRUCTURE = [
  "<<<<<<< SEARCH",
  "=======",
  ">>>>>>> REPLACE",
  "```",
  "```js",
  "```diff",
  "````",
  "<source>",
  "</source>",
  "<think>",
  "</think>",
  "--- a.py",
  "+++ a.py",
  "@@ -1,0 +1 @@",
  "+x",
  "-x",
  "...",
  "// ... rest unchanged",
  "",
  "\r",
  "1: x",
];
const anyLine = fc.oneof(
  fc.constantFrom(...STRUCTURE),
  fc.constantFrom(...NAMES),
  fc.constantFrom(...`${CART}${ACCOUNT}`.split("\n")),
  fc.string({ unit: "binary", maxLength: 8 }),
);
const excerpt = fc
  .tuple(fc.constantFrom(CART, ACCOUNT), fc.nat(30), fc.nat(12))
  .map(([text, start, length]) => lines(...text.split("\n").slice(start, start + length)));
const anyText = fc
  .array(
    fc.oneof(
      anyLine.map((line) => `${line}\n`),
      excerpt,
    ),
    { maxLength: 4 },
  )
  .map((parts) => parts.join(""));
const name = fc.constantFrom(...NAMES, "");
const anyReply = fc
  .array(
    fc.oneof(
      anyText,
      fc.tuple(name, anyText, anyText).map((parts) => block(...parts)),
      fc.tuple(name, anyText).map((parts) => fenced(...parts)),
    ),
    { maxLength: 5 },
  )
  .map((parts) => parts.join(""));

test("no reply throws, and no extracted path is protected or leaves the repository", () => {
  fc.assert(
    fc.property(anyReply, fc.constantFrom(...EDIT_FORMATS), (reply, format) => {
      const context = contextOf(FILES, reply, {
        format,
        editable: ["src/cart.js", "a.py", "a.md", "empty.json"],
        readOnly: ["SPEC.md"],
      });
      const analysis = analyzeReply(context, syntax);
      const all = [
        analysis.extracted ?? {},
        ...analysis.alternatives,
        analysis.extractOnly(analysis.blocks.map((_, at) => at)),
      ];
      expect(all.flatMap(Object.keys).filter((path) => !isSafePath(path) || path === "SPEC.md")).toEqual([]);
      expect(judgeDelivery(context, analysis, { ...FILES, ...analysis.extracted }).damage).toEqual([]);
    }),
    runs(400),
  );
});

const word = fc.constantFrom(
  "a",
  "$&",
  "(",
  ")",
  "&lt;",
  "\\n",
  '"',
  "é",
  "\u00a0",
  "\u2028",
  "\f",
  " ",
  "=",
  "+",
  "-",
  "12",
  "//",
  "`",
);
const text = fc.array(word, { maxLength: 5 }).map((words) => words.join(""));
const indent = fc.constantFrom("", "  ", "    ", "\t");

/** A file of distinct lines, in stretches that each have one edit and some context. */
const edited = fc
  .record({
    stretches: fc.array(
      fc.record({
        old: fc.array(fc.tuple(indent, text), { minLength: 3, maxLength: 6 }),
        cut: fc.nat(3),
        fresh: fc.array(fc.tuple(indent, text), { maxLength: 3 }),
      }),
      { minLength: 1, maxLength: 4 },
    ),
    end: fc.constantFrom("\n", "\r\n"),
    bom: fc.constantFrom("", "\ufeff"),
    finalNewline: fc.boolean(),
  })
  .map(({ stretches, end, bom, finalNewline }) => {
    const parts = stretches.map(({ old, cut, fresh }, index) => {
      const search = old.map(([margin, rest], at) => `${margin}line${index}x${at} ${rest};`);
      const added = fresh.map(([margin, rest], at) => `${margin}new${index}x${at} ${rest};`);
      return { search, replace: search.toSpliced(1, Math.min(cut, search.length - 2), ...added) };
    });
    const save = (all: string[]) => bom + all.join(end) + (finalNewline ? end : "");
    const before = parts.flatMap(({ search }) => search);
    const after = parts.flatMap(({ replace }) => replace);
    return { parts, before, after, file: save(before), meant: save(after) };
  });

test("a random edit comes back byte for byte, as blocks, as a diff and as a whole file", () => {
  fc.assert(
    fc.property(edited, ({ parts, before, after, file, meant }) => {
      fc.pre(file !== meant);
      const replies = {
        diff: parts
          .toReversed()
          .map(({ search, replace }) => block("a.txt", lines(...search), lines(...replace)))
          .join(""),
        udiff: fenced(
          "",
          createTwoFilesPatch("a.txt", "a.txt", lines(...before), lines(...after)).replace(/^[^-]*/, ""),
          "diff",
        ),
        whole: fenced("a.txt", lines(...after)),
      };
      for (const format of ["diff", "udiff", "whole"] as const) {
        expect(analyze({ "a.txt": file }, replies[format], { format }).extracted).toEqual({ "a.txt": meant });
      }
    }),
    runs(300),
  );
});

const FAULTS: ((line: string) => string)[] = [
  (line) => `  ${line}`,
  (line) => line.replaceAll("\t", "    "),
  (line) => `${line} `,
  (line) => `${line}\n`,
  (line) => line.replaceAll("\u00a0", " ").replaceAll('"', "”").normalize("NFD"),
];

test("bytes outside the edited lines never change, however SEARCH is damaged", () => {
  fc.assert(
    fc.property(edited, fc.subarray(FAULTS), ({ parts, file, meant }, faults) => {
      const damage = (all: string[]) =>
        lines(...all.map((line) => faults.reduce((result, fault) => fault(result), line)));
      const reply = parts.map(({ search, replace }) => block("a.txt", damage(search), damage(replace))).join("");
      const { extracted } = analyze({ "a.txt": file }, reply);
      const kept = (all: string) => all.split(/(?<=\n)/).filter((line) => line.includes("line"));
      expect(extracted).not.toBeNull();
      expect(kept(extracted?.["a.txt"] ?? file)).toEqual(kept(meant));
    }),
    runs(300),
  );
});

const sentence = fc
  .array(
    fc.constantFrom(
      ..."replaced removed deleted renamed average total result output example usage original before the complete file sum(), now 其余".split(
        " ",
      ),
    ),
    { minLength: 1, maxLength: 9 },
  )
  .chain((words) => fc.constantFrom(".", ":", "!").map((end) => `I ${words.join(" ")}${end}`));
const prose = fc.array(sentence, { maxLength: 3 }).map((all) => all.join("\n"));

/** One change to stats.py, in each syntax. `comment` goes above its new line. */
const WRITERS: ((comment: string) => string)[] = [
  (comment) => block("stats.py", OLD_LOOP, comment + NEW_LOOP),
  (comment) => markers(OLD_LOOP, comment + NEW_LOOP),
  (comment) =>
    fenced(
      "",
      `--- stats.py\n+++ stats.py\n@@ ... @@\n-${OLD_LOOP}${(comment + NEW_LOOP).replace(/^(?=.)/gm, "+")}`,
      "diff",
    ),
  (comment) => fenced("stats.py", swap(FIXED_STATS, NEW_LOOP, comment + NEW_LOOP), "python"),
  (comment) => fenced("", swap(FIXED_TOTAL, NEW_LOOP, comment + NEW_LOOP), "python"),
  (comment) => swap(FIXED_TOTAL, NEW_LOOP, comment + NEW_LOOP),
  (comment) => `${JSON.stringify({ path: "stats.py", old: OLD_LOOP, new: comment + NEW_LOOP })}\n`,
];
const writer = fc.constantFrom(...WRITERS);
const format = fc.constantFrom(...EDIT_FORMATS);
const readingsOf = (reply: string, asked: EditFormat) =>
  analyze({ "stats.py": STATS }, reply, { format: asked }).readings;

test("rewording the prose never changes the extracted code", () => {
  fc.assert(
    fc.property(writer, prose, prose, format, (write, before, after, asked) => {
      expect(readingsOf(`${before}\n\n${write("")}\n${after}`, asked)).toEqual([{ "stats.py": FIXED_STATS }]);
    }),
    runs(200),
  );
});

test("adding a comment changes nothing but that comment", () => {
  const words = fc.constantFrom(
    ..."... keep the existing rest of code entries unchanged same as before example output remove </think>".split(" "),
  );
  const comment = fc.array(words, { minLength: 1, maxLength: 5 }).map((all) => `    # ${all.join(" ")}\n`);
  fc.assert(
    fc.property(writer, comment, format, (write, line, asked) => {
      expect(readingsOf(write(line), asked)).toEqual([{ "stats.py": swap(FIXED_STATS, NEW_LOOP, line + NEW_LOOP) }]);
    }),
    runs(200),
  );
});

const wrapper = fc.constantFrom(
  ["<answer>", "</answer>"],
  ["<solution>", "</solution>"],
  ["<|begin_of_box|>", "<|end_of_box|>"],
  ["<think>Let me see.</think>", "<|im_end|>"],
  ["<|channel|>final<|message|>", "<|return|>"],
  ["[/INST]", "</s>"],
);

test("wrapping a reply in tags or template tokens never changes the extracted code", () => {
  fc.assert(
    fc.property(writer, wrapper, fc.constantFrom("", "\n"), format, (write, [open, close], gap, asked) => {
      expect(readingsOf(open + gap + write("").trim() + gap + close, asked)).toEqual([{ "stats.py": FIXED_STATS }]);
    }),
    runs(200),
  );
});

test("an extraction never holds a marker, a fence or a wrapper, however the reply is damaged", () => {
  const stray = fc.constantFrom(
    "<<<<<<< SEARCH",
    "=======",
    ">>>>>>> REPLACE",
    "```",
    "```python",
    "</answer>",
    "<|im_end|>",
    "*** End Patch",
  );
  fc.assert(
    fc.property(writer, stray, fc.nat(14), fc.nat(1), format, (write, line, at, dropped, asked) => {
      const reply = write("").split("\n").toSpliced(at, dropped, line).join("\n");
      const texts = readingsOf(reply, asked).flatMap((files) => Object.values(files));
      expect(texts.filter((text) => /<{5}|={5}|>{5}|```|<\/|<\||\*{3}/.test(text))).toEqual([]);
    }),
    runs(600),
  );
});

test.each([
  ["opening markers", "<<<<<<< SEARCH\n"],
  ["dividers", "=======\n"],
  ["closing markers", ">>>>>>> REPLACE\n"],
  ["bare markers", "<<<<<<<\n"],
  ["fences", "```\n"],
  ["fences with a language", "```js\nx\n"],
  ["tags", "<think></think>"],
  ["hunk headers", "@@ ... @@\n"],
  ["spaces", " "],
  ["placeholders", "// ...\n"],
  ["brackets", "("],
])("a reply that loops on %s is read or refused", (_, unit) => {
  const loop = unit.repeat(20_000 / unit.length);
  for (const reply of [loop, block("src/cart.js", `${loop}\n`, `${loop}x\n`), fenced("src/cart.js", `${loop}\n`)]) {
    try {
      expect(Object.keys(analyze(FILES, reply).extracted ?? {})).not.toContain("SPEC.md");
    } catch (error) {
      expect(error).toBeInstanceOf(TooLargeError);
    }
  }
});

test.each([
  ["a reply", {}, "x".repeat(LIMITS.replyCharacters + 1), "2,000,001 characters, and the limit is 2,000,000"],
  ["a file", { "a.txt": "\n".repeat(LIMITS.fileLines + 1) }, block("a.txt", "x\n", "y\n"), "a.txt is too large"],
  [
    "a number of blocks",
    {},
    Array.from({ length: 501 }, (_, at) => block(`${at}.txt`, "", "x\n")).join(""),
    "the limit is 500",
  ],
])("%s past the limit is refused by name", (_, files, reply, message) => {
  expect(() => analyze(files, reply)).toThrow(message);
});
