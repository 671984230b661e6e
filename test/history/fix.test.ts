import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { auditLogs } from "../../src/history/audit/audit.js";
import { auditText } from "../../src/history/audit/text.js";
import { explainLast } from "../../src/history/explain/last.js";
import { patchOf } from "../../src/history/explain/patch.js";
import { findLogs } from "../../src/history/find-logs.js";
import { type FixResult, fixRequest } from "../../src/history/fix/fix.js";
import { fixText } from "../../src/history/fix/text.js";
import { planUndo } from "../../src/history/fix/undo.js";
import { writeChanges } from "../../src/history/fix/write-files.js";
import { failedRequests } from "../../src/history/request/lost-requests.js";
import { folderWith } from "../support/folders.js";
import { type Block, blockText, refused, replied, said, unmatched } from "./chat-text.js";
import { Project } from "./project.js";
import { commitAll, fingerprint, git } from "./repository.js";

const SHOP = [
  "def total(prices):",
  '    """Add up the customer\u2019s prices."""',
  "    result = 0",
  "    for price in prices:",
  "        result += price",
  "    return result",
  "",
  "",
  "def refund(amount):",
  "    check(amount)",
  "    return amount",
  "",
  "",
  "def tip(amount):",
  "    check(amount)",
  "    return amount / 10",
  "",
].join("\n");

const inShop = (search: string, replace: string): Block => ({ path: "shop.py", search, replace });
const SIGNATURE = inShop("def total(prices): \n", "def total(prices, tax):\n");
const BODY = inShop("    return result\n", "    return result * (1 + tax)\n");
const LOST_BODY = { ...BODY, search: "    return result  \n" };
const NEAR_MISS = inShop(
  "    result = 0\n    for price in price:\n        result += price\n    return result\n",
  "    return sum(prices)\n",
);
const AMBIGUOUS = inShop("    check(amount)\n", "    check_positive(amount)\n");
const WITH_SIGNATURE = SHOP.replace("(prices):", "(prices, tax):");
const MEANT = WITH_SIGNATURE.replace(BODY.search, BODY.replace);

const shop = (options?: ConstructorParameters<typeof Project>[1]) => new Project({ "shop.py": SHOP }, options);

async function fix(
  { root }: Project,
  { number = 1, reading = 0, dryRun = false } = {},
): Promise<FixResult | undefined> {
  const request = (await failedRequests(findLogs([], root), root, number))[number - 1];
  return request && fixRequest(request, { root, dryRun, reading: reading || undefined });
}

async function expectRefusal(project: Project, status: string, conflict?: RegExp): Promise<void> {
  const before = fingerprint(project.root);
  const result = await fix(project);
  expect(result?.status).toBe(status);
  if (conflict) expect(result?.readings[0]?.conflicts.join(" ")).toMatch(conflict);
  expect(fingerprint(project.root)).toBe(before);
}

const audit = ({ root }: Project) => auditLogs({ ...findLogs([], root), rootOf: () => root });

beforeAll(() => void vi.stubEnv("PATCHBENCH_CACHE", folderWith()));

const SETUPS = [
  ["with Aider's commits", {}],
  ["with no commits", { commits: false }],
  ["outside git", { inGit: false }],
] as const;

