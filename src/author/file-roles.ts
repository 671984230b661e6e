import type { Tree } from "../schema/tree.js";
import { pick } from "./draft.js";

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__|__fixtures__|testdata|fixtures|e2e)\//i;
const TEST_NAME = /(^|\/)(tests?[._-][^/]*|conftest\.py|[^/]*[._-](tests?|spec|test-d)\.[^/]+|[^/]*Tests?\.(java|kt))$/;
const PROSE = /\.(md|rst|adoc)$|(^|\/)(docs?|\.github|\.changeset)\/|(^|\/)(CHANGE|HISTORY|NEWS|AUTHORS|README)[^/]*$/;
const ASIDE =
  /(^|\/)(\.[^/]+|node_modules|vendor|third_party|dist|build|examples?|bench(marks?)?|scripts)\/|(^|\/)(\.[^/]+|setup\.py|noxfile\.py)$|\.(config|min|d|bench)\.[^./]+$/;
const MEDIA = /\.(png|jpe?g|gif|webp|avif|ico|bmp|woff2?|[ot]tf|eot|pdf|mp[34]|wav|ogg|webm)$/i;

/** Tests, and the data and helpers that only they use. */
export function isTestFile(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(path);
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

/** The project's own code, as against its tests, documents, tooling and what it has copied or built. */
export function isOwnCode(path: string): boolean {
  return !isTestFile(path) && !isProse(path) && !ASIDE.test(path);
}

/** Files that no model can write, and that hold none of a solution's code. */
export function isMedia(path: string): boolean {
  return MEDIA.test(path);
}

/** Without the suites that are kept in the repository: they hold copies of it, and so the answers. */
export function withoutSuites(files: Tree): Tree {
  const suites = Object.keys(files).flatMap((path) => /^(.+\/)[^/]+\/scenario\.ya?ml$/.exec(path)?.[1] ?? []);
  return pick(files, (path) => !suites.some((suite) => path.startsWith(suite)));
}
