import picomatch from "picomatch";
import type { Tree } from "../schema/tree.js";
import { pick } from "./draft.js";

const anywhere = (patterns: string[], nocase = false): picomatch.Matcher =>
  picomatch(
    patterns.map((pattern) => `**/${pattern}`),
    { dot: true, nocase },
  );

const inTestFolder = anywhere(
  ["{test,tests,spec,specs,e2e,testdata,fixtures}/**/*", "__{tests,snapshots,mocks,fixtures}__/**/*"],
  true,
);
const hasTestName = anywhere([
  "{test,tests}[._-]*",
  "*[._-]{test,tests,spec,test-d}.*",
  "*{Test,Tests}.{java,kt}",
  "conftest.py",
]);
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
  return inTestFolder(path) || hasTestName(path);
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
