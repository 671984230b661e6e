import { cpSync, existsSync, renameSync } from "node:fs";
import { join, posix } from "node:path";
import { UserError } from "../../base/errors.js";
import type { Blobs } from "../../schema/blobs.js";
import type { Tree } from "../../schema/tree.js";
import { writeGitRepo } from "../git-repo.js";
import { type Execution, fillFolder, launch, outputOf, placesInside } from "../launch.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import { removeFolder } from "../sandbox/scratch.js";
import { outsideSystem, type Toolchain } from "../sandbox/toolchain.js";
import { errorLines } from "./error-lines.js";
import { holdsOnlyPackages, listFolder, venvsIn } from "./listing.js";
import { registrySettings, withoutPasswords } from "./registries.js";
import { type Installed, runFolder } from "./working-copy.js";

export interface SetupOrder {
  files: Tree;
  command: string;
  cwd: string;
  timeout: number;
  memory: number;
  toolchain: Toolchain;
  /** A folder for installers' caches, which goes from one setup to the next. No test sees it. */
  downloads?: string;
}

/** A setup command failed, or ran out of time. */
export class SetupError extends UserError {}

export interface Installation extends Installed {
  /** It holds packages, and nothing that was built from the project's own code. */
  onlyPackages: boolean;
  /** Folders of installed programs, from the run's folder. */
  programs: string[];
  /** Offline, Cargo and Maven find their packages only under the name of the mirror that sent them. */
  home: Record<string, string>;
}

/** MiB. Installers need more than tests do. */
const LEAST_MEMORY = 8192;
/** What a build that asks git for its version is told. It is high, since other packages may ask for a least version. */
const VERSION_TAG = "v999.0.0";

/** Runs a setup command with the network, and lists what it added to the files. */
export async function install(sandbox: Sandbox, blobs: Blobs, order: SetupOrder): Promise<Installation> {
  const { files, command, cwd, timeout, toolchain } = order;
  const registries = registrySettings();
  const home = { ...toolchain.home, ...registries.home };
  const folder = runFolder();
  const gitFolder = join(folder, "repo", ".git");
  await writeGitRepo(join(folder, "repo"), files, [], blobs);
  cpSync(join(gitFolder, "refs/heads/main"), join(gitFolder, "refs/tags", VERSION_TAG));
  fillFolder(folder, { files: {}, cwd, home }, blobs);
  if (order.downloads) renameSync(order.downloads, join(folder, "downloads"));
  // With nothing to stop it, a bare `pip install` would change the user's own Python.
  const guardsPython = !sandbox.confines && !/--user|--target/.test(command);
  const downloads = join(placesInside(sandbox, folder).root, "downloads");
  const ended = await launch(sandbox, folder, {
    command,
    cwd,
    network: true,
    limits: { timeout, memory: Math.max(order.memory, LEAST_MEMORY) },
    mounts: outsideSystem([...toolchain.mounts, ...registries.mounts]),
    env: {
      ...toolchain.env,
      ...registries.env,
      ...(guardsPython ? { PIP_REQUIRE_VIRTUALENV: "1" } : {}),
      PATCHBENCH_DOWNLOADS: downloads,
      PIP_CACHE_DIR: join(downloads, "pip"),
      POETRY_CACHE_DIR: join(downloads, "poetry"),
    },
    programs: programFolders(cwd, [posix.join("repo", cwd, ".venv")]),
  });
  if (order.downloads && existsSync(join(folder, "downloads"))) renameSync(join(folder, "downloads"), order.downloads);
  if (ended.exitCode !== 0 || ended.stopped) {
    removeFolder(folder);
    throw new SetupError(withoutPasswords(describeFailure(ended, command, timeout)));
  }
  removeFolder(join(folder, "tmp"));
  const given = [
    "repo/.git",
    ...Object.keys(files).map((path) => `repo/${path}`),
    ...Object.keys(home).map((path) => `home/${path}`),
  ];
  const listing = listFolder(folder, new Set(given));
  for (const name of listing.keys()) if (name !== "repo" && name !== "home") listing.delete(name);
  const repo = listing.get("repo");
  return {
    folder,
    listing,
    holdsOwnPath: !sandbox.remapsPaths,
    onlyPackages: !(repo instanceof Map) || holdsOnlyPackages(repo),
    programs: programFolders(cwd, venvsIn(listing, [posix.join("repo", cwd), "repo", "home"])),
    home: Object.fromEntries(Object.entries(registries.home).map(([path, text]) => [path, withoutPasswords(text)])),
  };
}

function describeFailure(ended: Execution, command: string, timeout: number): string {
  const output = outputOf(ended);
  const what = ended.stopped === "time" ? `takes more than ${timeout} s. Raise setup.timeout.` : `failed: ${command}`;
  const lines = [`the setup command ${what}`, errorLines(output), ended.stopped ? "" : adviceFor(output)];
  return lines.filter((line) => line !== "").join("\n");
}

function adviceFor(output: string): string {
  if (/: (command )?not found$/m.test(output)) return "Install that program, or put its folder on the PATH.";
  if (/\b(E40[13]|40[13] (Unauthorized|Forbidden))\b/.test(output)) {
    return "If the registry is private, list its token's variable, as in PATCHBENCH_SETUP_ENV=NPM_TOKEN.";
  }
  if (/ENOTFOUND|EAI_AGAIN|ECONNREFUSED|name resolution|resolve (host|address)|dial tcp|certificate/i.test(output)) {
    return "The registry could not be reached. Check the network, HTTPS_PROXY and SSL_CERT_FILE.";
  }
  return "Try the command in a fresh clone. To use another, give --setup to `scenarios new`, or change `setup` in scenario.yaml.";
}

function programFolders(cwd: string, venvs: string[]): string[] {
  const node = [posix.join("repo", cwd), "repo"].map((folder) => `${folder}/node_modules/.bin`);
  const home = [".local", ".cargo", "go"].map((folder) => `home/${folder}/bin`);
  return [...new Set([...venvs.map((venv) => `${venv}/bin`), ...node, ...home])];
}
