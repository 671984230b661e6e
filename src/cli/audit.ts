import type { Command } from "commander";
import { auditLogs } from "../history/audit.js";
import { auditText } from "../history/audit-text.js";
import { gitRoot } from "../history/git.js";
import { findLogs } from "../history/histories.js";
import { repositoryRoot } from "../history/repository.js";
import { formatOption } from "./options.js";
import { print, printJson, warn } from "./print.js";
import { terminal } from "./terminal.js";

interface Options {
  repo?: string;
  format: "text" | "json";
}

export function define(command: Command): void {
  command
    .argument("[history...]", "chat histories and --llm-history-file logs (default: those of the repository)")
    .option("--repo <dir>", "the repository whose commits the histories name")
    .addOption(formatOption())
    .action(async (paths: string[], options: Options) => {
      const root = repositoryRoot(options.repo);
      const hasCommits = gitRoot(root) !== undefined;
      if (options.repo && !hasCommits) warn(`${options.repo} is not a git repository, so it shows no earlier files.`);
      const isTheirs = hasCommits && (options.repo !== undefined || paths.length === 0);
      const audit = await auditLogs({ ...findLogs(paths, root), root: isTheirs ? root : undefined });
      if (options.format === "json") printJson(audit);
      else print(auditText(audit, terminal()));
    });
}
