import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { afterEach, expect, it, vi } from "vitest";
import { packagePath } from "../../../src/base/package.js";
import { folderWith, writeFiles } from "../../support/folders.js";
import { openExecutor } from "../open-executor.js";
import { BUBBLEWRAP } from "../sandboxes.js";

afterEach(() => vi.unstubAllEnvs());

const python = (await execa("python3", ["-c", "import os, sys; print(os.path.realpath(sys.executable))"])).stdout;
const version = (await execa(python, ["-c", "import sys; print('python%d.%d' % sys.version_info[:2])"])).stdout;
const script = (code: string) => `#!/bin/sh\n${code}\n`;
const readsBeside = (path: string) => script(`cat "$(dirname "$(readlink -f "$0")")/${path}"`);

/** A home folder with these files (`HOME` in them is its path, `-> ` starts a link) and these folders on the PATH. */
function homeWith(files: Record<string, string>, path: string[], home = folderWith()): string {
  for (const [name, written] of Object.entries({ ".ssh/id": "secret", ...files })) {
    const file = join(home, name);
    const text = written.replace(/\bHOME\b/g, home);
    mkdirSync(dirname(file), { recursive: true });
    if (text.startsWith("-> ")) symlinkSync(text.slice(3), file);
    else writeFiles(home, { [name]: text });
    if (text.startsWith("#!")) chmodSync(file, 0o755);
  }
  vi.stubEnv("HOME", home);
  for (const name of ["RUSTUP_HOME", "PYTHONUSERBASE", "JAVA_HOME", "GOROOT"]) vi.stubEnv(name, "");
  vi.stubEnv("PATH", [...path.map((folder) => join(home, folder)), dirname(python), "/usr/bin", "/bin"].join(":"));
  return home;
}

/** What the command prints, followed by every secret that it can find in the home folder. */
async function seen(command: string, files: Record<string, string> = {}): Promise<string> {
  const { stdout, stderr } = await openExecutor(BUBBLEWRAP).sh(
    `${command}; grep -rhs secret ${process.env.HOME}`,
    files,
  );
  return (stdout + stderr).trim();
}

it("runs nvm's Node and its global packages, without its npmrc", async () => {
  const node = ".nvm/versions/node/v22";
  homeWith(
    {
      [`${node}/include/node/node.h`]: "",
      [`${node}/etc/npmrc`]: "secret",
      [`${node}/bin/node`]: script("echo nvm"),
      [`${node}/bin/lint`]: "-> ../lib/node_modules/lint/cli",
      [`${node}/lib/node_modules/lint/cli`]: readsBeside("data"),
      [`${node}/lib/node_modules/lint/data`]: "global",
    },
    [`${node}/bin`],
  );
  expect(await seen("node; lint")).toBe("nvm\nglobal");
});

it.each([
  ["pyenv", ".pyenv", "versions/3.12", 'exec "HOME/.pyenv/bin/pyenv" exec "$program" "$@"'],
  ["asdf", ".asdf", "installs/python/3.12", 'exec asdf exec "python3" "$@"'],
])("runs the program behind a shim of %s", async (manager, root, installation, shim) => {
  homeWith(
    {
      [`${root}/shims/python3`]: script(shim),
      [`${root}/bin/${manager}`]: script(`[ "$1" = which ] && echo "HOME/${root}/${installation}/bin/$2"`),
      [`${root}/${installation}/bin/python3`]: readsBeside("../lib/python3.12/os.py"),
      [`${root}/${installation}/lib/python3.12/os.py`]: "chosen",
      [`${root}/plugins/vars`]: "secret",
    },
    [`${root}/shims`, `${root}/bin`],
  );
  expect(await seen("python3")).toBe("chosen");
});