describe.each(SETUPS)("a request with its retries, %s", (_, options) => {
  test("a lost signature is still owed when the retry sends only the body", async () => {
    const project = shop(options)
      .ask("Add tax")
      .reply({ lost: [SIGNATURE, LOST_BODY] })
      .reply({ landed: [BODY] });
    expect((await audit(project)).halfAppliedRequests).toBe(1);
    expect((await fix(project))?.status).toBe("applied");
    expect(project.read("shop.py")).toBe(MEANT);
    expect((await fix(project))?.status ?? "nothing-to-do").toBe("nothing-to-do");
    expect(project.read("shop.py")).toBe(MEANT);
  });

  test("an insertion that landed is not made twice, and a later change is kept", async () => {
    const insertion = inShop("def tip(amount):\n", "@cached\ndef tip(amount):\n");
    const project = shop(options)
      .ask("Add tax")
      .reply({ landed: [insertion], lost: [SIGNATURE] });
    project.edit("shop.py", "/ 10", "/ 5");
    await fix(project);
    expect(project.read("shop.py")).toBe(WITH_SIGNATURE.replace("def tip", "@cached\ndef tip").replace("/ 10", "/ 5"));
  });

  test("a request that a retry made up for has not failed, and its first version does not come back", async () => {
    const retry = inShop("    return result\n", "    return round(result * (1 + tax))\n");
    const project = shop(options)
      .ask("Add tax")
      .reply({ lost: [LOST_BODY] })
      .reply({ landed: [retry] });
    expect(await fix(project)).toBeUndefined();
    expect((await audit(project)).halfAppliedRequests).toBe(0);
  });

  const MEAN =
    "def mean(prices):\n    if not prices:\n        return None\n    return total(prices) / len(prices)\n\n\n";
  const LOST_MEAN = inShop("def tip(amount): \n", `${MEAN}def tip(amount):\n`);
  const addAboveRefund = (code: string): Block => inShop("def refund(amount):\n", `${code}\n\ndef refund(amount):\n`);

  test("code that a later request put in another place is not added again", async () => {
    const project = shop(options)
      .ask("Add mean")
      .reply({ lost: [LOST_MEAN] })
      .ask("Try again")
      .reply({ landed: [addAboveRefund("def mean(prices):\n    return statistics.mean(prices)\n")] });
    await expectRefusal(project, "conflict", /shop\.py:9 seems to have been added since/);
    const explanation = await explainLast([], project.root, {});
    expect(patchOf(explanation, explanation.readings[0] ?? {}, project.root).warning).toContain("added again");
  });

  test("nor is code of which a retry put another version in another place", async () => {
    const project = shop(options)
      .ask("Add mean")
      .reply({ lost: [LOST_MEAN] })
      .reply({ landed: [addAboveRefund("def mean(prices):\n    return statistics.mean(prices)\n")] });
    const before = project.read("shop.py");
    await fix(project);
    expect(project.read("shop.py")).toBe(before);
  });

  test("a line that one reply adds in two places, and loses in one, is still owed there", async () => {
    const logged = (header: string, slip = ""): Block => inShop(`${header}${slip}\n`, `${header}\n    log(amount)\n`);
    const project = shop(options)
      .ask("Log both")
      .reply({ landed: [logged("def refund(amount):")], lost: [logged("def tip(amount):", " ")] });
    await fix(project);
    expect(project.read("shop.py")).toBe(SHOP.replaceAll("    check(", "    log(amount)\n    check("));
  });

  test("other code of a later request is no obstacle, though its body has lines in common", async () => {
    const project = shop(options)
      .ask("Add mean")
      .reply({ lost: [LOST_MEAN] })
      .ask("Add first")
      .reply({ landed: [addAboveRefund("def first(prices):\n    if not prices:\n        return None\n")] });
    expect((await fix(project))?.status).toBe("applied");
    expect(project.read("shop.py")).toContain(`${MEAN}def tip`);
  });

  test("a misquoted line is replaced, but not once the user has changed it", async () => {
    const untouched = shop(options)
      .ask("Use sum")
      .reply({ lost: [NEAR_MISS] });
    expect((await fix(untouched))?.status).toBe("applied");
    expect(untouched.read("shop.py")).toContain('prices."""\n    return sum(prices)\n\n');

    const changed = shop(options)
      .ask("Use sum")
      .reply({ lost: [NEAR_MISS] });
    changed.edit("shop.py", "in prices", "in prices2");
    const later = new Date(Date.now() + 5000);
    utimesSync(join(changed.root, "shop.py"), later, later);
    await expectRefusal(changed, "conflict", /shop\.py/);
  });
});

