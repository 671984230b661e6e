import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { block, commitAll, fingerprint, git, repositoryWith } from "../history/repository.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const MONEY = 'export function label(amount) {\n  const prefix = "R$\u00a0";\n  return prefix + amount;\n}\n';
const MEANT = MONEY.replace("R$\u00a0", "€");
const REPLY = block("src/money.js", '  const prefix = "R$ ";\n', '  const prefix = "€";\n');
const UNSEEN = block("src/money.js", "nothing like this is in the file\n", "other\n");

const explain = (repo: string, input: string | Uint8Array, ...args: string[]) =>
  patchbench(["explain", "-", "--repo", repo, ...args], { input });
const explainJson = (repo: string, input: string | Uint8Array, ...args: string[]) =>
  patchbenchJson(["explain", "-", "--repo", repo, ...args], { input });

describe("explain", () => {
  test("names the invisible character, and writes nothing", async () => {
    const repo = repositoryWith({ "src/money.js": MONEY });
    const before = fingerprint(repo);
    const { stdout, exitCode } = await explain(repo, REPLY.replace("src/", ""));
    expect(exitCode).toBe(0);
    expect(stdout).toContain("src/money.js, block 1 of 1: no match");
    expect(stdout).toContain("U+00A0 NO-BREAK SPACE");
    expect(fingerprint(repo)).toBe(before);
  });

  test("its patch gives the meant bytes through git apply, from a subfolder too", async () => {
    const repo = repositoryWith({ "src/money.js": MONEY.replaceAll("\n", "\r\n"), "src/reply.md": REPLY });
    const { stdout } = await patchbench(["explain", "reply.md", "--format", "patch"], { cwd: join(repo, "src") });
    git(repo, ["apply"], stdout);
    expect(readFileSync(join(repo, "src/money.js"), "utf8")).toBe(MEANT.replaceAll("\n", "\r\n"));
  });

  test("with nothing extracted, a diagnosis is done and a patch is not", async () => {
    const repo = folderWith({ "src/money.js": MONEY });
    expect(await explainJson(repo, REPLY + UNSEEN)).toMatchObject({ extracted: null });
    expect(await explain(repo, REPLY + UNSEEN, "--format", "patch")).toMatchObject({ exitCode: 1, stdout: "" });
    const partial = await explain(repo, REPLY + UNSEEN, "--format", "patch", "--partial");
    expect(partial).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("leaves out block 2") });
    expect(partial.stdout).toContain('+  const prefix = "€";');
  });

  test("a reply saved with CRLF, a BOM or as UTF-16 reads like a clean one", async () => {
    const repo = folderWith({ "src/money.js": MONEY });
    const clean = await explainJson(repo, REPLY);
    expect(clean).toMatchObject({ blocks: [{ causes: ["unicode"] }], extracted: { "src/money.js": MEANT } });
    const windows = `\ufeff${REPLY.replaceAll("\n", "\r\n")}`;
    expect(await explainJson(repo, windows)).toEqual(clean);
    expect(await explainJson(repo, Buffer.from(windows, "utf16le"))).toEqual(clean);
  });

  test("reads any format, and faults it only against the one that was asked for", async () => {
    const repo = folderWith({ "a.txt": "one\ntwo\n" });
    const reply = "```diff\n--- a.txt\n+++ a.txt\n@@ ... @@\n one\n-two\n+2\n```\n";
    const extracted = { "a.txt": "one\n2\n" };
    expect(await explainJson(repo, reply)).toMatchObject({ blocks: [{ causes: ["wrong-format"] }], extracted });
    expect(await explainJson(repo, reply, "--edit-format", "udiff")).toMatchObject({
      blocks: [{ causes: [] }],
      extracted,
    });
  });

  test("a reply saved in the repository is not searched for its own SEARCH", async () => {
    const repo = folderWith({ "a.txt": "one\ntwo\n", "reply.md": block("", "two\n", "2\n") });
    expect((await patchbenchJson(["explain", "reply.md"], { cwd: repo })).extracted).toEqual({ "a.txt": "one\n2\n" });
  });

  test("--at reads a commit, and --read protects a file", async () => {
    const repo = repositoryWith({ "src/money.js": MONEY });
    writeFileSync(join(repo, "src/money.js"), "gone\n");
    commitAll(repo);
    expect((await explainJson(repo, REPLY, "--at", "HEAD~")).extracted).toEqual({ "src/money.js": MEANT });
    expect((await explainJson(repo, REPLY, "--read", join(repo, "src/money.js"))).blocks[0].causes).toEqual([
      "protected-path",
    ]);
  });

  test("--at passes on git's refusal to read a repository", async () => {
    const repo = repositoryWith({ "src/money.js": MONEY });
    writeFileSync(join(repo, ".git/config"), "[core]\n\trepositoryformatversion = 99\n");
    const { stderr } = await explain(repo, REPLY, "--at", "HEAD");
    expect(stderr).toMatch(/git refuses to read .*version/);
  });

  test("loads none of the heavy libraries", async () => {
    const hooks = folderWith({
      "register.mjs": 'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
      "hooks.mjs": `export function resolve(name, context, next) {
        if (/^(zod|execa|simple-git|web-tree-sitter|yaml)$/.test(name)) throw new Error(name);
        return next(name, context);
      }`,
    });
    const env = { NODE_OPTIONS: `--import ${pathToFileURL(join(hooks, "register.mjs"))}` };
    const args = ["explain", "-", "--repo", folderWith({ "src/money.js": MONEY })];
    expect(await patchbench(args, { env, input: REPLY })).toMatchObject({ exitCode: 0, stderr: "" });
  });

  test.each([
    [["missing.md"], "", "missing.md does not exist"],
    [[], "", "Give a file that holds the reply"],
    [["-"], " \n", "is empty"],
    [["-"], Buffer.from("a\ncaf\xe9\n", "latin1"), "line 2: this is not UTF-8"],
    [["-"], "x".repeat(2_000_001), "too large"],
    [["-"], "# aider chat started at 2025-01-01 10:00:00\n", "explain --last"],
    [["-", "--repo", "nowhere"], REPLY, "--repo nowhere does not exist"],
    [["-", "--at", "v9"], REPLY, "--at v9"],
  ])("refuses bad input: case %#", async (args, input, message) => {
    const result = await patchbench(["explain", ...args], { cwd: folderWith(), input });
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  });
});
