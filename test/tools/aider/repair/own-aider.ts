import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { packagePath } from "../../../../src/base/package.js";
import { findAider } from "../../../../src/tools/aider/install.js";
import { MAIN } from "../../../support/cli.js";
import { folderWith } from "../../../support/folders.js";
import { serve } from "../../../support/serve.js";

const NOTHING_OUTSIDE =
  "--no-check-update --no-show-release-notes --no-analytics --no-show-model-warnings --no-detect-urls --disable-playwright";
const MODEL = "openai/scripted";
const COMMIT_MESSAGE = "Change the cart";

/** A person's repository and empty home folder, and a scripted model that gives these replies in turn. */
export async function ownProject(
  files: Record<string, string | Uint8Array>,
  replies: Array<string | (() => string)> = [],
) {
  const repo = folderWith({ ".gitignore": ".aider*\n", ...files });
  const home = folderWith({
    "metadata.json": JSON.stringify({ [MODEL]: { max_input_tokens: 100_000, mode: "chat" } }),
    ".gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n",
  });
  /** The last message of each request, other than those for a commit's message. */
  const asked: string[] = [];
  const server = await serve(({ messages }) => {
    if (/commit message/.test(messages[0]?.content ?? "")) return COMMIT_MESSAGE;
    asked.push(messages.at(-1)?.content ?? "");
    const reply = replies[asked.length - 1] ?? "I have nothing to add.";
    return typeof reply === "string" ? reply : reply();
  });
  const { python } = await findAider();
  const env = {
    ...server.env,
    PATH: process.env.PATH,
    HOME: home,
    TERM: "xterm",
    COLUMNS: "300",
    PROMPT_TOOLKIT_NO_CPR: "1",
    PATCHBENCH_AIDER: python,
    // A busy machine must not fail a test.
    PATCHBENCH_REPAIR_SECONDS: "300",
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
    HF_HUB_OFFLINE: "1",
    BROWSER: "true",
  };
  const git = (...args: string[]): string => execFileSync("git", args, { cwd: repo, env, encoding: "utf8" }).trim();
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "--message", "Start");
  const switches = [
    ...NOTHING_OUTSIDE.split(" "),
    ...["--model", MODEL, "--model-metadata-file", join(home, "metadata.json"), "--map-tokens", "0"],
  ];
  const options = { cwd: repo, env, extendEnv: false, reject: false };

  /** `patchbench aider` in a pseudo-terminal. */
  function openTerminal(args: string[]) {
    const script = packagePath("test/tools/aider/repair/terminal.py");
    const child = execa(python, [script, process.execPath, MAIN, "aider", ...switches, ...args], options);
    onTestFinished(() => void child.kill());
    let shown = "";
    let seen = 0;
    let ended = false;
    child.stdout.setEncoding("utf8").on("data", (chunk) => {
      shown += chunk;
    });
    child.once("exit", () => {
      ended = true;
    });
    return {
      exit: child,
      type: (keys: string) => child.stdin.write(keys),
      /** Waits for this text, and returns what has been shown since the last wait. */
      async until(text: string): Promise<string> {
        for (;;) {
          const fresh = stripVTControlCharacters(shown).slice(seen);
          const at = fresh.indexOf(text);
          if (at !== -1) {
            seen += at + text.length;
            return fresh.slice(0, at + text.length);
          }
          if (ended) throw new Error(`Aider ended without showing "${text}":\n${fresh}`);
          await new Promise((resolve) => setTimeout(resolve, 20));
        }
      },
    };
  }

  return {
    repo,
    python,
    switches,
    options,
    asked,
    git,
    openTerminal,
    read: (path: string): string => readFileSync(join(repo, path), "utf8"),
  };
}
