import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { beforeAll, expect, test, vi } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { findProgram } from "../../src/exec/sandbox/programs.js";
import { findPython } from "../../src/tools/aider/install.js";
import { folderWith } from "../support/folders.js";
import { startModelServer } from "../support/model-server.js";
import { descendantsOf, describeProcess } from "../support/processes.js";

const root = join(folderWith(), "a place with spaces");
const clone = join(root, "clone");
// The settings with which npm started these tests would leak into the installs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|INIT_CWD|NODE_ENV|VITEST)/.test(name),
  ),
);
const inFolder = (cwd: string) => execa({ cwd, env, extendEnv: false });
const BUNDLED = [
  "run",
  "storefront-discount-cap",
  "ledger-journal-quoting",
  "rota-merge-ranges",
  "tables/slug",
  "-m",
  "scripted/careful",
  "-j",
  "1",
  "--format",
  "json",
];

function expectAllPassed({ stdout }: { stdout: unknown }, trials: number) {
  expect(JSON.parse(String(stdout)).trials.map(({ verdict }) => verdict)).toEqual(Array(trials).fill("pass"));
}

/** A fresh clone, as it would be with the working tree's changes committed. */
beforeAll(async () => {
  chmodSync(dirname(root), 0o755);
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: packagePath(),
  });
  for (const path of stdout.split("\0").filter((each) => each && existsSync(packagePath(each))))
    cpSync(packagePath(path), join(clone, path));
  await inFolder(clone)`git init --quiet`;
  await inFolder(clone)`git add --all`;
  await inFolder(
    clone,
  )`git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet --message clone`;
});

test("npm start on a fresh clone runs the demonstration, and the README's commands work", async () => {
  const { stdout } = await inFolder(clone)`npm start`;
  const readme = readFileSync(join(clone, "README.md"), "utf8");
  let printed = stdout;
  expect(stdout).toMatch(/For a real one:\n {2}npm start -- run -m ollama_chat\//);

  const server = await startModelServer(() => "I would rather not.");
  const commands = readme.split("\n").flatMap((line) => /^npm start -- (.*?)(?:\s+#.*)?$/.exec(line)?.[1] ?? []);
  expect(commands.length).toBeGreaterThan(3);
  // The run on a real model comes last and on one scenario, so that the other commands read the demonstration.
  for (const command of commands.toSorted((a, b) => Number(a.startsWith("run ")) - Number(b.startsWith("run ")))) {
    const args = command.startsWith("run ") ? `${command} --limit 1` : command;
    const result = await execa("sh", ["-c", `npm start --silent -- ${args}`], {
      cwd: clone,
      env: { ...env, ...server.env },
      extendEnv: false,
    });
    expect(result.stdout, command).not.toBe("");
    printed += result.stdout;
  }
  await server.close();
  expect(server.requests).toHaveLength(2);
  const shown = [...readme.matchAll(/```text\n([\s\S]*?)```/g)].flatMap(([, text]) => text.split("\n"));
  expect(shown.length).toBeGreaterThan(8);
  for (const line of shown) expect(printed).toContain(line);
});

test("installed from a git URL, the command runs the bundled scenarios", async () => {
  const prefix = join(root, "from git");
  await inFolder(root)`npm install --global --prefix ${prefix} --install-links ${`git+${pathToFileURL(clone)}`}`;
  expectAllPassed(await inFolder(folderWith())(join(prefix, "bin/patchbench"), [...BUNDLED, "--arm", "raw"]), 5);
});

test("installed from npm pack, it works for an ordinary user on Node 24, whose first install is cut short, then run twice at once", async () => {
  const prefix = join(root, "from pack");
  const { stdout: tarball } = await inFolder(clone)`npm pack --silent --pack-destination ${root}`;
  await inFolder(root)`npm install --global --prefix ${prefix} ${join(root, tarball.trim().split("\n").at(-1) ?? "")}`;
  const tools = await newTools();
  const home = join(root, "home");
  mkdirSync(home);
  chmodSync(home, 0o777);
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  const settings = {
    HOME: home,
    PATCHBENCH_CACHE: undefined,
    XDG_CACHE_HOME: undefined,
    PATH: `${tools.join(":")}:/usr/bin:/bin`,
  };
  const asUser = execa({ cwd: home, env: { ...env, ...settings }, extendEnv: false, reject: false, ...user });
  const start = (out: string) =>
    asUser(join(prefix, "bin/patchbench"), [...BUNDLED, "--sandbox", "required", "--out", out]);
  expect((await asUser`node --version`).stdout).toMatch(/^v24\./);

  const killed = start("killed");
  await vi.waitFor(
    () =>
      expect(
        descendantsOf(killed.pid ?? 0)
          .map(({ command }) => command)
          .join(),
      ).toMatch(/uv pip install/),
    { timeout: 300_000 },
  );
  const installers = descendantsOf(killed.pid ?? 0);
  killed.kill("SIGKILL");
  await killed;
  await vi.waitFor(() => expect(installers.flatMap(({ pid }) => describeProcess(pid) ?? [])).toEqual([]), {
    timeout: 300_000,
  });
  expect(readdirSync(join(home, ".cache/patchbench/aider-0.86.2"))).not.toContain("installed");

  const both = await Promise.all([start("one"), start("two")]);
  const messages = both.map(({ stderr }) => stderr).join("\n");
  expect(
    both.map(({ exitCode }) => exitCode),
    messages,
  ).toEqual([0, 0]);
  for (const result of both) expectAllPassed(result, 10);
  expect(messages.match(/was not finished|Installing Aider|Another patchbench is installing/g)?.sort()).toEqual([
    "Another patchbench is installing",
    "Installing Aider",
    "was not finished",
  ]);
});

/** The folders of a Node 24 and a uv that any user can run. */
async function newTools(): Promise<string[]> {
  // Their installers cannot put them in a path with spaces.
  const folder = folderWith();
  chmodSync(folder, 0o755);
  await inFolder(folder)`${await findPython()} -m pip install --quiet --target uv uv`;
  if (findProgram("micromamba"))
    await inFolder(
      folder,
    )`micromamba create --yes --quiet --prefix ${join(folder, "node")} --override-channels --channel conda-forge nodejs=24`;
  else await inFolder(folder)`npm install --global --prefix ${join(folder, "node")} ${`node-linux-${process.arch}@24`}`;
  return [join(folder, "uv/bin"), join(folder, "node/bin")];
}
