import { z } from "zod";
import { UserError } from "../../base/errors.js";
import { reachesOutside } from "../../model/run-settings.js";
import { AIDER_FORMATS, type JsonObject } from "../../schema/job.js";

/** Settings of Aider's that a trial cannot take, with the reason. */
const REFUSED: Array<[names: string, reason: string]> = [
  ["openai-api-key anthropic-api-key api-key set-env env-file", "keys and variables stay with the proxy"],
  [
    "openai-api-base openai-api-type openai-api-version openai-api-deployment-id openai-organization-id verify-ssl",
    "Aider reaches only the proxy; set the endpoint in the environment or in patchbench.yaml",
  ],
  [
    "model weak-model alias opus sonnet haiku 4 4o mini 4-turbo 35turbo 35-turbo 3 deepseek o1-mini o1-preview",
    "choose the model with -m",
  ],
  ["editor-model", "use patchbench's own --editor-model"],
  ["edit-format chat-mode architect", "the arm sets the edit format; aider:auto takes it from your config file"],
  ["timeout", "use --request-timeout"],
  ["test-cmd auto-test", "use --test-loop"],
  ["config model-settings-file model-metadata-file", "use --aider-config and --model-settings"],
  [
    "read file aiderignore subtree-only add-gitignore-files",
    "the scenario chooses the files; add a document with patchbench's --read",
  ],
  ["auto-commits dirty-commits max-chat-history-tokens cache-keepalive-pings", "it makes side calls to the model"],
  [
    "analytics analytics-log analytics-disable analytics-posthog-host analytics-posthog-project-api-key check-update just-check-update show-release-notes show-model-warnings install-main-branch upgrade update detect-urls disable-playwright notifications notifications-command",
    "it reaches outside the trial",
  ],
  ["input-history-file chat-history-file llm-history-file restore-chat-history load", "a trial keeps no history"],
  ["git gitignore encoding", "the trial's repository, and the protection of its spec, depend on it"],
  [
    "message msg message-file yes-always yes pretty fancy-input gui browser watch-files copy-paste apply apply-clipboard-edits exit commit lint test dry-run show-repo-map show-prompts list-models models version help shell-completions",
    "patchbench runs Aider unattended, on one message",
  ],
];

const REASONS = new Map(REFUSED.flatMap(([names, reason]) => names.split(" ").map((name) => [name, reason] as const)));

/** To turn one of these off again is harmless. */
const OFF_IN_A_TRIAL =
  /^(auto-commits|dirty-commits|analytics|check-update|pretty|gitignore|detect-urls|auto-test|show-)/;

const FORMAT_SETTINGS = ["edit-format", "chat-mode", "architect"];

/** They change nothing that a trial records, and some hold paths of the user's. */
const COSMETIC =
  /color$|^(dark|light)-mode$|^code-theme$|^voice-|^vim$|^editor$|^multiline$|^attribute-|^commit-(prompt|language)$|^git-commit-verify$/;

export interface Kept<Value> {
  kept: Value;
  /** Each as "name (reason)". */
  leftOut: string[];
}

/** The words of `--aider-arg`, one argument each. A flag that a trial cannot take is refused. */
export function checkAiderArgs(given: readonly string[]): string[] {
  const args = given.flatMap(splitArgument);
  for (const arg of args.filter(isFlag)) checkFlag(arg.split("=")[0] ?? "");
  if (args[0]?.startsWith("-") === false) {
    throw new UserError(`--aider-arg ${args[0]} is no flag. Write it as --aider-arg=--${args[0]}.`);
  }
  return args;
}

/** A negative number is a value, except that -3 and -4 are Aider's flags for two models. */
function isFlag(arg: string): boolean {
  return /^-(?![\d.]+$)|^-[34]$/.test(arg);
}

function checkFlag(flag: string): void {
  const name = flag.replace(/^--(no-)?/, "");
  if (!flag.startsWith("--") || name === "") throw new UserError(`--aider-arg ${flag}: give the flag's long name.`);
  if (flag.startsWith("--no-") && OFF_IN_A_TRIAL.test(name)) return;
  // Aider takes any unambiguous start of a flag's name.
  const full = REASONS.has(name) ? name : [...REASONS.keys()].find((each) => each.startsWith(name));
  if (full) throw new UserError(`--aider-arg ${flag} cannot be used: ${REASONS.get(full)}.`);
}

/** `--map-tokens 0` in quotes is two arguments. A value after `=` is left whole. */
function splitArgument(arg: string): string[] {
  if (!/^--[\w-]+\s/.test(arg.trim())) return [arg];
  return arg
    .trim()
    .split(/\s+(?=--[a-z])/)
    .flatMap((pair) => /^(--[\w-]+)\s+(.*)$/s.exec(pair)?.slice(1) ?? [pair]);
}

export const aiderConfigSchema = z.record(z.string(), z.json());

/** What a trial can take of a `.aider.conf.yml`. `ownFormat`: the arm leaves the edit format to Aider. */
export function keepOfConfig(config: JsonObject, ownFormat: boolean): Kept<JsonObject> {
  const result: Kept<JsonObject> = { kept: {}, leftOut: [] };
  for (const [key, value] of Object.entries(config)) {
    const name = key.replace(/^no-/, "");
    if (value === null || COSMETIC.test(name)) continue;
    const reason = ownFormat && FORMAT_SETTINGS.includes(name) ? undefined : reasonToLeaveOut(name);
    if (reason) result.leftOut.push(`${key} (${reason})`);
    else result.kept[key] = value;
  }
  return result;
}

function reasonToLeaveOut(name: string): string | undefined {
  if (name === "lint-cmd") return "it is written for your repository, not the scenario's; --aider-arg can pass one";
  return REASONS.get(name) ?? (reachesOutside(name) ? "keys and addresses stay with the proxy" : undefined);
}

/** The key of a config that asks for a chat mode in which Aider edits nothing, or for no mode of Aider's at all. */
export function keyOfUnusableFormat(config: JsonObject): string | undefined {
  const usable: unknown[] = [...AIDER_FORMATS.filter((format) => format !== "auto"), "code"];
  return ["edit-format", "chat-mode", "editor-edit-format"].find(
    (key) => key in config && !usable.includes(config[key]),
  );
}
