import { join } from "node:path";
import { expect, test } from "vitest";
import { openLog } from "../../../../src/tools/aider/logs/open.js";
import { readUsage } from "../../../../src/tools/aider/logs/usage.js";
import { said, typed } from "../../../history/chat-text.js";
import { folderWith } from "../../../support/folders.js";

// The installed Aider's layout is tested on its own output, with the command. These are layouts that it no longer
// writes, or that need a terminal or Windows.
const replied = (text: string) => `\n${text}\n\n`;
const START = `\n# aider chat started at 2024-05-21 16:48:42\n\n${said("Aider v0.35.0", "Models: m with diff edit format, weak model w")}`;
const BLOCK = ["<<<<<<< SEARCH", "old", "=======", "new", ">>>>>>> REPLACE"];
const REPLY = ["src\\a.py", ...BLOCK].join("\n");

function read(text: string) {
  const both = [text, text.replace(/ +$/gm, "")].map((log) => [...openLog(join(folderWith({ log }), "log")).replies()]);
  const [whole = [], stripped = []] = both;
  const essence = ({ line, outcome, usage, failure }: (typeof whole)[number]) => ({ line, outcome, usage, failure });
  expect(stripped.map(essence)).toEqual(whole.map(essence));
  return whole;
}

test.each(["The LLM did not conform to the edit format.", "Malformed response #1, retrying..."])(
  "an old history has its tokens first and every line of the echo quoted: %s",
  (heading) => {
    const report = said(
      ...[heading, "https://example.invalid/faq", "# 1 SEARCH/REPLACE block failed to match!", ""],
      ...["## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in src\\a.py", ...BLOCK, ""],
      ...[
        "Did you mean to match some of these actual lines from src\\a.py?",
        "",
        "<source>",
        "  older",
        "</source>",
        "",
      ],
      "The SEARCH section must exactly match an existing block of lines including all white space",
    );
    const tokens = (count: number) => said(`${count} prompt tokens, 5 completion tokens, $0.250000 cost`);
    const turn = [tokens(10), replied(REPLY), report, tokens(20), replied(REPLY), said("Applied edit to src\\a.py")];
    expect(read(START + typed("Go") + turn.join(""))).toMatchObject([
      {
        model: "m",
        usage: { sent: 10, cost: 0.25 },
        failure: { count: 1, blocks: [{ path: "src/a.py", search: "old\n", excerpt: "  older\n" }] },
      },
      { usage: { sent: 20 }, outcome: "applied", isReflection: true },
    ]);
  },
);

test("a count of tokens may take two lines", () => {
  const usage =
    "> Tokens: 12k sent, 1.5k cache write, 9.0k cache hit, 1.2k received.\nCost: $0.02 message, $0.09 session.  \n";
  expect(read(START + typed("Go") + replied(REPLY) + usage + said("Applied edit to a.py"))).toMatchObject([
    { usage: { sent: 12_000, received: 1200, cost: 0.02 }, outcome: "applied" },
  ]);
  expect(readUsage("Tokens: 1,234 sent, 56 received. Cost: $0.01 request, $0.02 session.")?.usage).toEqual({
    sent: 1234,
    received: 56,
    cost: 0.01,
  });
});

test("the bare lines of a long message of Aider's are no reply", () => {
  const lint = "> ## Running: flake8\n\na.py:1: F821\n\n## See relevant line below  \n";
  const turn = [
    replied(REPLY),
    said("Applied edit to a.py"),
    lint,
    said("Attempt to fix lint errors? y"),
    replied("Done."),
  ];
  expect(read(START + typed("Go") + turn.join("")).map(({ text }) => text)).toEqual([`${REPLY}\n`, "Done.\n"]);
});

test("a block that edits a history does not end the reply", () => {
  const reply = `log.md\n<<<<<<< SEARCH\n\n${said("Applied edit to b.py")}\n${typed("Hello")}=======\n>>>>>>> REPLACE`;
  expect(read(START + typed("Go") + replied(reply) + typed("Next") + replied("Fine."))).toMatchObject([
    { outcome: "none" },
    { text: "Fine.\n", isReflection: false },
  ]);
});

test("a reply is placed after the commit of the user's own changes, and after an undo", () => {
  const dirty = said(
    "Committing a.py before applying edits.",
    "Commit aaaaaaa Mine",
    "Applied edit to a.py",
    "Commit bbbbbbb Its",
  );
  const undo = typed("/undo") + said("Removed: bbbbbbb Its", "Now at:  aaaaaaa Mine");
  const [first, second] = read(START + typed("Go") + replied(REPLY) + dirty + undo + typed("Again") + replied(REPLY));
  expect(first?.inChat?.commits).toMatchObject({
    before: { id: "aaaaaaa", isSameTurn: true },
    after: { id: "bbbbbbb" },
  });
  expect(second?.inChat?.commits).toMatchObject({ before: { id: "aaaaaaa", isSameTurn: false } });
});

test("a commit says nothing of the files once edits have been written and not committed", () => {
  const applied = replied(REPLY) + said("Applied edit to a.py");
  const [, , third] = read(START + typed("Go") + applied + said("Commit aaaaaaa Its") + applied + replied(REPLY));
  expect(third?.inChat?.commits?.before).toBeUndefined();
});