describe("the user's work", () => {
  test("a change to the same lines stops it, also once it is committed", async () => {
    const project = shop()
      .ask("Use sum")
      .reply({ lost: [NEAR_MISS] });
    project.edit("shop.py", "in prices", "in prices2");
    commitAll(project.root);
    await expectRefusal(project, "conflict", /changed since, in the same lines/);
  });

  test("a refusal shows the lost change, so that it can be made by hand", async () => {
    const project = shop()
      .ask("Add tax")
      .reply({ landed: [BODY], lost: [SIGNATURE] });
    project.edit("shop.py", "(prices):", "(prices, discount):");
    const [request] = await failedRequests(findLogs([], project.root), project.root, 1);
    const text = fixText(request, await fixRequest(request, { root: project.root, dryRun: false }), {});
    expect(text).toMatch(/-def total\(prices\):\n\+def total\(prices, tax\):\n.*in the same lines/s);
    expect(text).not.toContain("+    return result");
  });

  test("a second fix does not add a function again, wherever a diff takes its blank lines to stand", async () => {
    const mean = "def mean(prices):\n    return total(prices) / len(prices)\n\n\n";
    const project = shop()
      .ask("Add mean")
      .reply({ lost: [inShop("def refund(amount): \n", `${mean}def refund(amount):\n`)] });
    project.edit("shop.py", "def total", "def first(prices):\n    return prices[0]\n\n\ndef total");
    await fix(project);
    await fix(project);
    expect(project.read("shop.py").split(mean)).toHaveLength(2);
  });

  test("one file's conflict leaves the other unwritten", async () => {
    const project = new Project({ "shop.py": SHOP, "notes.txt": "one\ntwo\n" });
    project.ask("Both").reply({ lost: [SIGNATURE, { path: "notes.txt", search: "two \n", replace: "2\n" }] });
    rmSync(join(project.root, "notes.txt"));
    await expectRefusal(project, "conflict", /notes.txt has been removed since/);
  });

  test("a new file does not replace one that the user has written since", async () => {
    const project = shop().ask("Add a module");
    project.log(replied(blockText({ path: "rates.py", search: "", replace: "RATE = 1\n" })));
    project.log(said("shop.py", "Add file to the chat? (Y)es/(N)o [Yes]: y"));
    project.write({ "rates.py": "MINE = 2\n" });
    await expectRefusal(project, "conflict", /written since/);
  });

  test("their uncommitted change in Aider's own commit is neither damage nor taken back", async () => {
    const project = shop();
    project.edit("shop.py", "/ 10", "/ 5");
    project.ask("Add tax").reply({ landed: [BODY], lost: [SIGNATURE] });
    await fix(project);
    expect(project.read("shop.py")).toBe(MEANT.replace("/ 10", "/ 5"));
    project.ask("Rename").reply({ landed: [inShop("def refund(amount):\n", "def repay(amount):\n")] });
    expect((await audit(project)).silentBlocks).toBe(0);
  });

  test("after an undo of the part that landed, the whole request is applied", async () => {
    const project = shop()
      .ask("Add tax")
      .reply({ landed: [BODY], lost: [SIGNATURE] });
    git(project.root, ["reset", "-q", "--hard", "HEAD~"]);
    await fix(project);
    expect(project.read("shop.py")).toBe(MEANT);
  });

  test("a part that they took back is not written again", async () => {
    const rename = inShop("def refund(amount):\n", "def repay(amount):\n");
    const project = shop()
      .ask("Add tax")
      .reply({ landed: [BODY, rename], lost: [SIGNATURE] });
    project.edit("shop.py", "repay", "refund");
    await expectRefusal(project, "conflict", /taken back/);
  });

  test("an edit that they declined is left out", async () => {
    const project = new Project({ "shop.py": SHOP, "notes.txt": "one\n" }).ask("Both");
    project.log(replied([SIGNATURE, { path: "notes.txt", search: "one\n", replace: "1\n" }].map(blockText).join("\n")));
    project.log(said("Skipping edits to notes.txt") + unmatched([SIGNATURE]));
    expect((await fix(project))?.chosen?.changes.map(({ path }) => path)).toEqual(["shop.py"]);
  });

  test("a file that git ignores is not written", async () => {
    const project = shop().ask("Add a key");
    project.log(replied(blockText({ path: "secret.py", search: "", replace: "KEY = 1\n" })) + refused("Bad reply"));
    await expectRefusal(project, "conflict", /git ignores it/);
  });

  test("a block whose meaning cannot be told stops the others too", async () => {
    const project = shop().ask("Add tax");
    project.reply({ lost: [SIGNATURE, inShop("nothing of this kind is in the file\n", "something else\n")] });
    await expectRefusal(project, "unreadable");
  });

  test("a reply that was cut off is not applied", async () => {
    const project = shop().ask("Add tax");
    project.log(
      replied(`${blockText(SIGNATURE)}\nshop.py\n\`\`\`\n<<<<<<< SEARCH\n    return result\n=======\n    ret`),
    );
    project.log(said("Model openai/scripted has hit a token limit!"));
    await expectRefusal(project, "unreadable");
  });
});

