import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { isWithin, namesIn } from "./programs.js";

/** A folder with one of these beside its `bin` was made by an installer, and holds nothing else. */
const MARKERS = [
  "include/node/node.h",
  "lib/python3*/os.py",
  "conda-meta",
  "pkg/tool",
  "lib/rustlib",
  "lib/ruby/gems",
  "lib/jvm.cfg",
  "bin/m2.conf",
  "lib/gradle-launcher*",
  "lib/gcc",
  "lib/clang",
  "share/cmake-*",
];

/** What a program may need from a folder that it shares with the user's own files. */
const LIBRARIES = [
  "pyvenv.cfg",
  "lib*/python3*",
  "lib/pypy3*",
  "include/python3*",
  "lib/node_modules",
  "include/node",
  "lib/*.so",
  "lib/*.so.*",
  "lib/*.jar",
  "lib/ruby/gems",
  "lib*/gcc",
  "lib/clang",
  "lib/rustlib",
  "share/cmake-*",
];

/** Where an installation keeps registry tokens, and conda its other environments. */
const SETTINGS = /^(\..*|etc|pip\.conf|condarc.*|envs|pkgs)$/;

/** What must be seen for the program at this path to run. The folder around it is shown only if it is no one's own. */
export function installationOf(program: string): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(program)?.[0];
  if (packages) return [packages];
  const homebrew = /^(.*)\/Cellar\//.exec(program)?.[1];
  if (homebrew) return ["Cellar", "opt", "lib"].map((name) => join(homebrew, name));
  const managed = /^.*\/\.?(asdf|mise)\/installs\/[^/]+\/[^/]+(?=\/)/.exec(program)?.[0];
  if (managed) return withoutSettings(managed);
  if (basename(dirname(program)) !== "bin") return [program];
  const prefix = dirname(dirname(program));
  return isInstallation(prefix)
    ? withoutSettings(prefix)
    : [program, ...LIBRARIES.flatMap((part) => glob(prefix, part))];
}

export function isInstallation(prefix: string): boolean {
  if (holdsOwnFiles(prefix) || existsSync(join(prefix, ".git"))) return false;
  return MARKERS.some((marker) => glob(prefix, marker).length > 0);
}

export function holdsOwnFiles(folder: string): boolean {
  return [join(homedir(), ".local"), process.cwd()].some((own) => isWithin(own, folder));
}

/** The paths under a folder that fit a pattern, in which `*` stands for part of a name. */
export function glob(folder: string, pattern: string): string[] {
  const [first = "", ...rest] = pattern.split("/");
  const fits = new RegExp(`^${first.replaceAll(".", "\\.").replaceAll("*", ".*")}$`);
  const paths = namesIn(folder).flatMap((name) => (fits.test(name) ? join(folder, name) : []));
  return rest.length === 0 ? paths : paths.flatMap((path) => glob(path, rest.join("/")));
}

function withoutSettings(prefix: string): string[] {
  const names = namesIn(prefix);
  if (!names.some((name) => SETTINGS.test(name))) return [prefix];
  return names.flatMap((name) => (SETTINGS.test(name) ? [] : join(prefix, name)));
}
