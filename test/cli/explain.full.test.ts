import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { block, fingerprint, repositoryWith } from "../history/repository.js";
import { patchbenchJson } from "../support/cli.js";
import { folderWith, writeFiles } from "../support/folders.js";

const explainJson = (repo: string, input: string, ...args: string[]) =>
  patchbenchJson(["explain", "-", "--repo", repo, ...args], { input });

describe("explain --test", () => {
  const change = (path: string, from: number, to: number) => block(path, `VALUE = ${from} \n`, `VALUE = ${to}\n`);

  test.each([
    ["fixes", 2, "grep -q 2 a.py"],
    ["still-fails", 3, "grep -q 2 a.py"],
    ["breaks", 3, "grep -q 1 a.py"],
    ["passes-anyway", 3, "grep -q VALUE a.py"],
    ["undetermined", 2, "no-such-program"],
    ["undetermined", 2, "python3 -c 'import no_such_package'"],
    ["undetermined", 2, "grep -q 1 a.py || sleep 1000"],
    // What the first run leaves behind must not decide the second.
    ["still-fails", 2, "test -e mark || { touch mark; false; }"],
  ])("gives %s for the value %i and `%s`", async (outcome, value, command) => {
    const repo = folderWith({ "a.py": "VALUE = 1\n" });
    const timeout = command.includes("sleep") ? "1" : "300";
    const result = await explainJson(repo, change("a.py", 1, value), "--test", command, "--timeout", timeout);
    expect(result.test.outcome).toBe(outcome);
  });

  test("runs nothing where nothing was extracted", async () => {
    const result = await explainJson(
      folderWith({ "a.py": "VALUE = 1\n" }),
      block("a.py", "nothing like it\n", "other\n"),
      "--test",
      "true",
    );
    expect(result.test).toMatchObject({ outcome: "undetermined", passes: null });
  });

  test.each([[[]], [["--at", "HEAD"]]])("only what git tracks reaches the model's code: %j", async (at) => {
    const repo = repositoryWith({ ".gitignore": "local_settings.py\n", "a.py": "VALUE = 1\n" });
    writeFiles(repo, { "local_settings.py": "PASSWORD = 1\n", "prod.env": "TOKEN=1\n", "new_check.sh": "ls -A\n" });
    const result = await explainJson(repo, change("a.py", 1, 2), "--test", "sh new_check.sh", ...at);
    expect(result.test.output.split("\n").sort()).toEqual([".gitignore", "a.py", "new_check.sh"]);
  });

  test("wrong code does not pass by rewriting the test script", async () => {
    const manifest = '{\n  "scripts": { "test": "grep -q 2 a.py" }\n}\n';
    const repo = repositoryWith({ "a.py": "VALUE = 1\n", "package.json": manifest });
    const reply = change("a.py", 1, 3) + block("package.json", manifest, manifest.replace("grep -q", "echo"));
    const result = await explainJson(repo, reply, "--test", "npm test");
    expect(result.test).toMatchObject({ outcome: "still-fails", harness: ["package.json"] });
  });

  test("right code does not fail by a bad test of the model's own", async () => {
    const check = "import unittest, a\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(a.VALUE, 2)\n";
    const repo = repositoryWith({ "a.py": "VALUE = 1\n", "test_a.py": check });
    const reply = change("a.py", 1, 2) + block("test_more.py", "", check.replace("2", "5"));
    const result = await explainJson(repo, reply, "--test", "python3 -m unittest");
    expect(result.test).toMatchObject({ outcome: "fixes", harness: ["test_more.py"] });
  });

  test.each(["required", "off"])("with the sandbox %s, installed packages lead to the copy's code", async (mode) => {
    const repo = repositoryWith({
      ".gitignore": "node_modules\n.venv\n.env\n",
      ".env": "KEY=secret\n",
      "src/shop.py": "VALUE = 1\n",
      "packages/shop/index.js": "VALUE = 1\nmodule.exports = VALUE;\n",
    });
    await execa("python3", ["-m", "venv", "--without-pip", ".venv"], { cwd: repo });
    const site = await execa(join(repo, ".venv/bin/python"), ["-c", "import site; print(site.getsitepackages()[0])"]);
    writeFiles(site.stdout, { "__editable__.shop.pth": `${repo}/src\n` });
    writeFileSync(join(repo, ".venv/bin/check"), `#!${repo}/.venv/bin/python\nimport shop\nassert shop.VALUE == 2\n`, {
      mode: 0o755,
    });
    writeFiles(repo, { "node_modules/two/index.js": "module.exports = 2;" });
    symlinkSync(join(repo, "packages/shop"), join(repo, "node_modules/shop"));
    const before = fingerprint(repo);
    const command = `touch node_modules/new && test ! -e .env && check && node -e 'assert(require("shop") === require("two"))'`;
    const reply = change("src/shop.py", 1, 2) + change("packages/shop/index.js", 1, 2);
    for (const at of [[], ["--at", "HEAD"]]) {
      const result = await explainJson(repo, reply, "--test", command, "--sandbox", mode, ...at);
      expect(result.test).toMatchObject({ outcome: "fixes", output: "" });
    }
    expect(fingerprint(repo)).toBe(before);
  });

  test("an editable install in an environment elsewhere leads to the copy too", async () => {
    const repo = folderWith({ "pyproject.toml": "", "src/shop.py": "VALUE = 1\n" });
    const venv = folderWith();
    await execa("python3", ["-m", "venv", "--without-pip", venv]);
    const site = await execa(join(venv, "bin/python"), ["-c", "import site; print(site.getsitepackages()[0])"]);
    writeFiles(site.stdout, { "shop.pth": `${repo}/src\n` });
    const args = ["explain", "-", "--repo", repo, "--test", "python3 -c 'import shop; assert shop.VALUE == 2'"];
    const env = { PATH: `${venv}/bin:${process.env.PATH}`, VIRTUAL_ENV: venv };
    expect((await patchbenchJson(args, { env, input: change("src/shop.py", 1, 2) })).test.outcome).toBe("fixes");
  });
});