describe("the files' own form", () => {
  test("line ends, a byte order mark, the mode and both kinds of link are kept, and nothing is committed", async () => {
    const windows = (text: string): string => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const project = new Project({ "real/shop.py": windows(SHOP) }, { inGit: false });
    const real = join(project.root, "real/shop.py");
    symlinkSync("real/shop.py", join(project.root, "shop.py"));
    linkSync(real, join(project.root, "other-name"));
    chmodSync(real, 0o750);
    project.ask("Add tax").reply({ lost: [SIGNATURE, LOST_BODY] });
    await fix(project);
    expect(project.read("other-name")).toBe(windows(MEANT));
    expect(statSync(real).mode & 0o777).toBe(0o750);
    expect(lstatSync(join(project.root, "shop.py")).isSymbolicLink()).toBe(true);
  });

  test("a CRLF checkout of an LF commit stays CRLF, and git's state stays as it is", async () => {
    const project = shop()
      .ask("Add tax")
      .reply({ lost: [SIGNATURE] });
    project.write({ "shop.py": SHOP.replaceAll("\n", "\r\n") });
    chmodSync(join(project.root, "shop.py"), 0o755);
    const before = fingerprint(join(project.root, ".git"));
    await fix(project);
    expect(project.read("shop.py")).toBe(WITH_SIGNATURE.replaceAll("\n", "\r\n"));
    expect(statSync(join(project.root, "shop.py")).mode & 0o777).toBe(0o755);
    expect(fingerprint(join(project.root, ".git"))).toBe(before);
  });

  test.each([
    ["is read-only", { path: "locked.txt", before: "x\n", after: "y\n" }, /read-only/],
    ["has just changed", { path: "b.txt", before: "older\n", after: "y\n" }, /changed just now/],
    ["cannot be made", { path: "b.txt/c.txt", after: "y\n" }, /none was changed/],
  ])("where one file %s, none is written and nothing is left behind", (_, change, message) => {
    const root = folderWith({ "a.txt": "one\n", "b.txt": "x\n", "locked.txt": "x\n" });
    chmodSync(join(root, "locked.txt"), 0o444);
    const others = [
      { path: "a.txt", before: "one\n", after: "1\n" },
      { path: "new/deep/c.txt", after: "new\n" },
    ];
    expect(() => writeChanges(root, [...others, change])).toThrow(message);
    expect(readdirSync(root).sort()).toEqual(["a.txt", "b.txt", "locked.txt"]);
    expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("one\n");
  });
});

describe("an ambiguous block that Aider applied without a word", () => {
  test("audit gives the line of each match", async () => {
    const result = await audit(
      shop()
        .ask("Check the tip")
        .reply({ landed: [AMBIGUOUS] }),
    );
    expect(result).toMatchObject({ blocks: 1, failedBlocks: 1, silentBlocks: 1, lostReplies: { ambiguous: 1 } });
    expect(auditText(result, {})).toContain("matches at lines 10, 15");
  });

  test.each(SETUPS)("audit says whether it could have seen it, %s", async (name, options) => {
    const project = shop(options)
      .ask("Check the tip")
      .reply({ landed: [AMBIGUOUS] });
    const isUnchecked = auditText(await audit(project), {}).includes("No commit was found to check 1 applied reply");
    expect(isUnchecked).toBe(name !== "with Aider's commits");
  });

  test("fix waits for a choice, and then moves it", async () => {
    const project = shop()
      .ask("Check the tip")
      .reply({ landed: [AMBIGUOUS] });
    await expectRefusal(project, "several-readings");
    await fix(project, { reading: 2 });
    expect(project.read("shop.py")).toBe(
      SHOP.replace("check(amount)\n    return amount /", "check_positive(amount)\n    return amount /"),
    );
  });
});

describe("earlier failures, and the way back", () => {
  const twoFailures = (): Project => {
    const project = shop()
      .ask("Add tax")
      .reply({ lost: [SIGNATURE] })
      .ask("Add a module");
    project.log(replied(blockText({ path: "lib/rates.py", search: "", replace: "RATE = 1\n" })) + refused("Bad reply"));
    return project.ask("/run patchbench fix");
  };

  test("a dry run writes nothing, and the patch of explain is the same change", async () => {
    const project = shop()
      .ask("Add tax")
      .reply({ lost: [SIGNATURE, LOST_BODY] })
      .reply({ lost: [LOST_BODY] });
    const before = fingerprint(project.root);
    expect((await fix(project, { dryRun: true }))?.chosen?.changes).toEqual([
      { path: "shop.py", before: SHOP, after: MEANT },
    ]);
    expect(fingerprint(project.root)).toBe(before);
    const explanation = await explainLast([], project.root, {});
    git(project.root, ["apply"], patchOf(explanation, explanation.readings[0] ?? {}, project.root).text);
    expect(project.read("shop.py")).toBe(MEANT);
  });

  test("fixes are undone in turn, around later changes, with the files and folders that they made", async () => {
    const project = twoFailures();
    await fix(project);
    await fix(project, { number: 2 });
    expect([project.read("lib/rates.py"), project.read("shop.py")]).toEqual(["RATE = 1\n", WITH_SIGNATURE]);
    project.edit("shop.py", "/ 10", "/ 5");
    planUndo(project.root).write();
    expect(project.read("shop.py")).toBe(SHOP.replace("/ 10", "/ 5"));
    planUndo(project.root).write();
    expect(existsSync(join(project.root, "lib"))).toBe(false);
    expect(() => planUndo(project.root)).toThrow(/no fix to undo/);
  });

  test("an undo does not remove a file that the user has added to", async () => {
    const project = twoFailures();
    await fix(project);
    project.write({ "lib/rates.py": "RATE = 1\nMINE = 2\n" });
    expect(planUndo(project.root).conflicts).toEqual([expect.stringContaining("cannot be removed")]);
  });
});
