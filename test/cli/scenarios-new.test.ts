import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { commit, git, stampsOf } from "../author/user-repository.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith, writeFiles } from "../support/folders.js";

const create = (args: string[], cwd: string) => patchbench(["scenarios", "new", ...args], { cwd });
const text = (...path: string[]) => readFileSync(join(...path), "utf8");
const filesIn = (...path: string[]) => readdirSync(join(...path), { recursive: true }).sort();

const PRICE = "def price(count):\n    if count > 9:\n        return count * 8\n    return count * 10\n";
const UNTESTED = "def unused(a):\n    return a + 1\n";
const checks = (...lines: string[]) => `from price import price\n${lines.map((line) => `assert ${line}\n`).join("")}`;
const TEST = ["--test", "python3 test_price.py"];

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
      test: { command, report: "tap", cwd: "web", timeout: 120, memory: 2000 },
    });
  });

  it.each([
    [[], "Give the scenario a name"],
    [["a", "--cwd", "../up"], "give a path inside the folder"],
    [["a", "--seed", "1"], "need --mutate"],
    [["--from-commit", "HEAD"], "--test is missing"],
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
    expect(text(folder, "spec.md")).toBe("# Give a discount\n\nTen or more cost 8 each.\n");
    expect(parse(text(folder, "scenario.yaml"))).toMatchObject({ edit: ["price.py"], test: { report: "exit-code" } });
    expect(stampsOf(repo)).toEqual(before);
  });

  it("takes a range from where the branches parted, and names the files to create", async () => {
    const repo = await shop();
    const cwd = folderWith();
    await git(repo, "switch", "--create", "vat");
    symlinkSync("/usr", join(repo, "outside"));
    await commit(repo, "Add VAT", { "vat.py": "RATE = 20\n" });
    await commit(repo, "Test VAT", { "test_price.py": "import vat\n" });
    await git(repo, "switch", "main");
    await commit(repo, "Elsewhere", { "unused.py": "" });
    const result = await create(["s/a", "--from-commit", "main..vat", "--repo", repo, ...TEST], cwd);
    expect(result).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("The link outside points outside") });
    expect(filesIn(cwd, "scenarios/s/a/reference")).toEqual(["vat.py"]);
    expect(text(cwd, "scenarios/s/a/spec.md")).toBe("# Add VAT\n\n# Test VAT\n\n# Files to create\n\n- `vat.py`\n");
  });

  it("writes nothing where the scenario is not valid, unless told to keep it", async () => {
    const repo = await shop();
    const cwd = folderWith();
    const args = ["a", "--from-commit", "HEAD", "--repo", repo, "--test", "true"];
    expect(await create(args, cwd)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("already passes") });
    expect(filesIn(cwd)).toEqual([]);
    expect((await create([...args, "--keep-invalid"], cwd)).exitCode).toBe(1);
    expect(existsSync(join(cwd, "scenarios/my shop/a/scenario.yaml"))).toBe(true);
  });

  it("says why a revision gives no scenario", async () => {
    const repo = await shop();
    await commit(repo, "Only a test", { "test_more.py": "" });
    const reasons = {
      nope: "no commit named nope",
      "HEAD~2": "no earlier commit",
      "HEAD..HEAD~1": "holds no commit",
      HEAD: "nothing but tests",
    };
    for (const [revision, reason] of Object.entries(reasons)) {
      expect((await create(["--from-commit", revision, ...TEST], repo)).stderr).toContain(reason);
    }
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
    const plant = (test: string) => create(["--mutate", "1", "--repo", repo, "--test", test], cwd);
    expect(await plant("echo broken; false")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/must pass.*\nbroken/),
    });
    expect(await plant("! ls node_modules")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("No planted bug"),
    });
    expect(filesIn(cwd)).toEqual([]);
  });
});
