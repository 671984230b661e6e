import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { findAider } from "../../src/tools/aider/install.js";
import { AIDER_ENV } from "../../src/tools/aider/process/surroundings.js";
import { folderWith } from "../support/folders.js";
import { type Answer, startModelServer } from "../support/model-server.js";
import { block, repositoryWith } from "./repository.js";

export const MONEY = [
  "def label(amount):",
  '    prefix = "R$\u00a0"',
  "    return prefix + str(amount)",
  "",
  "",
  "def total(prices):",
  "    result = 0",
  "    for price in prices:",
  "        result -= price",
  "    return result",
  "",
  "",
  "def tax(amount):",
  "    return amount * 0.1",
  "",
].join("\n");

const FILES = {
  "money.py": MONEY,
  "notes.txt": "first\nsecond\n",
  "other.txt": "unrelated\n",
  "check.py": "from money import total\n\nassert total([1, 2]) == 3\n",
  ".gitignore": ".aider*\n",
};

const QUOTING = `Aider prints this on a failure:

> The LLM did not conform to the edit format.
> # 3 SEARCH/REPLACE blocks failed to match!

#### A heading

\`\`\`

> Tokens: 9k sent, 9 received.
\`\`\`

That is all.`;

const LOST = block(
  "money.py",
  "    for price in prices:  \n        result -= price\n    return result\n",
  "    for price in prices:\n        result += price\n    return result\n",
);
const UNSEEN = block("notes.txt", "a line that was never in this file\n", "something else\n");
const hunk = (old: string) => `@@ ... @@\n-${old}\n+changed\n`;

/** What the user types, with the scripted model's replies. */
export type Turn = [string, ...Answer[]];

const TURNS: Turn[] = [
  [
    "Partial",
    block("money.py", '    prefix = "R$ "\n', '    prefix = "$"\n') + block("notes.txt", "first\n", "1st\n"),
    block("money.py", '    prefix = "R$\u00a0"\n', '    prefix = "$"\n'),
  ],
  ["Quoting", QUOTING],
  [
    "Malformed",
    "notes.txt\n```\n<<<<<<< SEARCH\nsecond\n>>>>>>> REPLACE\n```",
    block("notes.txt", "second\n", "2nd\n"),
  ],
  ["Mention", `As in other.txt:\n\n${block("notes.txt", "2nd\n", "two\n")}`, block("notes.txt", "2nd\n", "two\n")],
  ["/ask Why?", `You could write:\n\n${block("notes.txt", "two\n", "2\n")}`],
  ["Cut", { text: "notes.txt\n```\n<<<<<<< SEARCH\ntwo\n=======\n", finish: "length" }],
  ["/chat-mode udiff"],
  [
    "Hunks",
    `\`\`\`diff\n--- notes.txt\n+++ notes.txt\n${hunk("absent altogether")}${hunk("missing too")}\`\`\``,
    "Sorry.",
  ],
  ["/chat-mode whole"],
  ["Whole", "notes.txt\n```\n1st\n2nd\n```"],
  ["/chat-mode architect"],
  ["Plan", "Change the first line.", UNSEEN, block("notes.txt", "1st\n", "one\n")],
  ["/chat-mode diff"],
  ["Stubborn", UNSEEN, UNSEEN, UNSEEN, UNSEEN],
  ["Lost", LOST, "I give up."],
];

const SWITCHES = [
  "--no-check-update --no-show-release-notes --no-analytics --no-show-model-warnings --no-detect-urls",
  "--disable-playwright --yes-always --no-pretty --no-fancy-input --no-gitignore --no-stream --no-auto-lint",
  "--max-chat-history-tokens 1000000 --map-tokens 0 --edit-format diff --editor-edit-format editor-diff",
  "--model openai/scripted --weak-model openai/scripted --editor-model openai/scripted-editor",
].flatMap((line) => line.split(" "));

/** One real Aider, with commits on, taken through every way of losing an edit. Each reply costs $0.03. */
export async function recordSession() {
  const repo = repositoryWith(FILES);
  const llmLog = join(folderWith(), "llm.log");
  await talkToAider(repo, TURNS, ["--llm-history-file", llmLog, "money.py", "notes.txt"]);
  const history = join(repo, ".aider.chat.history.md");
  const text = readFileSync(history, "utf8");
  /** The history as it stood before the user typed this. */
  const historyBefore = (message: string): string =>
    join(folderWith({ "history.md": text.slice(0, text.indexOf(`\n#### ${message}`)) }), "history.md");
  return { repo, history, text, llmLog, historyBefore };
}

/** Types each turn's message into one real Aider, whose model is scripted. Returns what Aider printed. */
export async function talkToAider(repo: string, turns: Turn[], args: string[]): Promise<string> {
  const model = { mode: "chat", input_cost_per_token: 1e-5, output_cost_per_token: 1e-4, max_input_tokens: 100_000 };
  const home = folderWith({
    "models.json": JSON.stringify({ "openai/scripted": model, "openai/scripted-editor": model }),
  });
  const answers = turns.flatMap(([, ...replies]) => replies);
  const server = await startModelServer(({ messages }) => {
    if (/commit messages/.test(messages[0]?.content.slice(0, 200) ?? "")) return "Edit a file";
    if (/summarize this partial conversation/.test(messages[0]?.content ?? "")) return "A summary.";
    const answer = answers.shift() ?? "The script has run out.";
    return { ...(typeof answer === "string" ? { text: answer } : answer), tokens: { input: 2000, output: 100 } };
  });
  try {
    const metadata = ["--model-metadata-file", join(home, "models.json")];
    const { stdout } = await execa((await findAider()).python, ["-m", "aider", ...SWITCHES, ...metadata, ...args], {
      cwd: repo,
      extendEnv: false,
      env: { ...AIDER_ENV, ...server.env, HOME: home, PATH: process.env.PATH },
      input: turns.map(([message]) => `${message}\n`).join(""),
    });
    return stdout;
  } finally {
    await server.close();
  }
}
