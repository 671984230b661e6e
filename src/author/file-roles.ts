import picomatch from "picomatch";
import { importedAmong, moduleName, NAMES_ITS_IMPORTS } from "../exec/runners/harness/imports.js";
import { declaresTests } from "../exec/runners/harness-files.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import type { Tree } from "../schema/tree.js";
import { pick } from "./draft.js";

const anywhere = (patterns: string[], nocase = false): picomatch.Matcher =>
  picomatch(
    patterns.map((pattern) => `**/${pattern}`),
    { dot: true, nocase },
  );

const inTestFolder = anywhere(
  ["{test,tests,e2e,testdata,fixtures}/**/*", "__{tests,snapshots,mocks,fixtures}__/**/*"],
  true,
);
const hasTestName = anywhere([
  "{test,tests}[._-]*",
  "*[._-]{test,tests,test-d}.*",
  "*{Test,Tests}.{java,kt}",
  "conftest.py",
]);
/** Ruby and JavaScript call a test a spec. In these languages, and as a folder among sources, it is a specification. */
const hasSpecName = anywhere(["*[._-]spec.*"]);
const inSpecFolder = anywhere(["{spec,specs}/**/*"], true);
const hasNoSpecs = anywhere(["*.{py,go,rs,java}"]);
const inSourceFolder = anywhere(["{src,lib}/**/*"]);
const isDocument = anywhere([
  "*.{md,markdown,rst,adoc}",
  "{doc,docs,.github,.changeset}/**/*",
  "{CHANGE,HISTORY,NEWS,AUTHORS,README}*",
]);
const isToolingOrCopy = anywhere([
  ".*",
  ".*/**/*",
  "{node_modules,vendor,third_party,dist,build,example,examples,bench,benches,benchmark,benchmarks,scripts}/**/*",
  "{setup,noxfile}.py",
  "*.{config,min,d,bench}.*",
]);
const hasMediaName = anywhere(
  ["*.{png,jpg,jpeg,gif,webp,avif,ico,bmp,woff,woff2,otf,ttf,eot,pdf,mp3,mp4,wav,ogg,webm}"],
  true,
);

/** Tests, and the data and helpers that only they use. */
export function isTestFile(path: string): boolean {
  const isSpec = hasSpecName(path) || (inSpecFolder(path) && !inSourceFolder(path));
  return inTestFolder(path) || hasTestName(path) || (isSpec && !hasNoSpecs(path));
}

/** Those of the paths that are only named like tests, as `test_runner.py` may be: the project's own code imports them. */
export function codeNamedLikeTests(paths: string[], files: Tree, blobs: Blobs): Set<string> {
  const candidates = paths.filter((path) => {
    const entry = files[path];
    if (!entry || !NAMES_ITS_IMPORTS.test(path) || !isTestFile(path) || inTestFolder(path)) return false;
    // Any other name in a folder of specs, and a bare `test`, is too common to tell an import by.
    const hasOwnName = /[._-](tests?|spec)$|^tests?[._-]/.test(moduleName(path));
    return hasOwnName && !declaresTests(path, blobText(blobs, entry.blob));
  });
  const code = Object.keys(files).filter((path) => NAMES_ITS_IMPORTS.test(path) && isOwnCode(path));
  return importedAmong(candidates, code, files, blobs);
}

export function isProse(path: string): boolean {
  return isDocument(path);
}

/** The project's own code, as against its tests, documents, tooling and what it has copied or built. */
export function isOwnCode(path: string): boolean {
  return !isTestFile(path) && !isProse(path) && !isToolingOrCopy(path);
}

/** Files that no model can write, and that hold none of a solution's code. */
export function isMedia(path: string): boolean {
  return hasMediaName(path);
}

/** Without the suites that are kept in the repository: they hold copies of it, and so the answers. */
export function withoutSuites(files: Tree): Tree {
  const suites = Object.keys(files).flatMap((path) => /^(.+\/)[^/]+\/scenario\.ya?ml$/.exec(path)?.[1] ?? []);
  return pick(files, (path) => !suites.some((suite) => path.startsWith(suite)));
}