it("runs a venv, without the project around it, its editable install or its activate script", async () => {
  const home = folderWith();
  await execa(python, ["-m", "venv", "--without-pip", join(home, "my app")]);
  const site = `my app/lib/${version}/site-packages`;
  const files = { [`${site}/mine.py`]: "print('venv')", [`${site}/app.pth`]: "HOME/my app/src" };
  homeWith({ ...files, "my app/src/a.py": "secret", "my app/bin/activate": "secret" }, ["my app/bin"], home);
  expect(await seen("python -m mine")).toBe("venv");
  homeWith({}, [], home);
  expect(await seen(`"${home}/my app/bin/python" -m mine`)).toBe("venv");
});

it("runs what pip --user installed, without the rest of ~/.local", async () => {
  homeWith(
    {
      ".local/bin/greet": `#!${python}\nimport greeting`,
      [`.local/lib/${version}/site-packages/greeting.py`]: "print('user site')",
      ".local/share/keyring": "secret",
    },
    [".local/bin"],
  );
  expect(await seen("greet")).toBe("user site");
});

it("runs rustup's toolchain, without Cargo's credentials", async () => {
  homeWith(
    {
      ".cargo/bin/rustup": script('exec "$RUSTUP_HOME/toolchains/stable/bin/$(basename "$0")"'),
      ".cargo/bin/cargo": "-> rustup",
      ".cargo/bin/rustc": "-> rustup",
      ".cargo/credentials.toml": "secret",
      ".rustup/toolchains/stable/bin/cargo": script("rustc"),
      ".rustup/toolchains/stable/bin/rustc": script("echo rust"),
    },
    [".cargo/bin"],
  );
  expect(await seen("cargo")).toBe("rust");
});

it("runs Go and a JDK from the home folder, also through a link and JAVA_HOME", async () => {
  const home = homeWith(
    {
      "sdk/go/bin/go": readsBeside("../pkg/tool/compile"),
      "sdk/go/pkg/tool/compile": "go\n",
      "java/21/bin/java": readsBeside("../lib/jvm.cfg"),
      "java/21/lib/jvm.cfg": "jdk\n",
      "java/current": "-> 21",
    },
    ["sdk/go/bin", "java/current/bin"],
  );
  vi.stubEnv("JAVA_HOME", join(home, "java/current"));
  expect(await seen('go; java; "$JAVA_HOME/bin/java"')).toBe("go\njdk\njdk");
});

it("runs pnpm through the wrapper that its installer writes", async () => {
  homeWith(
    {
      "pnpm/pnpm": script(`basedir=$(dirname "$0")\nexec node "$basedir/global/node_modules/pnpm/cli.cjs"`),
      "pnpm/global/node_modules/pnpm/cli.cjs": 'console.log(require("./name.json"))',
      "pnpm/global/node_modules/pnpm/name.json": '"pnpm"',
      "pnpm/rc": "secret",
      "bin/real-pnpm": `-> ${packagePath("node_modules/pnpm/bin/pnpm.cjs")}`,
    },
    ["pnpm", "bin"],
  );
  expect(await seen("pnpm; real-pnpm --version")).toMatch(/^pnpm\n10\.[\d.]+$/);
});

it("runs programs that scripts call, and shows nothing else of ~/bin or of a project's bin", async () => {
  homeWith(
    {
      "bin/outer": script("inner"),
      "bin/deploy": script("TOKEN=secret"),
      "bin/notes.txt": "secret",
      "app/bin/inner": script("echo called"),
      "app/lib/config.js": "secret",
      "app/.env": "secret",
    },
    ["bin", "app/bin"],
  );
  expect(await seen("sh check.sh", { "check.sh": "outer" })).toBe("called");
});

it("does not show a program because the model's code names it", async () => {
  homeWith({ "bin/deploy": script("echo ran") }, ["bin"]);
  const { run, workspace } = openExecutor(BUBBLEWRAP);
  const ended = await run(workspace({ "check.sh": ":" }), "sh check.sh", { "check.sh": "deploy" });
  expect(ended.stderr).toMatch(/deploy: .*not found/);
});
