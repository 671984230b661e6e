import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "../../../base/plain-text.js";
import { gitRepoLayout } from "../../../exec/git-repo.js";
import { fileEntry } from "../../../exec/write-tree.js";
import type { ProxyHandlers } from "../../../model/proxy.js";
import { isPrivateFile } from "../../../scenario/read-folder.js";
import type { Blobs } from "../../../schema/blobs.js";
import type { Changes, Tree } from "../../../schema/tree.js";
import { type AiderTask, aiderCommand, CHAT_HISTORY, proxyVariables, TEST_COMMAND } from "../command.js";
import { hookVariables } from "../repair/hook.js";
import type { AiderProcess } from "./aider-process.js";
import { watchRepository } from "./snapshot.js";
import type { Surroundings } from "./surroundings.js";

/** One Aider in one throwaway repository. While it waits for the proxy it does nothing, so it can be looked at then. */
export interface AiderSession {
  run(handlers: ProxyHandlers): Promise<number>;
  /** To the repository, since the start. */
  changes(): Changes;
  /** What the chat history has gained since the last call. */
  readNewHistory(): string;
  /** All that it printed. */
  output(): string;
}

/** Lays out the throwaway repository and Aider's own files, ready to run. */
export async function prepareSession(
  launcher: AiderProcess,
  task: AiderTask,
  allFiles: Tree,
  blobs: Blobs,
): Promise<AiderSession> {
  // An earlier step's reply may have written one of the files from which Aider takes its settings.
  const files = Object.fromEntries(
    Object.entries(allFiles).filter(([path]) => !isPrivateFile(path) || task.readOnly.includes(path)),
  );
  const command = aiderCommand(task);
  const layout = await gitRepoLayout(files, task.readOnly, blobs, "repo/");
  for (const [name, text] of Object.entries(command.files)) layout.set(name, fileEntry(text));
  if (task.testLoop) layout.set(`bin/${TEST_COMMAND}`, fileEntry(testClient(launcher.surroundings), 0o755));
  launcher.layOut(layout);

  const read = (name: string): string => {
    const path = join(launcher.trial.path, name);
    // The model's code can run in a linter, and could leave a link here to a file that only patchbench may read.
    return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "";
  };
  let seen = 0;
  const readNewHistory = (): string => {
    const history = read(CHAT_HISTORY);
    const added = history.slice(seen);
    seen = history.length;
    return added;
  };
  return {
    async run(handlers) {
      const { prefix, close } = launcher.proxy.open(handlers);
      try {
        const address = `http://127.0.0.1:${launcher.port}${prefix}`;
        const env = {
          ...proxyVariables(address),
          ...(handlers.repair && hookVariables(address, launcher.surroundings.repairScripts)),
          PATCHBENCH_TESTS: `${launcher.port} ${prefix}/run-tests`,
        };
        return await launcher.run(command.args, env);
      } finally {
        close();
      }
    },
    changes: watchRepository(launcher.trial, files, blobs),
    readNewHistory,
    output: () => read("output.log"),
  };
}

/** The script behind Aider's test command. Sandboxes cannot nest, so it asks patchbench to run the tests. */
function testClient({ python, scripts }: Surroundings): string {
  return `#!/bin/sh\nexec ${shellWord(python)} -I -S ${shellWord(join(scripts, "run_tests.py"))}\n`;
}
