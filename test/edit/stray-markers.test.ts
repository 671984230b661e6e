import { expect, test } from "vitest";
import { fenced, lines, read, STATS, swap } from "./support.js";

// Code that holds fences and underlines of its own, in replies whose markers are damaged too.
const DOCUMENTED = lines("/*", "```js", "listen(80);", "```", "*/", "const port = 80;");
const GUIDE = lines("Moves", "=======", "", "List the old addresses.");

test("a fence that SEARCH quotes does not end a block whose closing marker is missing", async () => {
  const search = DOCUMENTED.slice(DOCUMENTED.indexOf("listen"));
  const reply = fenced("a.js", `<<<<<<< SEARCH\n${search}=======\n${swap(search, "= 80", "= 81")}`);
  expect((await read({ "a.js": DOCUMENTED }, reply)).extracted).toEqual({ "a.js": swap(DOCUMENTED, "= 80", "= 81") });
});

test("a divider in place of the closing marker is no underline, though the block has one", async () => {
  const reply = fenced("a.md", `<<<<<<< SEARCH\n${GUIDE}=======\n${swap(GUIDE, "old", "former")}=======\n`);
  expect((await read({ "a.md": GUIDE }, reply)).extracted).toEqual({ "a.md": swap(GUIDE, "old", "former") });
});

test("fences in the context of a draft and of the answer do not hide the end of the reasoning", async () => {
  const patch = (port: number) =>
    lines(
      "*** Begin Patch",
      "*** Update File: a.js",
      "@@",
      " ```",
      " */",
      "-const port = 80;",
      `+const port = ${port};`,
      "*** End Patch",
    );
  const { readings } = await read({ "a.js": DOCUMENTED }, `${patch(8)}</think>\n${patch(81)}`, { format: "patch" });
  expect(readings).toEqual([{ "a.js": swap(DOCUMENTED, "= 80", "= 81") }]);
});

test("added lines that an unmarked fence cuts off from their diff are unread, and no prose", async () => {
  const hunk = lines("--- a.js", "+++ a.js", "@@ ... @@", "```", "*/", "+const host = null;", "+const path = null;");
  const { blocks, readings } = await read({ "a.js": DOCUMENTED }, fenced("", hunk, "diff"), { format: "udiff" });
  expect([blocks.map(({ kind }) => kind), readings]).toEqual([["unread"], []]);
});

test("a fence that is left open goes on where its line numbers grow wider", async () => {
  const longer = `${STATS}\n\ndef count(xs):\n    return len(xs)\n`;
  const numbered = longer
    .trimEnd()
    .split("\n")
    .map((line, at) => `${String(at + 1).padStart(6)}\t${line}\n`);
  const { extracted } = await read({ "a.py": STATS }, `a.py\n\`\`\`python\n${numbered.join("")}`, { format: "whole" });
  expect(extracted).toEqual({ "a.py": longer });
});

test("a longer fence ends a block whose closing marker is missing, whatever fences the block holds", async () => {
  const search = lines("List the old addresses.", "~~~md");
  const replace = lines("List the old addresses.", "```", "old.html", "```", "~~~md");
  const reply = `a.md\n\`\`\`\`markdown\n<<<<<<< SEARCH\n${search}=======\n${replace}\`\`\`\`\n`;
  const file = `${GUIDE}~~~md\n~~~\n`;
  expect((await read({ "a.md": file }, reply)).extracted).toEqual({ "a.md": swap(file, search, replace) });
});

test("a diff between markers with no divider is a diff", async () => {
  const hunk = lines("     result = 0", "-    for x in xs[1:]:", "+    for x in xs:");
  const { extracted } = await read({ "a.py": STATS }, fenced("a.py", `<<<<<<< SEARCH\n${hunk}>>>>>>> REPLACE\n`));
  expect(extracted).toEqual({ "a.py": swap(STATS, "xs[1:]", "xs") });
});

test("a fence that is a tag may have the file's name after a colon", async () => {
  const fixed = swap(DOCUMENTED, "= 80", "= 81");
  const { extracted } = await read({ "a.js": DOCUMENTED }, `<source>:a.js\n${fixed}</source>\n`, { format: "whole" });
  expect(extracted).toEqual({ "a.js": fixed });
});
