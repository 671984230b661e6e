import { join } from "node:path";
import { expect, test } from "vitest";
import { type Audit, auditLogs } from "../../src/history/audit/audit.js";
import { auditText } from "../../src/history/audit/text.js";
import { findLogs } from "../../src/history/find-logs.js";
import { folderWith } from "../support/folders.js";
import { attempt, CHATS } from "./benchmark.js";
import { announced, blockText, refused, replied, said, typed, unmatched } from "./chat-text.js";

const BLOCK = { path: "a.py", search: "def one():\n    return 1\n", replace: "def one():\n    return 2\n" };
const APPLIED = replied(blockText(BLOCK)) + said("Applied edit to a.py");

function audit(history: string): Promise<Audit> {
  return auditLogs(findLogs([join(folderWith({ history }), "history")], "."));
}

/** What a Markdown formatter does: it quotes lazy lines, drops a break that ends a paragraph, and evens blank lines. */
function formatted(history: string): string {
  return history
    .replace(/^> # \d+ SEARCH[\s\S]*?white space {2}$/gm, (report) => `>\n${report.replace(/\n/g, "\n> ")}`)
    .replace(/^> >{7} REPLACE/gm, "> > > > > > > > REPLACE")
    .replace(/^(####.*?) *$/gm, "$1\n")
    .replace(/ +\n(?=\n|> *\n|$)/g, "\n")
    .replace(/\n{3,}/g, "\n\n");
}

test("a folder of benchmark results is searched, and its results name the model and the format", async () => {
  const folder = folderWith({
    ...attempt("night/a", CHATS.secondTry, [false, true]),
    ...attempt("night/deep/b", CHATS.lostEdit, [false, false]),
    "night/c/.aider.chat.history.md": "",
  });
  const found = findLogs([folder], ".");
  expect(found.passedOver).toEqual([expect.stringContaining("is empty")]);
  expect(await auditLogs(found)).toMatchObject({
    histories: 2,
    groups: [{ model: "local/scripted", format: "diff", replies: 5, blocks: 3, failedBlocks: 1 }],
    retries: { replies: 1 },
    gaps: [],
  });
});

test("a history that a Markdown formatter has touched gives the same counts, also with more appended", async () => {
  const lost = replied(blockText(BLOCK)) + unmatched([BLOCK]);
  const turns = [typed("/add a.py"), said("Added a.py to the chat"), typed("Go"), lost, APPLIED];
  const history = [announced(), ...turns, typed("Why?"), replied("Because."), typed("More"), APPLIED].join("");
  const counts = { replies: 4, blocks: 3, failedBlocks: 1, gaps: [] };
  expect(await audit(history)).toMatchObject(counts);
  expect(formatted(history)).toContain("\n> Applied edit to a.py\n\n#### Why?\n\nBecause.");
  expect(await audit(formatted(history))).toMatchObject(counts);
  expect(await audit(formatted(history) + turns.join(""))).toMatchObject({ replies: 6, failedBlocks: 2, gaps: [] });
});

test.each([
  ["a verdict with no reply", typed("Go") + said("Applied edit to a.py"), /applied an edit/],
  ["a failure with no reply", typed("Go") + unmatched([BLOCK]), /reports a failed edit/],
  ["a count with no reply", typed("Go") + said("Tokens: 2k sent, 90 received."), /counts the tokens/],
  ["two replies run together", typed("Go") + APPLIED.replace("\n\n>", "\n>") + APPLIED, /several replies/],
  ["a report that is cut off", typed("Go") + replied(blockText(BLOCK)) + unmatched([BLOCK]).slice(0, 60), /its end/],
])("it says what it cannot account for: %s", async (_, turn, reason) => {
  const result = await audit(announced() + turn);
  expect(result.gaps[0]?.reason).toMatch(reason);
  expect(auditText(result, {})).toContain("the counts may be too low");
});

test("a listing that Aider refused for its missing name has failed, and gets a remedy", async () => {
  const nameless = replied("Here it is:\n\n```python\nprint(1)\n```");
  const turn = typed("Go") + nameless + refused("No filename provided before ``` in file listing");
  const result = await audit(announced("whole") + turn + turn);
  expect(result).toMatchObject({ blocks: 2, failedBlocks: 2, causes: { filename: { blocks: 2 } } });
  expect(result.remedies).toMatchObject([
    { cause: "filename", command: expect.stringContaining("aider:whole+repair") },
  ]);
  expect(auditText(result, {})).toMatch(/2 failed \(100.0%\)[\s\S]*filename: .*\n +To test it: patchbench run/);
});

test("blocks that were dropped with their reply are never called 0 failed", async () => {
  const dropped = replied(blockText(BLOCK)) + said("b.py", "Add file to the chat? (Y)es/(N)o [Yes]: y");
  const text = auditText(await audit(announced() + typed("Go") + dropped), {});
  expect(text).toMatch(/^1 reply, 1 block, 1 lost with their reply/);
});

test("an edit that the user declined is not lost", async () => {
  const declined = said("a.py", "Allow edits to file that has not been added to the chat? n", "Skipping edits to a.py");
  expect((await audit(announced() + typed("Go") + replied(blockText(BLOCK)) + declined)).latest).toEqual([]);
});

test("files that Aider made from a command or a heading are flagged, and others are not", async () => {
  const junk = [
    "npm run dev",
    "pip install -r requirements.txt",
    "python src/app.py",
    "└── README.md",
    "Folder Layout",
  ];
  const fine = ["src/app.py", "Makefile", "Release Notes.md", "My Site/index.html"];
  const made = [...junk, ...fine].map((path) => said(path, "Create new file? (Y)es/(N)o [Yes]: y"));
  const declined = said("make all", "Create new file? (Y)es/(N)o [Yes]: n", "Skipping edits to make all");
  const turn = [
    typed("Add Release Notes.md, and start it with python src/app.py"),
    replied("Done."),
    ...made,
    declined,
  ];
  const result = await audit(announced("whole") + turn.join(""));
  expect(result.junkFiles.map(({ path }) => path)).toEqual(junk);
  expect(auditText(result, {}).split("\n")[0]).toContain("Aider made 5 junk files.");
});
