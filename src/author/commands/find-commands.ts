import { posix } from "node:path";
import { narrowCommand } from "../../exec/runners/command.js";
import type { Blobs } from "../../schema/blobs.js";
import type { Tree } from "../../schema/tree.js";
import { cargo } from "./cargo.js";
import { type Ecosystem, type PackageCommands, PackageFolder } from "./ecosystem.js";
import { go } from "./go.js";
import { node } from "./node.js";
import { python } from "./python.js";

const ECOSYSTEMS: Ecosystem[] = [node, python, go, cargo];
/** More would make a command that nobody can read. */
const MOST_NAMED_TESTS = 50;

export interface Commands {
  setup?: string;
  test: string;
  cwd?: string;
  setupIsForRunner?: boolean;
}

export interface CommandSearch {
  /** Files that show which package is meant, best first. */
  near: string[];
  /** The tests to run. With none, all of the package's. */
  testFiles: string[];
  /** The package's folder, where the user has named it. */
  cwd?: string;
}

/** How a project is installed and tested, from its own files. In a monorepo, the package nearest to `near`. */
export function findCommands(files: Tree, search: CommandSearch, blobs: Blobs): Commands | undefined {
  for (const path of search.near) {
    const ecosystem = ECOSYSTEMS.find(({ sources }) => sources.test(path));
    const folders = new PackageFolder(files, blobs, search.cwd ?? posix.dirname(path)).upwards();
    for (const folder of search.cwd === undefined ? folders : folders.slice(0, 1)) {
      const found = ecosystem?.commandsIn(folder);
      if (!found) continue;
      const test = [found.build ?? [], narrowed(found, search.testFiles, folder)].flat().join(" && ");
      return {
        setup: found.setup,
        setupIsForRunner: found.setupIsForRunner,
        test,
        cwd: folder.isRoot ? undefined : folder.path,
      };
    }
  }
  return undefined;
}

function narrowed({ test, narrowable = [test] }: PackageCommands, testFiles: string[], folder: PackageFolder): string {
  if (testFiles.length > MOST_NAMED_TESTS) return test;
  const project = { files: folder.files, blobs: folder.blobs, cwd: folder.path };
  const command = narrowable.map((each) => narrowCommand(each, testFiles, project)).find(Boolean) ?? test;
  // Vitest's type check is a linter too, unless there are tests of types to run.
  return /-d\.[cm]?ts/.test(command) ? command : command.replace(/ --typecheck(?= |$)/, "");
}
