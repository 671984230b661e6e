import { mkdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { packagePath } from "../base/package.js";
import { writeTree } from "../exec/write-tree.js";
import { PROTOCOL_BY_NAME } from "../model/protocols.js";
import type { RawResponse } from "../model/types.js";
import { isPrivateFile } from "../scenario/read-folder.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import type { Exchange, Round } from "../schema/recording.js";
import { promptOf } from "../schema/scenario.js";
import type { ScoredRound, Trial } from "../schema/scoring.js";
import { applyChanges, type Changes, changesBetween, type Tree, withText } from "../schema/tree.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import { type AiderTask, aiderCommand, proxyVariables } from "../tools/aider/command.js";
import type { Aider } from "../tools/aider/inspect.js";
import { AIDER_ENV } from "../tools/aider/process/aider-process.js";
import {
  checkAiderArgs,
  checkParams,
  keepOfConfig,
  keepOfModelSettings,
  modelSettingsSchema,
} from "../tools/aider/user-settings.js";
import { exportReadme } from "./export-readme.js";

/**
 * Writes one round of an Aider trial as a folder that `reproduce.py` plays with Aider alone. The script is the same
 * in every export: all that comes from the run is data beside it.
 */
export function exportRound(
  folder: string,
  trial: Trial,
  index: number,
  aider: Aider | string,
  tools: ScoringTools,
): void {
  const { scenario, blobs } = tools;
  const { job, rounds } = trial.recording;
  const round = rounds[index];
  const scored = trial.scoring.rounds[index];
  if (!round || !scored || job.arm.tool !== "aider") throw new Error("Only a round of Aider's can be exported.");
  const { editable, readOnly } = round;
  const before = applyChanges(scenario.files, round.before);
  const written = changesBetween(before, applyChanges(scenario.files, round.after));
  const { files, others } = neededFiles({ ...before, ...round.documents }, round, scored, written);
  const message = promptOf(scenario, job.prompt).steps[round.step - 1]?.message.replaceAll("{output}", "") ?? "";
  const shareable = shareableJob({ ...job, arm: job.arm });
  const command = aiderCommand({ job: shareable, message, editable, readOnly, testLoop: false });
  // An editor is asked only once the architect has answered.
  const plan = round.role === "editor" && rounds.slice(0, index).findLast(({ role }) => role === "architect");
  const exchanges = [...(plan ? plan.exchanges : []), ...round.exchanges];
  const refusal = PROTOCOL_BY_NAME[exchanges.at(-1)?.protocol ?? "openai"].writeRefusal("There is no further reply.");
  const reproduction = {
    // A linter would run the run's own commands and modules, with no sandbox. It comes after the edit in any case.
    args: [...command.args, "--no-auto-lint"],
    env: { ...AIDER_ENV, ...proxyVariables("{address}") },
    settings: command.files,
    readOnly,
    otherFiles: others,
    context: job.model.context,
    responses: exchanges.map((exchange) => asText(cleanResponse(exchange, blobs) ?? refusal)),
    refusal: asText(refusal),
  };
  const texts = {
    "README.md": exportReadme(round, scored, typeof aider === "string" ? aider : aider.version, shareable),
    "reply.md": blobText(blobs, round.reply),
    "reproduction.json": `${JSON.stringify(reproduction, null, 2)}\n`,
  };
  const script = blobs.put(readFileSync(packagePath("src/replay/reproduce.py")));
  mkdirSync(folder, { recursive: true });
  writeTree(folder, withText({ "reproduce.py": { blob: script, mode: "executable" } }, texts, blobs), blobs);
  for (const [name, tree] of Object.entries({ files, written, meant: scored.extracted ?? {} }))
    writeTree(join(folder, name), applyChanges({}, tree), blobs);
}

/** The files whose text bears on the round. Of the others Aider uses only the names, to see which a reply mentions. */
function neededFiles(
  all: Tree,
  round: Round,
  scored: ScoredRound,
  written: Changes,
): { files: Tree; others: string[] } {
  const entries = Object.entries(all).filter(([path]) => !isPrivateFile(path));
  const named = [
    ...round.editable,
    ...round.readOnly,
    ...Object.keys(written),
    ...scored.blocks.map(({ path }) => path),
  ];
  const linked = entries.some(([path, { mode }]) => mode === "symlink" && named.includes(path));
  const needed = (path: string): boolean => linked || named.includes(path) || posix.basename(path) === ".gitignore";
  return {
    files: Object.fromEntries(entries.filter(([path]) => needed(path))),
    others: entries.flatMap(([path]) => (needed(path) ? [] : path)),
  };
}

/** The run may be someone else's, so its settings pass the checks of a new run. Absolute paths keep only their last name. */
function shareableJob({ model, arm, ...job }: AiderTask["job"]): AiderTask["job"] {
  const checked = {
    model: { ...model, params: checkParams(model.params, model.name) },
    arm: {
      ...arm,
      args: checkAiderArgs(arm.args),
      config: keepOfConfig(arm.config, true).kept,
      modelSettings: keepOfModelSettings(modelSettingsSchema.safeParse(arm.modelSettings).data ?? [], []).kept,
    },
  };
  const shortened = JSON.stringify(checked, (_key, value) =>
    typeof value === "string" ? value.replace(/(?<![\w.<-])~?(?:\/[^/:"'\n]+)+\/(?=[^\s/])/g, "") : value,
  );
  return { ...job, ...(JSON.parse(shortened) as typeof checked) };
}

/** Written anew, since a server's own response can name its account, or the path of its model. */
function cleanResponse(exchange: Exchange, blobs: Blobs): RawResponse | undefined {
  const protocol = PROTOCOL_BY_NAME[exchange.protocol];
  const reply = protocol.readReply({ ...exchange, body: blobs.get(exchange.response) });
  if (reply.finish === "context") return undefined;
  return protocol.writeReply(protocol.readRequest(blobs.get(exchange.request)), { ...reply, servedModel: "recorded" });
}

function asText({ status, contentType, body }: RawResponse): { status: number; contentType: string; body: string } {
  return { status, contentType, body: body.toString() };
}
