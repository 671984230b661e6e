import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { commit, git, stampsOf, unittestFile } from "../author/user-repository.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith, writeFiles } from "../support/folders.js";
import { startModelServer } from "../support/model-server.js";

const create = (args: string[], cwd: string) => patchbench(["scenarios", "new", ...args, "--sandbox", "off"], { cwd });
const text = (...path: string[]) => readFileSync(join(...path), "utf8");
const filesIn = (...path: string[]) => readdirSync(join(...path), { recursive: true }).sort();

const PRICE = "def price(count):\n    if count > 9:\n        return count * 8\n    return count * 10\n";
const UNTESTED = "def unused(a):\n    return a + 1\n";
const checks = (...lines: string[]) => unittestFile("price", ...lines);
const TEST = ["--test", "python3 -m unittest"];

async function shop(): Promise<string> {
  const repo = join(folderWith(), "my shop");
  const secrets = { ".env": "KEY=1", "sub/.aider.conf.yml": "model: x" };
  const start = { "price.py": "def price(count):\n    return count * 10\n", "test_price.py": checks("price(1) == 10") };
  await commit(repo, "Start", { ...start, ...secrets, "unused.py": UNTESTED, "test_old.py": "" });
  rmSync(join(repo, "test_old.py"));
  await commit(repo, "Give a discount\n\nTen or more cost 8 each.\n\nSigned-off-by: test <test@localhost>", {
    "price.py": PRICE,
    "test_price.py": checks("price(1) == 10", "price(9) == 90", "price(10) == 80"),
    "CHANGELOG.md": "Discounts.\n",
    "uv.lock": "locked\n",
  });
  return repo;
}

describe("scenarios new NAME", () => {
  it("writes a scenario that is then found by its name, and never overwrites it", async () => {
    const cwd = folderWith();
    expect(await create(["first"], cwd)).toMatchObject({ exitCode: 0, stdout: "ok    mine/first\n" });
    expect((await patchbenchJson(["scenarios", "list", "first"], { cwd })).scenarios).toMatchObject([
      { suite: "mine" },
    ]);
    const before = stampsOf(cwd);
    expect(await create(["first"], cwd)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("already exists"),
    });
    expect(stampsOf(cwd)).toEqual(before);
  });

  it("writes each flag into scenario.yaml", async () => {
    const cwd = folderWith();
    const command = "test -e ready && node --test-reporter=tap shipping.test.js";
    const flags = [
      "--setup",
      "touch ready",
      "--cwd",
      "./web/",
      "--timeout",
      "2m",
      "--memory",
      "2000",
      "--test",
      command,
    ];
    expect((await create(["a", "--out", "minha suíte", ...flags], cwd)).exitCode).toBe(0);
    expect(parse(text(cwd, "minha suíte/a/scenario.yaml"))).toMatchObject({
      setup: "touch ready",
      test: { command, report: "auto", cwd: "web", timeout: 120, memory: 2000 },
    });
  });

  it.each([
    [[], "Give the scenario a name"],
    [["a", "--cwd", "../up"], "give a path inside the folder"],
    [["a", "--seed", "1"], "need --mutate"],
    [["a", "--spec-model", "openai/x"], "--spec-model needs"],
    [["--from-commit", "HEAD", ...TEST], "not a git repository"],
    [["--mutate", "1", "--repo", "nowhere", ...TEST], "which is not a folder"],
  ])("refuses %j", async (args, message) => {
    const cwd = folderWith();
    expect(await create(args, cwd)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
    expect(filesIn(cwd)).toEqual([]);
  });
});

