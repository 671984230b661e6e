import { posix } from "node:path";
import picomatch from "picomatch";
import type { Tree } from "../../schema/tree.js";

const byName = (...names: string[]): ((path: string) => boolean) => {
  const matches = picomatch(
    names.map((name) => `**/${name}`),
    { dot: true },
  );
  return (path) => matches(path);
};

export const isLockFile = byName("*.{lock,lockb}", "{package-lock,npm-shrinkwrap}.json", "pnpm-lock.yaml", "go.sum");

export const isRequirementsFile = byName("*{requirements,constraints}*.{txt,in}", "requirements/**/*.{txt,in}");

const isProjectFile = byName(
  "{package.json,pnpm-workspace.yaml,.npmrc,.yarnrc,.yarnrc.yml,.pnpmfile.cjs,*.prisma}",
  "patches/**",
  "{pyproject.toml,setup.py,setup.cfg,Pipfile,tox.ini}",
  "{Cargo.toml,rust-toolchain,rust-toolchain.toml,go.mod,go.work}",
  "{pom.xml,*.gradle,*.gradle.kts,Gemfile,composer.json}",
);

/** The files that say which packages a project needs. */
export function manifestsOf(files: Tree): Tree {
  const isManifest = (path: string): boolean => isLockFile(path) || isRequirementsFile(path) || isProjectFile(path);
  return Object.fromEntries(Object.entries(files).filter(([path]) => isManifest(path)));
}

/** The files whose names stand in a command, from whichever folder it runs in. */
export function filesNamedBy(command: string, files: Tree): Tree {
  const names = new Set(command.split(/[\s;&|<>()'"=]+/).map((word) => posix.basename(word)));
  return Object.fromEntries(Object.entries(files).filter(([path]) => names.has(posix.basename(path))));
}
