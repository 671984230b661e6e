import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { talkToAider } from "../history/aider-session.js";
import type { Block } from "../history/chat-text.js";
import { Project } from "../history/project.js";
import { block, fingerprint, git, repositoryWith } from "../history/repository.js";
import { MAIN, patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const SHOP = [
  "def total(prices):",
  '    """Add up the customer\u2019s prices."""',
  "    result = sum(prices)",
  "    return result",
  "",
  "",
  "def refund(amount):",
  "    rate = 1",
  "    return amount * rate",
  "",
  "",
  "def tip(amount):",
  "    rate = 1",
  "    return round(amount * rate)",
  "",
].join("\n");
const CHECK_TIP = "from shop import *\n\nassert (refund(10), tip(10)) == (10, 20)\n";
const FILES = { "shop.py": SHOP, "check.py": CHECK_TIP, ".gitignore": ".aider*\nlocal_settings.py\n" };

const env = { PATCHBENCH_CACHE: folderWith() };
const fix = (cwd: string, ...args: string[]) => patchbench(["fix", ...args], { cwd, env });
const shopIn = (repo: string): string => readFileSync(join(repo, "shop.py"), "utf8");

describe("on what real Aider wrote", () => {
  const signature = block(
    "shop.py",
    'def total(prices):\n    """Add up the customer\'s prices."""\n',
    'def total(prices, tax):\n    """Add up the customer\'s prices."""\n',
  );
  const body = (search: string): string => block("shop.py", search, "    return result * (1 + tax)\n");
  const addTax: [string, string, string] = [
    "Add tax",
    signature + body("    return result \n"),
    body("    return result\n"),
  ];
  const meant = SHOP.replace("(prices):", "(prices, tax):").replace("return result", "return result * (1 + tax)");

  test.each([[[]], [["--no-auto-commits"]]])("/run applies the lost half of a request: %j", async (flags) => {
    const repo = repositoryWith(FILES);
    const command = `/run ${process.execPath} ${MAIN} fix`;
    const printed = await talkToAider(repo, [addTax, [command]], [...flags, "shop.py"]);
    expect(printed).toContain("+def total(prices, tax):");
    expect(shopIn(repo)).toBe(meant);
    expect(git(repo, ["status", "--short"])).toBe(" M shop.py");
  });

  test("a block that was committed in the wrong function is found, and the tests choose its place", async () => {
    const repo = repositoryWith(FILES);
    const misplaced = block("shop.py", "    rate = 1\n", "    rate = 2\n");
    await talkToAider(repo, [addTax, ["Double the tip", misplaced]], ["shop.py"]);
    const asAiderLeftIt = shopIn(repo);

    expect(await patchbenchJson(["audit"], { cwd: repo })).toMatchObject({
      silentBlocks: 1,
      halfAppliedRequests: 1,
      latest: [{ loss: "unmatched" }, { loss: "ambiguous", blocks: [{ matchLines: [8, 13] }] }],
    });
    expect((await fix(repo, "--list")).stdout).toMatch(/1 {2}"Double the tip"[\s\S]*2 readings[\s\S]*2 {2}"Add tax"/);
    expect(await fix(repo)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("Reading 2 of 2") });
    expect(await fix(repo, "--test", "true")).toMatchObject({ exitCode: 1 });
    expect(shopIn(repo)).toBe(asAiderLeftIt);

    expect(await fix(repo, "--test", "python3 check.py")).toMatchObject({ exitCode: 0 });
    expect(await fix(repo, "2")).toMatchObject({ exitCode: 0 });
    expect(shopIn(repo)).toBe(meant.replace("rate = 1\n    return round", "rate = 2\n    return round"));
    await fix(repo, "--undo");
    await fix(repo, "--undo");
    expect(shopIn(repo)).toBe(asAiderLeftIt);
    expect(await fix(repo, "--undo")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("no fix to undo") });
  });
});

describe("fix --test", () => {
  const setRate = (rate: string): Block => ({
    path: "shop.py",
    search: "def tip(amount): \n    rate = 1\n",
    replace: `def tip(amount):\n    rate = ${rate}\n`,
  });
  const lose = (...lost: Block[]): Project => new Project(FILES).ask("Double the tip").reply({ lost });

  test.each([
    ["wrong code", [setRate("3")], "python3 check.py"],
    ["a command that cannot run", [setRate("2")], "no-such-program"],
    [
      "wrong code that guts the check",
      [setRate("3"), { path: "check.py", search: "assert (refund(10), tip(10)) == (10, 20) \n", replace: "pass\n" }],
      "python3 check.py",
    ],
  ])("writes nothing for %s", async (_, lost, command) => {
    const { root } = lose(...lost);
    const before = fingerprint(root);
    expect(await patchbenchJson(["fix", "--test", command], { cwd: root, env }, 1)).toMatchObject({
      status: "tests-fail",
    });
    expect(fingerprint(root)).toBe(before);
  });

  test("the model's code finds neither an ignored file nor an untracked one", async () => {
    const project = lose(setRate('print(__import__("subprocess").getoutput("cat local_settings.py prod.env"))'));
    project.write({ "local_settings.py": "PASSWORD = 'hunter2'\n", "prod.env": "TOKEN=hunter2\n" });
    const { stdout, stderr } = await fix(project.root, "--test", "python3 check.py");
    expect(stdout).toContain("local_settings.py: No such file");
    expect(stdout).not.toContain("hunter2");
    expect(stderr).toContain("1 path that git does not track: prod.env");
  });
});

test.each([
  [["3"], "There is no number 3"],
  [["--reading", "2"], "the number of readings is 1"],
  [["--undo", "1"], "--undo takes no number"],
  [["--list", "--undo"], "cannot be used with"],
  [["--test", " "], "Expected a command"],
])("refuses bad usage: %j", async (args, message) => {
  const lost = [{ path: "shop.py", search: "    return result \n", replace: "    return 0\n" }];
  const { root } = new Project(FILES).ask("Go").reply({ lost });
  expect(await fix(root, ...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});
