import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { auditLogs } from "../../src/history/audit/audit.js";
import { openLog } from "../../src/tools/aider/logs/open.js";
import { MONEY, recordSession } from "../history/aider-session.js";
import { commitAll, fingerprint, git } from "../history/repository.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

let session: Awaited<ReturnType<typeof recordSession>>;
beforeAll(async () => {
  session = await recordSession();
});

const COUNTS = { replies: 21, blocks: 19, failedBlocks: 9 };
const CERTAIN = {
  "not-in-file": { blocks: 7, tentative: 0 },
  "trailing-space": { blocks: 1, tentative: 0 },
  unicode: { blocks: 1, tentative: 0 },
};

const saved = (content: string | Uint8Array) => join(folderWith({ log: content }), "log");
const audit = (paths: string[], root?: string) =>
  auditLogs({ logs: paths.map((path) => openLog(path)), rootOf: () => root });

function copyOfRepo(): string {
  const copy = folderWith();
  cpSync(session.repo, copy, { recursive: true });
  return copy;
}

describe("audit, on what real Aider wrote", () => {
  test("counts by model and format, with the retries and what they cost", async () => {
    const before = fingerprint(session.repo);
    const result = await patchbenchJson(["audit"], { cwd: session.repo });
    expect(result).toMatchObject({
      ...COUNTS,
      lostReplies: { unmatched: 8, malformed: 1, "file-mention": 1, "cut-off": 1, "no-verdict": 0 },
      retries: { replies: 9, sent: 18_000, received: 900, cost: 0.27 },
    });
    const rows = result.groups.map((one) =>
      [one.model, one.format, one.replies, one.blocks, one.failedBlocks].join(" "),
    );
    expect(rows.sort()).toEqual([
      "openai/scripted architect 1 0 0",
      "openai/scripted ask 1 1 0",
      "openai/scripted diff 14 13 6",
      "openai/scripted udiff 2 2 2",
      "openai/scripted whole 1 1 0",
      "openai/scripted-editor editor-diff 2 2 1",
    ]);
    expect(fingerprint(session.repo)).toBe(before);
  });

  test("prints the figures, and claims nothing about logic", async () => {
    const { stdout, exitCode } = await patchbench(["audit", session.history]);
    expect(exitCode).toBe(0);
    expect(stdout).toContain("21 replies, 19 blocks, 9 failed (47.4%), 3 more lost with their reply");
    expect(stdout).toContain("No tests were run");
  });

  test("with the history alone, a cause is tentative or unknown", async () => {
    const { causes, unknownCauses } = await audit([session.history]);
    expect(causes).toEqual({ "trailing-space": { blocks: 1, tentative: 1 } });
    expect(unknownCauses).toBe(8);
  });

  test("a commit of the same turn makes a cause certain, and an older one leaves it tentative", async () => {
    const { causes, unknownCauses } = await audit([session.history], session.repo);
    expect(causes).toMatchObject({ unicode: CERTAIN.unicode, "trailing-space": { blocks: 1, tentative: 1 } });
    expect(unknownCauses).toBe(0);
  });

  test("an LLM log gives the same counts, though it lacks one report, and every cause for certain", async () => {
    const result = await audit([session.llmLog]);
    expect(result).toMatchObject({ ...COUNTS, inferredBlocks: 1 });
    expect(result.causes).toEqual(CERTAIN);
  });

  test("a reply that is in both logs counts once", async () => {
    const result = await audit([session.history, session.llmLog]);
    expect(result).toMatchObject({ ...COUNTS, inferredBlocks: 0, retries: { cost: 0.27 } });
    expect(result.causes).toEqual(CERTAIN);
  });

  const FORMS: Record<string, (text: string) => string | Uint8Array> = {
    CRLF: (text) => text.replaceAll("\n", "\r\n"),
    "a BOM": (text) => `\ufeff${text.trimStart()}`,
    "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "stripped trailing spaces": (text) => text.replace(/ +$/gm, ""),
    "invalid UTF-8": (text) => Buffer.from(text, "latin1"),
    "no header": (text) => text.replace(/^# aider chat.*$/m, ""),
  };
  test.each(Object.entries(FORMS))("reads both logs with %s", async (_, change) => {
    expect(await audit([saved(change(session.text))])).toMatchObject({
      ...COUNTS,
      retries: { replies: 9, cost: 0.27 },
    });
    expect(await audit([saved(change(readFileSync(session.llmLog, "utf8")))])).toMatchObject(COUNTS);
  });

  test("a history cut off after any line never counts more than a longer one", async () => {
    const file = saved("");
    let last = { replies: 0, blocks: 0, failedBlocks: 0 };
    for (let end = session.text.indexOf("Aider v"); end > 0; end = session.text.indexOf("\n", end + 1)) {
      writeFileSync(file, session.text.slice(0, end + 1));
      const result = await audit([file]);
      for (const key of ["replies", "blocks", "failedBlocks"] as const) {
        expect(result[key], `${key} at ${end}`).toBeGreaterThanOrEqual(last[key]);
      }
      last = result;
    }
    expect(last).toMatchObject(COUNTS);
  });

  test("a history larger than the heap is streamed", async () => {
    const padded = session.text.replace("That is all.", `${"That is all. ".repeat(80)}\n`.repeat(1000));
    const env = { NODE_OPTIONS: "--max-old-space-size=48" };
    expect(await patchbenchJson(["audit", saved(padded.repeat(80))], { env })).toMatchObject({ failedBlocks: 9 * 80 });
  });

  test.each([
    ["# Notes\n\n> A quotation\n\n#### A heading\n", /is not an Aider history/],
    [Buffer.from([0, 159, 146, 150]), /is not an Aider history/],
    ["", /is empty/],
  ])("refuses a file that is no history", async (content, message) => {
    expect(await patchbench(["audit", saved(content)])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

describe("explain --last, on the same history", () => {
  const FIXED = MONEY.replace("R$\u00a0", "$").replace("-=", "+=");

  test("uses the commit that the history names, and finds that the lost code was right", async () => {
    const repo = copyOfRepo();
    const commit = git(repo, ["rev-parse", "HEAD"]);
    writeFileSync(join(repo, "money.py"), "rewritten = True\n");
    commitAll(repo);
    expect(
      await patchbenchJson(["explain", "--last", "--test", "python3 check.py", "--sandbox", "off"], { cwd: repo }),
    ).toMatchObject({
      files: { from: "commit", commit },
      blocks: [{ path: "money.py", match: "none", causes: ["trailing-space"] }],
      extracted: { "money.py": FIXED },
      test: { outcome: "fixes", passes: true, passesWithout: false },
    });
  });

  test("its patch applies to the files as they are now", async () => {
    const repo = copyOfRepo();
    const money = join(repo, "money.py");
    const edit = (text: string) => text.replace("    result = 0", "    result = 0.0");
    writeFileSync(money, edit(readFileSync(money, "utf8")));
    const { stdout } = await patchbench(["explain", "--last", "--format", "patch"], { cwd: repo });
    git(repo, ["apply"], stdout);
    expect(readFileSync(money, "utf8")).toBe(edit(FIXED));
    const again = await patchbench(["explain", "--last", "--format", "patch"], { cwd: repo });
    expect(again).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringContaining("have the change already"),
    });
  });

  test("reads a partly applied reply against the files before it, and tells of the retry", async () => {
    const args = ["explain", "--last", "--history", session.historyBefore("Quoting"), "--repo", session.repo];
    expect(await patchbenchJson(args)).toMatchObject({
      reply: { loss: "unmatched", retried: true },
      files: { from: "commit", tentative: false },
      blocks: [{ causes: ["unicode"] }, { match: "exact" }],
    });
  });

  test("finds a reply that Aider dropped without a word", async () => {
    const args = ["explain", "--last", "--history", session.historyBefore("/ask"), "--repo", session.repo];
    expect(await patchbenchJson(args)).toMatchObject({
      reply: { loss: "file-mention" },
      extracted: { "notes.txt": "1st\ntwo\n" },
    });
  });

  test("prefers the LLM log, and gives a CRLF file its line ends back", async () => {
    const crlf = (text: string) => text.replaceAll("\n", "\r\n");
    const repo = folderWith({
      ".aider.chat.history.md": session.text,
      ".aider.llm.history": readFileSync(session.llmLog),
      "money.py": "changed = True\r\n",
    });
    expect(await patchbenchJson(["explain", "--last", "--repo", repo])).toMatchObject({
      files: { from: "llm-log" },
      extracted: { "money.py": crlf(FIXED) },
    });
  });

  test("falls back on the working tree, says when that does not fit, and takes --at", async () => {
    const repo = copyOfRepo();
    writeFileSync(join(repo, ".aider.chat.history.md"), session.text.replace(/^> Commit .*\n/gm, ""));
    const withoutGit = folderWith({ ".aider.chat.history.md": session.text, "money.py": "rewritten = True\n" });
    const { stdout } = await patchbench(["explain", "--last"], { cwd: withoutGit });
    expect(stdout).toMatch(/Files: the working tree as it is now.*\nThey do not fit what Aider reported/);
    const result = await patchbenchJson(["explain", "--last", "--at", "HEAD"], { cwd: repo });
    expect(result).toMatchObject({ files: { from: "commit", tentative: false }, extracted: { "money.py": FIXED } });
  });

  test("says so when nothing has failed", async () => {
    const result = await patchbench(["explain", "--last", "--history", session.historyBefore("Partial")]);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("no failed edit") });
  });
});
