import {
  editorModelOf,
  formatOf,
  isScripted,
  type Job,
  type JsonObject,
  type Model,
  ownSettingsOf,
} from "../../schema/job.js";

/** What Aider is asked to do in one step. */
export interface AiderTask {
  job: Job;
  message: string;
  editable: string[];
  readOnly: string[];
  testLoop: boolean;
}

/** Aider's arguments, and the files that they name. Both are relative to a repository that lies beside those files. */
export interface AiderCommand {
  args: string[];
  files: Record<string, string>;
}

export const CHAT_HISTORY = "chat-history.md";
export const TEST_COMMAND = "run-tests";

const NOTHING_OUTSIDE =
  "--no-check-update --no-show-release-notes --no-analytics --no-show-model-warnings --no-detect-urls --disable-playwright";
const HEADLESS = "--yes-always --no-pretty --no-fancy-input --no-gitignore";
const NO_SIDE_CALLS = "--no-auto-commits --no-dirty-commits --max-chat-history-tokens 1000000";

/** The run's own settings, such as `--temperature`, are not here. They are laid over each call outside the sandbox. */
export function aiderCommand({ job, message, editable, readOnly, testLoop }: AiderTask): AiderCommand {
  const { model, arm } = job;
  const own = ownSettingsOf(arm);
  const editor = editorModelOf(arm) ?? model;
  const format = formatOf(arm) ?? "auto";
  const metadata = Object.fromEntries([editor, model].map((each) => [aiderName(each), metadataOf(each)]));
  const options = {
    config: "../config.yml",
    "message-file": "../message.txt",
    "model-settings-file": "../model-settings.yml",
    "model-metadata-file": "../model-metadata.json",
    "chat-history-file": `../${CHAT_HISTORY}`,
    "input-history-file": "../input-history",
    model: aiderName(model),
    "weak-model": aiderName(model),
    "editor-model": aiderName(editor),
  };
  return {
    files: {
      // A message that starts with / or ! would run as a command.
      "message.txt": /^[/!]/.test(message) ? ` ${message}` : message,
      "model-settings.yml": JSON.stringify(own.modelSettings, null, 1),
      "model-metadata.json": JSON.stringify(metadata, null, 1),
      "config.yml": JSON.stringify(own.config, null, 1),
    },
    // Of two settings the later counts, so the user's come first.
    args: [
      ...own.args,
      ...[NOTHING_OUTSIDE, HEADLESS, NO_SIDE_CALLS].flatMap((flags) => flags.split(" ")),
      ...Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]),
      ...(format === "auto" ? [] : ["--edit-format", format]),
      ...(testLoop ? ["--auto-test", "--test-cmd", TEST_COMMAND] : []),
      ...readOnly.map((path) => `--read=./${path}`),
      ...editable.map((path) => `--file=./${path}`),
    ],
  };
}

/** The variables that point `model_relay.py` at the proxy. */
export function proxyVariables(address: string): Record<string, string> {
  // Without this key, Aider would open a browser to log in. Only the proxy has the real one.
  return { PATCHBENCH_MODEL: `${address}/completion`, OPENROUTER_API_KEY: "none" };
}

export function aiderName(model: Model): string {
  return isScripted(model) ? `openai/${model.id.replace("/", "-")}` : (model.resolved?.id ?? model.id);
}

/** The two facts about a model that change what Aider does: the size of its map, and whether it continues a reply. */
function metadataOf({ context, resolved }: Model): JsonObject {
  return {
    mode: "chat",
    max_input_tokens: context ?? resolved?.maxInputTokens ?? null,
    supports_assistant_prefill: resolved?.prefill ?? false,
  };
}
