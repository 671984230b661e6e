import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "../../../base/plain-text.js";
import { writeGitRepo } from "../../../exec/git-repo.js";
import type { ProxyHandlers } from "../../../model/proxy.js";
import { isPrivateFile } from "../../../scenario/read-folder.js";
import type { Blobs } from "../../../schema/blobs.js";
import type { Changes, Tree } from "../../../schema/tree.js";
import { type AiderTask, aiderCommand, CHAT_HISTORY, proxyVariables, TEST_COMMAND } from "../command.js";
import type { AiderProcess } from "./aider-process.js";
import { watchFolder } from "./snapshot.js";

/** One Aider in one throwaway repository. While it waits for the proxy it does nothing, so it can be looked at then. */
export interface AiderSession {
  run(handlers: ProxyHandlers): Promise<number>;
  /** To the repository, since the start. */
  changes(): Changes;
  /** What the chat history has gained since the last call. */
  news(): string;
  /** All that it printed. */
  output(): string;
}

export async function prepareSession(
  slot: AiderProcess,
  task: AiderTask,
  allFiles: Tree,
  blobs: Blobs,
): Promise<AiderSession> {
  const repo = join(slot.folder, "repo");
  // An earlier step's reply may have written one of the files from which Aider takes its settings.
  const files = Object.fromEntries(
    Object.entries(allFiles).filter(([path]) => !isPrivateFile(path) || task.readOnly.includes(path)),
  );
  await writeGitRepo(repo, files, task.readOnly, blobs);
  const command = aiderCommand(task, slot.aider);
  for (const [name, text] of Object.entries(command.files)) writeFileSync(join(slot.folder, name), text);
  if (task.testLoop) {
    mkdirSync(join(slot.folder, "bin"));
    const client = `#!/bin/sh\nexec ${shellWord(slot.python)} -I -S ${shellWord(join(slot.scripts, "run_tests.py"))}\n`;
    writeFileSync(join(slot.folder, "bin", TEST_COMMAND), client, { mode: 0o755 });
  }
  const read = (name: string): string =>
    existsSync(join(slot.folder, name)) ? readFileSync(join(slot.folder, name), "utf8") : "";
  let seen = 0;
  return {
    async run(handlers) {
      const { prefix, close } = slot.proxy.open(handlers);
      try {
        const env = {
          ...proxyVariables(`http://127.0.0.1:${slot.port}${prefix}`),
          PATCHBENCH_TESTS: `${slot.port} ${prefix}/run-tests`,
        };
        return await slot.run(command.args, env);
      } finally {
        close();
      }
    },
    changes: watchFolder(repo, files, blobs),
    news() {
      const history = read(CHAT_HISTORY);
      const added = history.slice(seen);
      seen = history.length;
      return added;
    },
    output: () => read("output.log"),
  };
}
