import { Executor, type ExecutorOptions, type Workspace } from "../../src/exec/executor.js";
import { type Sandbox, UNCONFINED } from "../../src/exec/sandbox/sandbox.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { withText } from "../../src/schema/tree.js";

type Texts = Record<string, string>;

/** An executor, and short ways to run things in it. */
export function openExecutor(sandbox: Sandbox = UNCONFINED, options: ExecutorOptions = {}) {
  const blobs = memoryBlobs();
  const executor = new Executor(sandbox, blobs, options);
  const tree = (texts: Texts) => withText({}, texts, blobs);
  const workspace = (texts: Texts, test: Partial<Workspace["test"]> = {}, setup?: string): Workspace => ({
    files: tree(texts),
    test: { command: ":", report: "tap", timeout: 60, memory: 1024, ...test },
    setup: setup === undefined ? undefined : { command: setup, timeout: 300 },
  });
  const run = (place: Workspace, command: string, changed: Texts = {}) =>
    executor.run(place, { files: { ...place.files, ...tree(changed) }, command, fresh: true });
  return {
    blobs,
    executor,
    tree,
    workspace,
    run,
    sh: (command: string, texts: Texts = {}, test = {}) => run(workspace(texts, test), command),
  };
}