describe("scenarios new --from-commit", () => {
  it("splits a commit into start, hidden tests, reference and spec, and only reads the repository", async () => {
    const repo = await shop();
    const cwd = folderWith();
    writeFiles(repo, { "price.py": "not committed" });
    const before = stampsOf(repo);
    expect((await create(["a", "--from-commit", "HEAD", "--repo", repo, ...TEST], cwd)).exitCode).toBe(0);
    const folder = join(cwd, "scenarios/my shop/a");
    expect(filesIn(folder, "repo")).toEqual(["price.py", "test_price.py", "unused.py"]);
    expect(filesIn(folder, "tests")).toEqual(["test_price.py", "uv.lock"]);
    expect(filesIn(folder, "reference")).toEqual(["CHANGELOG.md", "price.py"]);
    expect(text(folder, "reference/price.py")).toBe(PRICE);
    expect(text(folder, "spec.md")).toMatch(
      /^# Give a discount\n\nTen or more cost 8 each.\n\n# Tests that must pass\n\n- .*test_2\n$/,
    );
    expect(parse(text(folder, "scenario.yaml"))).toMatchObject({ edit: ["price.py"], test: { report: "auto" } });
    expect(stampsOf(repo)).toEqual(before);
  });

  it("takes a range from where the branches parted, and names the files to create", async () => {
    const repo = await shop();
    const cwd = folderWith();
    await git(repo, "switch", "--create", "vat");
    symlinkSync("/usr", join(repo, "outside"));
    await commit(repo, "Add VAT", { "vat.py": "RATE = 20\n" });
    await commit(repo, "Test VAT", { "test_price.py": unittestFile("vat", "RATE == 20") });
    await git(repo, "switch", "main");
    await commit(repo, "Elsewhere", { "unused.py": "" });
    const result = await create(["s/a", "--from-commit", "main..vat", "--repo", repo, ...TEST], cwd);
    expect(result).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("The link outside points outside") });
    expect(filesIn(cwd, "scenarios/s/a/reference")).toEqual(["vat.py"]);
    expect(text(cwd, "scenarios/s/a/spec.md")).toContain(
      "# Add VAT\n\n# Test VAT\n\n# Files to create\n\n- `vat.py`\n",
    );
  });

  it("writes nothing where the scenario is not valid, unless told to keep it", async () => {
    const repo = await shop();
    const cwd = folderWith();
    const args = ["a", "--from-commit", "HEAD", "--repo", repo, "--test", "true", "--report", "exit-code"];
    expect(await create(args.slice(0, -2), cwd)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("add --report exit-code"),
    });
    expect(await create(args, cwd)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("already passes") });
    expect(filesIn(cwd)).toEqual([]);
    expect((await create([...args, "--keep-invalid"], cwd)).exitCode).toBe(1);
    expect(existsSync(join(cwd, "scenarios/my shop/a/scenario.yaml"))).toBe(true);
  });

  it("has a model write the spec, labels it, and takes out the solution's lines", async () => {
    const server = await startModelServer(() => "# Bulk prices\n\nTen cost 80. Write `return count*8`.");
    onTestFinished(() => server.close());
    const cwd = folderWith();
    const flags = [
      "--from-commit",
      "HEAD",
      "--repo",
      await shop(),
      "--spec-model",
      "openai/scripted",
      "--sandbox",
      "off",
    ];
    const result = await patchbench(["scenarios", "new", "s/a", ...flags], { cwd, env: server.env });
    expect(result).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Tests: python3 -m unittest") });
    expect(server.requests.map(({ chat }) => chat.messages[0]?.content)).toEqual([
      expect.stringContaining("+    if count > 9:"),
    ]);
    expect(text(cwd, "scenarios/s/a/spec.md")).toContain(
      "Write `[a line of the solution is left out]`.\n\nThe text above is model-written, by openai/scripted.",
    );
    expect(parse(text(cwd, "scenarios/s/a/scenario.yaml")).tags).toContain("model-written-spec");
  });
});

