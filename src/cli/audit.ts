import { dirname } from "node:path";
import type { Command } from "commander";
import { auditLogs } from "../history/audit/audit.js";
import { auditText } from "../history/audit/text.js";
import { findLogs } from "../history/find-logs.js";
import { gitRefusal, gitRoot } from "../history/repository/git.js";
import { repositoryRoot } from "../history/repository/root.js";
import type { Log } from "../tools/aider/logs/open.js";
import { formatOption } from "./options.js";
import { print, printJson, warn } from "./print.js";
import { terminal } from "./terminal.js";

interface Options {
  repo?: string;
  format: "text" | "json";
}

export function define(command: Command): void {
  command
    .argument(
      "[history...]",
      "chat histories, --llm-history-file logs, or folders to search for histories (default: the repository's)",
    )
    .option("--repo <dir>", "the repository whose commits the histories name (default: the one around each)")
    .addOption(formatOption())
    .action(audit);
}

async function audit(paths: string[], options: Options): Promise<void> {
  const root = repositoryRoot(options.repo);
  if (options.repo && !gitRoot(root)) warn(`${options.repo} is not a git repository, so it shows no earlier files.`);
  const { logs, fileLogs, passedOver } = findLogs(paths, root);
  for (const reason of passedOver) warn(reason);

  const isRootKnown = options.repo !== undefined || paths.length === 0;
  const rootOf = (log: Log): string | undefined => {
    const folder = isRootKnown ? root : dirname(log.path);
    return gitRoot(folder) && (isRootKnown ? root : gitRoot(folder));
  };
  for (const folder of new Set(logs.map(rootOf))) {
    const refusal = folder && gitRefusal(folder);
    if (refusal) warn(`git refuses to read ${folder}, so its commits are not used: ${refusal}`);
  }

  const result = await auditLogs({ logs, fileLogs, rootOf });
  if (options.format === "json") printJson(result);
  else print(auditText(result, terminal()));
}
