import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { UserError } from "../base/errors.js";
import { isPrivateFile } from "../scenario/read-folder.js";
import { readUserText, shownPath } from "../scenario/user-text.js";
import { readYaml } from "../scenario/yaml-file.js";
import type { Blobs } from "../schema/blobs.js";
import type { AiderArm, Arm, Model } from "../schema/job.js";
import type { Tree } from "../schema/tree.js";
import { aiderName } from "../tools/aider/command.js";
import {
  aiderConfigSchema,
  checkAiderArgs,
  type Kept,
  keepOfConfig,
  keepOfModelSettings,
  modelSettingsSchema,
} from "../tools/aider/user-settings.js";
import { modelNamed } from "./choose-models.js";
import { type Config, userPath } from "./config.js";
import { stockArm } from "./plan.js";
import type { Logger, RunRequest } from "./request.js";

const DEFAULT_ARMS = ["aider:diff", "raw"];

interface Choosing {
  request: RunRequest;
  config: Config;
  /** The resumed run's. */
  earlier: readonly Arm[];
  models: readonly Model[];
  blobs: Blobs;
  voice: Logger;
}

/** The arms that the request names, or else the resumed run's, or else the default ones and those of `patchbench.yaml`. */
export function chooseArms(choosing: Choosing): Arm[] {
  const { request, config, earlier } = choosing;
  const names =
    request.arm ?? (earlier.length > 0 ? earlier.map(({ name }) => name) : [...DEFAULT_ARMS, ...config.arms.keys()]);
  const arms = names.map((name) => armNamed(name, choosing));
  const aiderFlag = (["aiderArg", "aiderConfig", "modelSettings", "testLoop"] as const).find(
    (flag) => request[flag] !== undefined,
  );
  if (aiderFlag && [...arms, ...earlier].every((arm) => arm.tool === "raw")) {
    throw new UserError(
      `--${aiderFlag.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)} is for Aider, and this run has no Aider arm. Add one with --arm.`,
    );
  }
  if (request.editorModel && !arms.some((arm) => arm.tool === "aider" && arm.editorModel)) {
    throw new UserError("--editor-model is for an architect. Add --arm aider:architect.");
  }
  return arms;
}

function armNamed(name: string, choosing: Choosing): Arm {
  const { request, config, earlier, models, blobs } = choosing;
  const entry = config.arms.get(name);
  const same = earlier.find((arm) => arm.name === name);
  const format = entry?.format ?? "auto";
  const base = entry
    ? { ...stockArm(format === "raw" ? format : `aider:${format}`), name }
    : (same ?? stockArm(name, [...config.arms.keys()]));
  const inFile = <Result>(key: string, read: () => Result): Result => config.at(["arms", name, key], read);
  const existing = (key: "aiderConfig" | "modelSettings"): string | undefined => {
    const flag = request[key];
    const written = entry?.[key];
    if (flag !== undefined) return userPath(flag, ".");
    return written && inFile(key, () => mustExist(config.path(written)));
  };
  const documents = {
    ...base.documents,
    ...inFile("read", () => readDocuments((entry?.read ?? []).map(config.path), blobs)),
    ...readDocuments(
      (request.read ?? []).map((path) => userPath(path, ".")),
      blobs,
    ),
  };
  if (base.tool === "raw") return { ...base, documents };

  let arm: AiderArm = { ...base, documents };
  const ownArgs = inFile("aiderArgs", () => checkAiderArgs(entry?.aiderArgs ?? []));
  if (entry || request.aiderArg) arm.args = [...ownArgs, ...checkAiderArgs(request.aiderArg ?? [])];
  const editor = request.editorModel ?? entry?.editorModel;
  if (editor && (arm.format === "architect" || arm.format === "auto"))
    arm.editorModel = modelNamed(editor, request, config, [
      ...models,
      ...(same?.tool === "aider" && same.editorModel ? [same.editorModel] : []),
    ]);
  const configFile = existing("aiderConfig");
  const settingsFile = existing("modelSettings");
  if (configFile) arm = withAiderConfig(arm, configFile, choosing);
  if (settingsFile) arm = withModelSettings(arm, settingsFile, choosing);
  return arm;
}

function withAiderConfig(arm: AiderArm, file: string, { blobs, voice }: Choosing): AiderArm {
  const { data, problem } = readYaml(file, aiderConfigSchema);
  const { read, ...settings } = data;
  const wanted = [read ?? []].flat().map((path) => userPath(String(path), dirname(file)));
  const config = keepOfConfig(settings, arm.format === "auto");
  for (const path of wanted.filter((each) => !existsSync(each)))
    config.leftOut.push(`read: ${shownPath(path)} (there is no such file)`);
  if (Object.keys(config.kept).some((key) => key.includes("_"))) {
    const key = Object.keys(config.kept).find((each) => each.includes("_")) ?? "";
    throw problem([key], `Aider has no setting "${key}". Did you mean ${key.replaceAll("_", "-")}?`);
  }
  announce(config, file, arm, voice);
  return {
    ...arm,
    config: config.kept,
    documents: {
      ...readDocuments(
        wanted.filter((path) => existsSync(path)),
        blobs,
      ),
      ...arm.documents,
    },
  };
}

function withModelSettings(arm: AiderArm, file: string, { request, models, voice }: Choosing): AiderArm {
  const flags = {
    temperature: request.temperature,
    max_tokens: request.maxTokens,
    num_ctx: request.context,
    ...request.modelParam,
  };
  const fixed = Object.entries(flags).flatMap(([key, value]) => (value === undefined ? [] : key));
  // Entries for other models are kept too, since a resumed run may add those models.
  const settings = keepOfModelSettings(readYaml(file, modelSettingsSchema).data, fixed);
  const names = ["aider/extra_params", ...[...models, ...(arm.editorModel ? [arm.editorModel] : [])].map(aiderName)];
  if (!settings.kept.some(({ name }) => names.includes(String(name)))) {
    voice.warn(
      `${shownPath(file)} has no entry named ${names.slice(1).join(" or ")}, so it changes nothing in the arm ${arm.name}.`,
    );
  }
  announce(settings, file, arm, voice);
  return { ...arm, modelSettings: settings.kept };
}

function announce({ leftOut }: Kept<unknown>, file: string, arm: Arm, voice: Logger): void {
  if (leftOut.length > 0)
    voice.warn(`The arm ${arm.name} leaves out these settings of ${shownPath(file)}:\n  ${leftOut.join("\n  ")}`);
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
