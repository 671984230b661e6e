import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { decodeText } from "../../base/text.js";
import type { Blobs } from "../../schema/blobs.js";
import type { Tree } from "../../schema/tree.js";
import { filesNamedBy, isRequirementsFile, manifestsOf } from "./manifests.js";

const DESCRIPTION = ["description", "keywords", "authors", "maintainers", "classifiers", "urls", "homepage"];
const CHECKERS = ["ruff", "black", "isort", "mypy", "pyright", "pylint", "pytest", "coverage", "pyproject-fmt"];

/** For each manifest, the keys that change often and have no bearing on what is installed. */
const INERT_KEYS: Record<string, string[]> = {
  "package.json": ["version", ...DESCRIPTION],
  "pyproject.toml": [...DESCRIPTION.map((key) => `project.${key}`), ...CHECKERS.map((tool) => `tool.${tool}`)],
  "Cargo.toml": ["version", "metadata", ...DESCRIPTION].map((key) => `package.${key}`),
};

/** Manifests that count only where the command calls their tool. */
const OTHER_TOOLS: Record<string, RegExp> = { "tox.ini": /\btox\b/, "flake.lock": /\bnix\b/ };

/** Equal for trees from which a setup command installs the same packages: by their manifests and the files it names. */
export function packagesKey(files: Tree, command: string, blobs: Blobs): string {
  const named = filesNamedBy(/\b(make|just)\b/.test(command) ? `${command} Makefile justfile` : command, files);
  const texts = Object.entries({ ...manifestsOf(files), ...named }).map(([path, { blob }]) => ({
    path,
    blob,
    text: decodeText(blobs.get(blob)),
  }));
  const entries = texts.flatMap(({ path, blob, text }) => {
    if (named[path]) return `${path} ${blob}`;
    const name = posix.basename(path);
    if (OTHER_TOOLS[name]?.test(command) === false) return [];
    // The documentation's requirements count only where the command names them.
    if (isRequirementsFile(path) && /(^|\/)docs?\//.test(path)) return [];
    return `${path} ${essenceOf(name, text) ?? blob}`;
  });
  return entries.sort().join("\n");
}

function essenceOf(name: string, text: string): string | undefined {
  // A module's own name has no bearing on Go's caches. Nor has a Go version before 1.21, which fetches no toolchain.
  if (name === "go.mod") return text.replace(/^module .*|^go 1\.(1?\d|20)$/gm, "");
  const inert = INERT_KEYS[name];
  if (!inert) return undefined;
  try {
    const data: unknown = name.endsWith(".json") ? JSON.parse(text) : parseToml(text);
    for (const key of inert) {
      const [first = "", second] = key.split(".");
      const parent: unknown = second ? Reflect.get(Object(data), first) : data;
      Reflect.deleteProperty(Object(parent), second ?? first);
    }
    return JSON.stringify(data);
  } catch {
    return undefined;
  }
}
