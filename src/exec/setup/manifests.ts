import { posix } from "node:path";
import { type Blobs, blobText } from "../../schema/blobs.js";
import type { Tree } from "../../schema/tree.js";

const LOCK_FILE = /(^|\/)([^/]*\.lockb?|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$/;
const MANIFEST = new RegExp(
  `(^|/)(${[
    "package\\.json|pnpm-workspace\\.yaml|\\.npmrc|\\.yarnrc(\\.yml)?|\\.pnpmfile\\.cjs|patches/.*|.*\\.prisma",
    "pyproject\\.toml|setup\\.(py|cfg)|Pipfile|tox\\.ini|[^/]*(requirements|constraints).*\\.(txt|in)",
    "Cargo\\.toml|rust-toolchain(\\.toml)?|go\\.(mod|work)|pom\\.xml|[^/]*\\.gradle(\\.kts)?|Gemfile|composer\\.json",
  ].join("|")})$`,
);

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path);
}

/** The files that say which packages a project needs. */
export function manifestsOf(files: Tree): Tree {
  return Object.fromEntries(Object.entries(files).filter(([path]) => isLockFile(path) || MANIFEST.test(path)));
}

/** Equal for trees from which a setup command installs the same packages: by their manifests and the files it names. */
export function packagesKey(files: Tree, command: string, blobs: Blobs): string {
  const named = filesNamedBy(/\b(make|just)\b/.test(command) ? `${command} Makefile justfile` : command, files);
  const entries = Object.entries({ ...manifestsOf(files), ...named }).map(([path, { blob }]) =>
    // A module's own name has no bearing on Go's caches.
    path === "go.mod" ? blobText(blobs, blob).replace(/^module .*/m, "") : `${path} ${blob}`,
  );
  return entries.sort().join("\n");
}

/** The files whose names stand in a command, from whichever folder it runs in. */
export function filesNamedBy(command: string, files: Tree): Tree {
  const names = new Set(command.split(/[\s;&|<>()'"=]+/).map((word) => posix.basename(word)));
  return Object.fromEntries(Object.entries(files).filter(([path]) => names.has(posix.basename(path))));
}
