import { posix } from "node:path";
import { shellWord } from "../../base/plain-text.js";
import type { Ecosystem, PackageFolder } from "./ecosystem.js";

const MANIFEST = "package.json";
const INSTALL_ROOTS = [
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  "yarn.lock",
  "package-lock.json",
  "npm-shrinkwrap.json",
];
const RUNNERS = { vitest: "vitest run", jest: "jest", mocha: "mocha" };
/** The pnpm that reads each version of its lock file. */
const PNPM_FOR_LOCK: Record<string, string> = { "5.3": "6", "5.4": "7", "6.0": "8", "6.1": "8" };

/** npm, pnpm and Yarn, with their workspaces. */
export const node: Ecosystem = {
  sources: /\.([cm]?[jt]sx?|vue|svelte|snap)$/,
  commandsIn(folder) {
    if (!folder.has(MANIFEST) && !folder.isRoot) return undefined;
    const script = String(folder.value(MANIFEST, "scripts", "test") ?? "no test specified");
    const runners = Object.entries(RUNNERS).filter(([name]) => dependenciesOf(folder).includes(name));
    const usesNodeTest = folder.list(/test.*\.[cm]?[jt]s$/).some((path) => folder.text(path).includes("node:test"));
    const narrowable = [
      ...(script.includes("no test specified") ? [] : ["npm test"]),
      ...runners.map(([, command]) => command),
      ...(usesNodeTest ? ["node --test"] : []),
    ];
    const [test] = narrowable;
    if (!test) return undefined;
    const builds = unbuiltDependencies(folder).map(
      (each) => `npm run --prefix ${shellWord(folder.pathTo(each))} build`,
    );
    return { setup: setupOf(folder), build: builds.join(" && ") || undefined, test, narrowable };
  },
};

function setupOf(folder: PackageFolder): string | undefined {
  const isInstallRoot = (each: PackageFolder): boolean =>
    INSTALL_ROOTS.some((name) => each.has(name)) || each.value(MANIFEST, "workspaces") !== undefined;
  const root = folder.upwards().find(isInstallRoot) ?? folder;
  if (dependenciesOf(folder).length === 0 && dependenciesOf(root).length === 0) return undefined;
  const install = installCommand(root);
  return root.path === folder.path ? install : `cd ${shellWord(folder.pathTo(root))} && ${install}`;
}

/** pnpm and Yarn are fetched in the project's own version: another may refuse the lock file of an old commit. */
function installCommand(root: PackageFolder): string {
  const named = /^(pnpm|yarn)@((\d+)\.\d+\.\d+)/.exec(String(root.value(MANIFEST, "packageManager")));
  const [, manager, version, major] = named ?? [];
  const fetched = (tool: string): string => `npm install --global --prefix ~/.local ${tool}`;
  if (manager === "pnpm" || root.has("pnpm-lock.yaml") || root.has("pnpm-workspace.yaml")) {
    const lockVersion = /^lockfileVersion: ['"]?([\d.]+)/m.exec(root.text("pnpm-lock.yaml"))?.[1] ?? "";
    // Early releases of pnpm 7 and 8 do not run on Node 20. Later ones insist on the very version.
    const wanted = (Number(major) >= 9 ? version : major) ?? PNPM_FOR_LOCK[lockVersion] ?? "10";
    return `${fetched(`pnpm@${wanted}`)} && pnpm install --no-frozen-lockfile --store-dir "$PATCHBENCH_DOWNLOADS/pnpm"`;
  }
  if (Number(major) >= 2 || root.text("yarn.lock").includes("__metadata:")) {
    const settings = 'YARN_NODE_LINKER=node-modules YARN_GLOBAL_FOLDER="$PATCHBENCH_DOWNLOADS/yarn"';
    return `${fetched(`@yarnpkg/cli-dist@${major ?? "4"}`)} && ${settings} yarn install --no-immutable`;
  }
  if (manager === "yarn" || root.has("yarn.lock")) {
    return `${fetched("yarn@1")} && yarn install --ignore-engines --cache-folder "$PATCHBENCH_DOWNLOADS/yarn"`;
  }
  return 'npm install --no-audit --no-fund --cache "$PATCHBENCH_DOWNLOADS/npm"';
}

/** The workspace's packages that this one imports in their built form, each after those that it needs. */
function unbuiltDependencies(folder: PackageFolder): PackageFolder[] {
  const manifests = folder.at(".").list(/\/package\.json$/);
  const packages = manifests.map((path) => folder.at(posix.dirname(path)));
  const byName = new Map(packages.map((each) => [each.value(MANIFEST, "name"), each]));
  const seen = new Set([folder.path]);
  const neededBy = (user: PackageFolder): PackageFolder[] =>
    dependenciesOf(user).flatMap((name) => {
      const needed = byName.get(name);
      if (!needed || seen.has(needed.path)) return [];
      seen.add(needed.path);
      return [...neededBy(needed), needed];
    });
  return neededBy(folder).filter(needsBuild);
}

function needsBuild(folder: PackageFolder): boolean {
  const entries = JSON.stringify([folder.value(MANIFEST, "main"), folder.value(MANIFEST, "exports")]);
  const files = [...entries.matchAll(/"([^"*]+\.[cm]?js)"/g)].map(([, path = ""]) => path);
  return folder.value(MANIFEST, "scripts", "build") !== undefined && files.some((path) => !folder.has(path));
}

function dependenciesOf(folder: PackageFolder): string[] {
  return ["dependencies", "devDependencies"].flatMap((key) => folder.keys(MANIFEST, key));
}
