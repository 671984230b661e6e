import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { UserError } from "../../base/errors.js";
import { shorten } from "../../base/plain-text.js";
import type { Blobs } from "../../schema/blobs.js";
import type { Tree } from "../../schema/tree.js";
import { fillFolder, launch, outputOf } from "../launch.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import { removeFolder } from "../sandbox/scratch.js";
import { outsideSystem, type Toolchain } from "../sandbox/toolchain.js";
import { isLockFile } from "./manifests.js";
import { registrySettings, withoutPasswords } from "./registries.js";
import { type Installed, type Listing, runFolder } from "./working-copy.js";

export interface SetupOrder {
  files: Tree;
  command: string;
  cwd: string;
  timeout: number;
  memory: number;
  toolchain: Toolchain;
}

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

/** Runs a setup command with the network, and lists what it added to the files. */
export async function install(sandbox: Sandbox, blobs: Blobs, order: SetupOrder): Promise<Installation> {
  const { files, command, cwd, timeout, toolchain } = order;
  const registries = registrySettings();
  const home = { ...toolchain.home, ...registries.home };
  const folder = runFolder();
  fillFolder(folder, { files, cwd, home }, blobs);
  // With nothing to stop it, a bare `pip install` would change the user's own Python.
  const guardsPython = !sandbox.bubblewrap && !/--user|--target/.test(command);
  const ended = await launch(sandbox, folder, {
    command,
    cwd,
    network: true,
    limits: { timeout, memory: Math.max(order.memory, LEAST_MEMORY) },
    mounts: outsideSystem([...toolchain.mounts, ...registries.mounts]),
    env: { ...toolchain.env, ...registries.env, ...(guardsPython ? { PIP_REQUIRE_VIRTUALENV: "1" } : {}) },
    programs: programFolders(cwd, [posix.join("repo", cwd, ".venv")]),
  });
  if (ended.exitCode !== 0 || ended.stopped) {
    removeFolder(folder);
    const fault =
      ended.stopped === "time" ? `takes more than ${timeout} s. Raise setup.timeout.` : `failed: ${command}`;
    throw new UserError(withoutPasswords(`the setup command ${fault}\n${shorten(outputOf(ended), 2000)}`).trimEnd());
  }
  const given = [
    ...Object.keys(files).map((path) => `repo/${path}`),
    ...Object.keys(home).map((path) => `home/${path}`),
  ];
  const listing = list(folder, "", new Set(given));
  for (const name of listing.keys()) if (name !== "repo" && name !== "home") listing.delete(name);
  const repo = listing.get("repo");
  return {
    folder,
    listing,
    holdsOwnPath: !sandbox.bubblewrap,
    onlyPackages: !(repo instanceof Map) || holdsOnlyPackages(repo),
    programs: programFolders(cwd, venvsIn(listing, [posix.join("repo", cwd), "repo", "home"])),
    home: Object.fromEntries(Object.entries(registries.home).map(([path, text]) => [path, withoutPasswords(text)])),
  };
}

/** Follows no link. A folder that holds only what is left out is left out too. */
function list(root: string, folder: string, leftOut: Set<string>): Listing {
  const listing: Listing = new Map();
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = posix.join(folder, entry.name);
    if (leftOut.has(path)) continue;
    if (entry.isFile() || entry.isSymbolicLink()) listing.set(entry.name, entry.isFile() ? "file" : "link");
    if (!entry.isDirectory()) continue;
    const inner = list(root, path, leftOut);
    if (inner.size > 0 || readdirSync(join(root, path)).length === 0) listing.set(entry.name, inner);
  }
  return listing;
}

function holdsOnlyPackages(listing: Listing): boolean {
  return [...listing].every(([name, entry]) => {
    if (!(entry instanceof Map)) return isLockFile(name);
    return /^node_modules$|\.egg-info$/.test(name) || entry.has("pyvenv.cfg") || holdsOnlyPackages(entry);
  });
}

function venvsIn(listing: Listing, folders: string[]): string[] {
  return folders.flatMap((folder) => {
    let found: ReturnType<Listing["get"]> = listing;
    for (const name of folder.split("/")) found = found instanceof Map ? found.get(name) : undefined;
    if (!(found instanceof Map)) return [];
    return [...found].flatMap(([name, entry]) =>
      entry instanceof Map && entry.has("pyvenv.cfg") ? `${folder}/${name}` : [],
    );
  });
}

function programFolders(cwd: string, venvs: string[]): string[] {
  const node = [posix.join("repo", cwd), "repo"].map((folder) => `${folder}/node_modules/.bin`);
  const home = [".local", ".cargo", "go"].map((folder) => `home/${folder}/bin`);
  return [...new Set([...venvs.map((venv) => `${venv}/bin`), ...node, ...home])];
}
