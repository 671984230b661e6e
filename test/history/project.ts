import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, writeFiles } from "../support/folders.js";
import { announced, type Block, blockText, replied, said, typed, unmatched } from "./chat-text.js";
import { commitAll, git, repositoryWith } from "./repository.js";

interface Options {
  inGit?: boolean;
  commits?: boolean;
  format?: string;
}

/** A user's folder with a chat history, in which a test plays Aider's part. */
export class Project {
  readonly root: string;
  readonly #commits: boolean;

  constructor(files: Record<string, string>, { inGit = true, commits = inGit, format = "diff" }: Options = {}) {
    this.root = inGit ? repositoryWith({ ".gitignore": ".aider*\nsecret.py\n", ...files }) : folderWith(files);
    this.#commits = commits;
    this.log(announced(format));
  }

  read(path: string): string {
    return readFileSync(join(this.root, path), "utf8");
  }

  write(files: Record<string, string>): void {
    writeFiles(this.root, files);
  }

  /** Replaces the first match, as Aider does. */
  edit(path: string, from: string, to: string): void {
    this.write({ [path]: this.read(path).replace(from, () => to) });
  }

  log(text: string): void {
    appendFileSync(join(this.root, ".aider.chat.history.md"), text);
  }

  ask(message: string): this {
    this.log(typed(message));
    return this;
  }

  /** A reply of which some blocks do not match, and the others are written and committed. */
  reply({ lost = [], landed = [] }: { lost?: Block[]; landed?: Block[] }): this {
    for (const { path, search, replace } of landed) this.edit(path, search, replace);
    this.log(replied([...landed, ...lost].map(blockText).join("\n")));
    const applied = landed.map(({ path }) => `Applied edit to ${path}`);
    this.log(lost.length > 0 ? unmatched(lost, landed.length) : said(...new Set(applied)));
    if (landed.length > 0 && this.#commits) this.commit();
    return this;
  }

  commit(): void {
    commitAll(this.root);
    this.log(said(`Commit ${git(this.root, ["rev-parse", "--short", "HEAD"])} Edit`));
  }
}
