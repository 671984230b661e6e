import { readFileSync } from "node:fs";
import { join } from "node:path";
import JSON5 from "json5";
import { providerOf } from "../../model/provider.js";
import { type AiderArm, isScripted, type Job, type JsonObject, type Model } from "../../schema/job.js";
import type { Aider } from "./inspect.js";

/** What Aider is asked to do in one step. */
export interface AiderTask {
  job: Job & { arm: AiderArm };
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
/** The proxy decides when to give up. */
const PATIENT = "--timeout 1000000";

const SHARED_PARAMS = "aider/extra_params";

export function aiderCommand({ job, message, editable, readOnly, testLoop }: AiderTask, aider?: Aider): AiderCommand {
  const { model, arm } = job;
  const editor = arm.editorModel ?? model;
  const metadata = Object.fromEntries([editor, model].map((each) => [aiderName(each), metadataOf(each, aider)]));
  return {
    files: {
      // A message that starts with / or ! would run as a command.
      "message.txt": /^[/!]/.test(message) ? ` ${message}` : message,
      "model-settings.yml": JSON.stringify(modelSettings(job), null, 1),
      "model-metadata.json": JSON.stringify(metadata, null, 1),
      "config.yml": JSON.stringify(arm.config, null, 1),
    },
    // Of two settings the later counts, so the user's come first.
    args: [
      ...arm.args,
      ...[NOTHING_OUTSIDE, HEADLESS, NO_SIDE_CALLS, PATIENT].flatMap((flags) => flags.split(" ")),
      "--config",
      "../config.yml",
      "--message-file",
      "../message.txt",
      "--model-settings-file",
      "../model-settings.yml",
      "--model-metadata-file",
      "../model-metadata.json",
      "--chat-history-file",
      `../${CHAT_HISTORY}`,
      "--input-history-file",
      "../input-history",
      "--model",
      aiderName(model),
      "--weak-model",
      aiderName(model),
      "--editor-model",
      aiderName(editor),
      ...(arm.format === "auto" ? [] : ["--edit-format", arm.format]),
      ...(testLoop ? ["--auto-test", "--test-cmd", TEST_COMMAND] : []),
      ...readOnly.map((path) => `--read=./${path}`),
      ...editable.map((path) => `--file=./${path}`),
    ],
  };
}

/** The variables that point Aider at the proxy. The keys are placeholders: only the proxy has the real ones. */
export function proxyVariables(address: string): Record<string, string> {
  return {
    OPENAI_API_BASE: `${address}/v1`,
    OPENROUTER_API_BASE: `${address}/api/v1`,
    ANTHROPIC_API_BASE: address,
    OLLAMA_API_BASE: address,
    OPENAI_API_KEY: "none",
    OPENROUTER_API_KEY: "none",
    ANTHROPIC_API_KEY: "none",
  };
}

export function aiderName(model: Model): string {
  return isScripted(model) ? `openai/scripted-${providerOf(model.id).name}` : model.id;
}

/** The user's entries, and one that gives every model the run's sampling, where theirs does not set its own. */
function modelSettings({ model, arm, seed }: AiderTask["job"]): JsonObject[] {
  const providers = [model, arm.editorModel ?? model].map(({ id }) => providerOf(id).prefix);
  const ours: JsonObject = {
    temperature: model.temperature,
    max_tokens: model.maxTokens,
    // One entry serves an architect and its editor, and each provider refuses the other's parameters.
    ...(providers.every((prefix) => prefix === "ollama_chat") ? { num_ctx: model.context } : {}),
    ...(providers[0] === providers[1] ? model.params : {}),
  };
  const paramsOf = (name: string): JsonObject =>
    (arm.modelSettings.findLast((entry) => entry.name === name)?.extra_params ?? {}) as JsonObject;
  for (const key of Object.keys(paramsOf(aiderName(model)))) delete ours[key];
  if (arm.modelSettings.some((entry) => entry.name === aiderName(model) && "use_temperature" in entry))
    delete ours.temperature;
  return [
    ...arm.modelSettings.filter((entry) => entry.name !== SHARED_PARAMS),
    { name: SHARED_PARAMS, extra_params: { ...ours, ...paramsOf(SHARED_PARAMS), seed, max_retries: 0 } },
  ];
}

const bundled = new WeakMap<Aider, Record<string, JsonObject>>();

/**
 * With no entry for a model, Aider would download a price list. What litellm knows of a model wins over this entry,
 * but the entry wins over Aider's own list, so that is copied.
 */
function metadataOf(model: Model, aider?: Aider): JsonObject {
  const limits = { max_input_tokens: model.context, max_output_tokens: model.maxTokens, max_tokens: model.maxTokens };
  if (!aider) return { ...limits, mode: "chat" };
  const known =
    bundled.get(aider) ??
    JSON5.parse<Record<string, JsonObject>>(readFileSync(join(aider.source, "resources/model-metadata.json"), "utf8"));
  bundled.set(aider, known);
  return known[aiderName(model)] ?? { ...limits, mode: "chat" };
}
