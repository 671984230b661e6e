import { shellWord } from "../../base/plain-text.js";
import type { Ecosystem, PackageFolder } from "./ecosystem.js";

const PYPROJECT = "pyproject.toml";
const MANIFESTS = [PYPROJECT, "setup.py", "setup.cfg"];
const TEST_FILE = /(^|\/)(test[^/]*|[^/]*_test)\.py$/;
const REQUIREMENTS = /^(tests?\/|(dev|tests?)[-_])?requirements([-_./](base|dev|tests?|testing))?\.txt$/;
const TEST_GROUP = /^(tests?|testing)$/;

/** uv, Poetry and pip. Each makes a `.venv`, with the project installed as editable and with pytest. */
export const python: Ecosystem = {
  sources: /\.pyi?$/,
  commandsIn(folder) {
    const isPackage = MANIFESTS.some((name) => folder.has(name));
    const tests = folder.list(TEST_FILE);
    if (!isPackage && !(folder.isRoot && tests.length > 0)) return undefined;
    const packages = pipArguments(folder);
    const usesPytest = tests.some((path) => /\bpytest\b|^(async )?def test/m.test(folder.text(path)));
    if (packages.length === 0 && !usesPytest) return { test: "python3 -m unittest" };
    // A threshold of coverage cannot be met by a part of the tests.
    const measuresCoverage = [PYPROJECT, "setup.cfg", "pytest.ini"].some((name) => folder.text(name).includes("--cov"));
    return {
      setup: setupOf(folder, packages),
      setupIsForRunner: packages.length === 0,
      test: `python -m pytest${measuresCoverage ? " --no-cov" : ""}`,
    };
  },
};

function setupOf(folder: PackageFolder, packages: string[]): string {
  const fetched = (tool: string): string =>
    `python3 -m venv "$TMPDIR/tools" && "$TMPDIR/tools/bin/pip" install ${tool} && PATH="$PATH:$TMPDIR/tools/bin"`;
  const extras = extrasOf(folder).map((extra) => ` --extra ${shellWord(extra)}`);
  if (folder.upwards().some((each) => each.has("uv.lock"))) {
    const groups = groupsOf(folder).map((group) => ` --group ${shellWord(group)}`);
    const settings = 'export UV_CACHE_DIR="$PATCHBENCH_DOWNLOADS/uv" UV_PROJECT_ENVIRONMENT="$PWD/.venv"';
    return `${fetched("uv")} && ${settings} && uv sync${[...extras, ...groups].join("")} && uv pip install pytest`;
  }
  if (folder.has("poetry.lock") || folder.value(PYPROJECT, "tool", "poetry")) {
    const venv = "python3 -m venv .venv && . .venv/bin/activate";
    return `${fetched("poetry")} && ${venv} && poetry install --all-extras && pip install pytest`;
  }
  return `python3 -m venv .venv && pip install ${[...packages, "pytest"].map(shellWord).join(" ")}`;
}

function pipArguments(folder: PackageFolder): string[] {
  const extras = extrasOf(folder);
  const listed = (...keys: string[]): string[] =>
    [folder.value(PYPROJECT, ...keys)].flat().filter((item) => typeof item === "string");
  const hasSourceFolder = folder.has(PYPROJECT) && folder.list(/^src\//).length > 0;
  const isInstallable = folder.has("setup.py") || folder.value(PYPROJECT, "build-system") || hasSourceFolder;
  const own = isInstallable
    ? ["-e", extras.length > 0 ? `.[${extras.join(",")}]` : "."]
    : [
        ...listed("project", "dependencies"),
        ...extras.flatMap((extra) => listed("project", "optional-dependencies", extra)),
      ];
  return [
    ...own,
    ...folder.list(REQUIREMENTS).flatMap((path) => ["-r", path]),
    ...groupsOf(folder).flatMap((group) => listed("dependency-groups", group)),
  ];
}

function extrasOf(folder: PackageFolder): string[] {
  const older = /extras_require.*/s.exec(`${folder.text("setup.py")}\n${folder.text("setup.cfg")}`)?.[0] ?? "";
  const named = [...older.matchAll(/(?:^|["'])(\w+)["']?\s*[=:]/gm)].map(([, name = ""]) => name);
  return forTesting([...folder.keys(PYPROJECT, "project", "optional-dependencies"), ...named]);
}

function groupsOf(folder: PackageFolder): string[] {
  return forTesting(folder.keys(PYPROJECT, "dependency-groups"));
}

/** A `dev` group also holds linters and the like, so it is taken only where the tests have none of their own. */
function forTesting(names: string[]): string[] {
  const own = names.filter((name) => TEST_GROUP.test(name));
  return [...new Set(own.length > 0 ? own : names.filter((name) => name === "dev"))];
}