describe("scenarios new --from-history", () => {
  it("writes the commits whose tests turn green, says why it passed over the others, and resumes", async () => {
    const repo = await shop();
    const more = (...lines: string[]) => checks("price(1) == 10", "price(10) == 80", ...lines);
    await commit(repo, "Tidy up", { "price.py": `${PRICE}\n`, "test_price.py": more() });
    await commit(repo, "Break it", { "price.py": PRICE, "test_price.py": more("price(0) == 1") });
    await git(repo, "switch", "--create", "free");
    await commit(repo, "Make samples free", {
      "price.py": PRICE.replace(":\n", ":\n    if count < 1:\n        return 0\n"),
    });
    await commit(repo, "Test samples", { "test_price.py": more("price(0.5) == 0") });
    await git(repo, "switch", "main");
    await git(repo, "merge", "--no-ff", "--message", "Merge samples", "free");
    await commit(repo, "Write a guide", { "README.md": "A shop.\n" });
    const [merge, discount] = (await git(repo, "rev-parse", "HEAD~1", "HEAD~4"))
      .split("\n")
      .map((id) => id.slice(0, 7));
    const cwd = folderWith();
    const before = stampsOf(repo);
    const walk = (count: string) => create(["--from-history", count, "--repo", repo, "--out", "s"], cwd);

    expect((await walk("1")).stdout).toContain(`ok    s/${merge}\n1 scenario.`);
    const all = await walk("5");
    expect(all.stderr).toContain("Merge samples (already written)");
    expect(all.stderr).toMatch(/The test command failed: python3 -m unittest.*AssertionError/s);
    expect(all.stdout).toBe(`ok    s/${merge}
ok    s/${discount}
2 scenarios of the 5 asked for. Passed over 6 commits:
     2  no change to the code
     1  no change to the tests
     1  no earlier commit to start from
     1  the tests fail after the change
     1  the tests pass before the change
`);
    const again = await walk("5");
    expect([again.stdout, again.stderr.includes("Tests:")]).toEqual([all.stdout, false]);
    const stored = filesIn(cwd, "s/blobs").map((name) => text(cwd, "s/blobs", name));
    expect(stored.filter((content) => content === UNTESTED)).toHaveLength(1);
    expect(filesIn(cwd, "s", merge).join()).toBe(
      ".gitattributes,reference.patch,repo.json,scenario.yaml,spec.md,tests.patch",
    );
    expect(stampsOf(repo)).toEqual(before);
  });
});

describe("scenarios new --mutate", () => {
  it("keeps the bugs that the tests catch, the same for the same seed", async () => {
    const repo = await shop();
    const before = stampsOf(repo);
    const plant = async (seed: string) => {
      const out = folderWith();
      const result = await create(["b", "--mutate", "2", "--seed", seed, "--repo", repo, "--out", out, ...TEST], out);
      expect(result).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/unused.py:2: .*the tests miss it/) });
      expect(readdirSync(out)).toEqual(["b-1", "b-2", "repos"]);
      expect(text(out, "b-1/reference/price.py")).toBe(PRICE);
      expect(filesIn(out).join()).not.toMatch(/\.env|\.aider/);
      return ["b-1", "b-2"].flatMap((name) => [text(out, name, "start/price.py"), text(out, name, "spec.md")]);
    };
    const first = await plant("1");
    const again = await plant("1");
    const other = await plant("2");
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
    expect(first[1]).toContain("AssertionError");
    expect(stampsOf(repo)).toEqual(before);
  });

  it("writes nothing where the tests already fail, or catch no bug", async () => {
    const repo = folderWith({ "unused.py": UNTESTED, "node_modules/a/index.js": "a + 1" });
    const cwd = folderWith();
    const plant = (test: string) =>
      create(["--mutate", "1", "--repo", repo, "--test", test, "--report", "exit-code"], cwd);
    expect(await plant("echo broken; false")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/must pass.*\nbroken/s),
    });
    expect(await plant("! ls node_modules")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("No planted bug"),
    });
    expect(filesIn(cwd)).toEqual([]);
  });
});
