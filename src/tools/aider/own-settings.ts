import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { userPath } from "../../base/user-path.js";
import { SHARED_SETTINGS } from "../../model/run-settings.js";
import { shownPath } from "../../scenario/user-text.js";
import { readYaml } from "../../scenario/yaml-file.js";
import { AIDER_FORMATS, type Arm, editorModelOf, formatOf } from "../../schema/job.js";
import type { ArmSettings } from "../tool.js";
import { aiderName } from "./command.js";
import { keepOfModelSettings, modelSettingsSchema } from "./model-settings.js";
import { aiderConfigSchema, keepOfConfig, keyOfUnusableFormat } from "./user-settings.js";

/** The arm with what a trial can take of the user's flags and files for Aider. What it cannot take is named in a warning. */
export function withOwnSettings(arm: Arm, settings: ArmSettings): Arm {
  let result = settings.args ? { ...arm, args: settings.args } : arm;
  if (settings.configFile) result = withConfig(result, settings.configFile, settings);
  if (settings.modelSettingsFile) result = withModelSettings(result, settings.modelSettingsFile, settings);
  return result;
}

function withConfig(arm: Arm, file: string, settings: ArmSettings): Arm {
  const { data, problem } = readYaml(file, aiderConfigSchema);
  const { read, ...rest } = data;
  const { kept, leftOut } = keepOfConfig(rest, formatOf(arm) === "auto");
  const misspelt = Object.keys(kept).find((key) => key.includes("_"));
  if (misspelt) {
    throw problem([misspelt], `Aider has no setting "${misspelt}". Did you mean ${misspelt.replaceAll("_", "-")}?`);
  }
  const formatKey = keyOfUnusableFormat(kept);
  if (formatKey) {
    const formats = AIDER_FORMATS.filter((format) => format !== "auto").join(", ");
    throw problem([formatKey], `"${kept[formatKey]}" is not a format in which Aider edits. Those are ${formats}.`);
  }
  const wanted = [read ?? []].flat().map((path) => userPath(String(path), dirname(file)));
  const missing = wanted.filter((path) => !existsSync(path));
  leftOut.push(...missing.map((path) => `read: ${shownPath(path)} (there is no such file)`));
  warnOfLeftOut(leftOut, file, arm, settings);
  const documents = settings.readDocuments(wanted.filter((path) => !missing.includes(path)));
  return { ...arm, config: kept, documents: { ...documents, ...arm.documents } };
}

function withModelSettings(arm: Arm, file: string, settings: ArmSettings): Arm {
  // Entries for other models are kept too, since a resumed run may add those models.
  const entries = readYaml(file, modelSettingsSchema).data;
  const { kept, leftOut } = keepOfModelSettings(entries, Object.keys(settings.fixedArguments));
  const names = [...settings.models, editorModelOf(arm) ?? []].flat().map(aiderName);
  const applies = kept.some(({ name }) => name === SHARED_SETTINGS || names.includes(String(name)));
  // A name with no prefix may be an alias, which only Aider can match with an entry.
  if (!applies && names.every((name) => name.includes("/"))) {
    settings.logger.warn(
      `${shownPath(file)} has no entry named ${names.join(" or ")}, so it changes nothing in the arm ${arm.name}.`,
    );
  }
  warnOfLeftOut(leftOut, file, arm, settings);
  return { ...arm, modelSettings: kept };
}

function warnOfLeftOut(leftOut: string[], file: string, arm: Arm, { logger }: ArmSettings): void {
  if (leftOut.length === 0) return;
  logger.warn(`The arm ${arm.name} leaves out these settings of ${shownPath(file)}:\n  ${leftOut.join("\n  ")}`);
}
