import { existsSync } from "node:fs";
import { basename } from "node:path";
import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { userPath } from "../base/user-path.js";
import { isPrivateFile } from "../scenario/read-folder.js";
import { readUserText, shownPath } from "../scenario/user-text.js";
import type { Blobs } from "../schema/blobs.js";
import {
  type Arm,
  editorModelOf,
  hasOwnSettings,
  isBaseline,
  type JsonObject,
  type Model,
  withRepair,
} from "../schema/job.js";
import type { Tree } from "../schema/tree.js";
import { checkAiderArgs } from "../tools/aider/user-settings.js";
import { TOOLS } from "../tools/list.js";
import { modelNamed } from "./choose-models.js";
import type { Config } from "./config.js";
import type { ArmEntry } from "./config-schema.js";
import { stockArm } from "./plan.js";
import type { RunRequest } from "./request.js";

const DEFAULT_ARMS = ["aider:diff", "raw"];

const AIDER_FLAGS = {
  aiderArg: "--aider-arg",
  aiderConfig: "--aider-config",
  modelSettings: "--model-settings",
  testLoop: "--test-loop",
} as const;

interface ArmChoice {
  request: RunRequest;
  config: Config;
  /** The resumed run's. */
  earlier: readonly Arm[];
  models: readonly Model[];
  blobs: Blobs;
  logger: Logger;
}

/** The arms that the request names, or else the resumed run's, or else the default ones and those of `patchbench.yaml`. */
export function chooseArms(choice: ArmChoice): Arm[] {
  const { request, config, earlier } = choice;
  const usual = earlier.length > 0 ? earlier.map(({ name }) => name) : [...DEFAULT_ARMS, ...config.arms.keys()];
  const arms = (request.arm ?? usual).map((name) => armNamed(name, choice));
  const aiderFlag = Object.entries(AIDER_FLAGS).find(([key]) => request[key as keyof RunRequest] !== undefined)?.[1];
  if (aiderFlag && [...arms, ...earlier].every(isBaseline)) {
    throw new UserError(`${aiderFlag} is for Aider, and this run has no Aider arm. Add one with --arm.`);
  }
  if (request.editorModel && !arms.some(editorModelOf)) {
    throw new UserError("--editor-model is for an architect. Add --arm aider:architect.");
  }
  return arms;
}

function armNamed(name: string, choice: ArmChoice): Arm {
  const { request, config, earlier, models, blobs } = choice;
  // `mine+repair` is the arm `mine` with the repair.
  const entryName = config.arms.has(name) ? name : name.replace(/\+repair$/, "");
  const entry = config.arms.get(entryName);
  const inFile = <Result>(key: string, read: () => Result): Result => config.at(["arms", entryName, key], read);
  const same = earlier.find((arm) => arm.name === name);
  const base = entry
    ? inFile("repair", () => armOfEntry(name, entry, entry.repair || entryName !== name))
    : (same ?? stockArm(name, [...config.arms.keys()]));

  const ownDocuments = inFile("read", () => readDocuments((entry?.read ?? []).map(config.path), blobs));
  const sharedPaths = (request.read ?? []).map((path) => userPath(path, "."));
  const arm = { ...base, documents: { ...base.documents, ...ownDocuments, ...readDocuments(sharedPaths, blobs) } };
  // In format 1 the baseline took none of Aider's settings, and a resumed run keeps it so.
  if (same && isBaseline(same) && !hasOwnSettings(same)) return arm;

  const fileOf = (key: "aiderConfig" | "modelSettings"): string | undefined => {
    const flag = request[key];
    const written = entry?.[key];
    if (flag !== undefined) return userPath(flag, ".");
    return written && inFile(key, () => mustExist(config.path(written)));
  };
  const ownArgs = inFile("aiderArgs", () => checkAiderArgs(entry?.aiderArgs ?? []));
  const editor = request.editorModel ?? entry?.editorModel;
  const earlierEditor = same && editorModelOf(same);
  return TOOLS[arm.tool].configure(arm, {
    args: entry || request.aiderArg ? [...ownArgs, ...checkAiderArgs(request.aiderArg ?? [])] : undefined,
    configFile: fileOf("aiderConfig"),
    modelSettingsFile: fileOf("modelSettings"),
    editorModel: () =>
      editor ? modelNamed(editor, request, config, earlierEditor ? [...models, earlierEditor] : models) : undefined,
    models,
    fixedArguments: fixedArguments(request),
    readDocuments: (paths) => readDocuments(paths, blobs),
    logger: choice.logger,
  });
}

function armOfEntry(name: string, { format = "auto" }: ArmEntry, repair: boolean): Arm {
  const plain = stockArm(format === "raw" ? format : `aider:${format}`);
  const arm = repair ? withRepair(plain) : plain;
  if (!arm) throw new UserError(`The arm ${name} is raw, which loses no edit, so it has no repair.`);
  return { ...arm, name };
}

function fixedArguments({ temperature, maxTokens, context, modelParam }: RunRequest): JsonObject {
  const fixed: JsonObject = { ...modelParam };
  if (temperature !== undefined) fixed.temperature = temperature;
  if (maxTokens !== undefined) fixed.max_tokens = maxTokens;
  if (context !== undefined) fixed.num_ctx = context;
  return fixed;
}

function readDocuments(paths: string[], blobs: Blobs): Tree {
  const documents: Tree = {};
  for (const path of paths) {
    const name = basename(path);
    if (isPrivateFile(name)) throw new UserError(`${shownPath(path)} may hold keys, and cannot be read to a model.`);
    const blob = blobs.put(readUserText(path));
    if (documents[name] && documents[name].blob !== blob)
      throw new UserError(`Two documents are named ${name}. Rename one.`);
    documents[name] = { blob };
  }
  return documents;
}

function mustExist(path: string): string {
  if (existsSync(path)) return path;
  throw new UserError(`${shownPath(path)} does not exist. Paths here start from this file's folder.`);
}
