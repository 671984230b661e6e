import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commit, unittestFile } from "../author/user-repository.js";
import { patchbench } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { storedText } from "../support/run-folder.js";

type Files = Record<string, string | Uint8Array>;

async function fromCommit(start: Files, change: Files) {
  const repo = folderWith();
  await commit(repo, "Start", start);
  await commit(repo, "Raise the price", change);
  const cwd = folderWith();
  const args = ["scenarios", "new", "a", "--from-commit", "HEAD", "--repo", repo, "--out", "suite"];
  return { cwd, ...(await patchbench([...args, "--test", "python3 -m unittest"], { cwd })) };
}

test("a change to Latin-1 source is refused by name, and not handed over with the hidden tests", async () => {
  const fee = (amount: number) => Buffer.from(`# coding: latin-1\n# Café\nFEE = ${amount}\n`, "latin1");
  const { cwd, exitCode, stdout, stderr } = await fromCommit(
    { "fee.py": fee(0), "price.py": "from fee import FEE\nPRICE = 10\n" },
    {
      "fee.py": fee(5),
      "price.py": "from fee import FEE\nPRICE = 20\n",
      "test_price.py": unittestFile("price", "PRICE + FEE == 25"),
    },
  );
  expect(storedText(cwd), stdout).not.toContain("FEE = 5");
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/fee\.py.*UTF-8/)]);
});

test("a repository with eol=crlf gives a scenario with CRLF, as its owner's Aider sees it", async () => {
  const { cwd, exitCode, stderr } = await fromCommit(
    { ".gitattributes": "*.py text eol=crlf\n", "price.py": "PRICE = 10\r\n" },
    { "price.py": "PRICE = 20\r\n", "test_price.py": unittestFile("price", "PRICE == 20") },
  );
  expect(exitCode, stderr).toBe(0);
  const texts = ["repo", "reference"].map((part) => readFileSync(join(cwd, "suite/a", part, "price.py"), "utf8"));
  expect(texts).toEqual(["PRICE = 10\r\n", "PRICE = 20\r\n"]);
});
