import { mkdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { packagePath } from "../base/package.js";
import { writeTree } from "../exec/write-tree.js";
import { readReply } from "../model/protocols/read-reply.js";
import { inShapeAskedFor, writeRefusal, writeReply } from "../model/protocols/write-reply.js";
import { readRequest } from "../model/request.js";
import { SHARED_SETTINGS } from "../model/run-settings.js";
import type { Chat, EncodedReply, HttpResponse } from "../model/types.js";
import { isPrivateFile } from "../scenario/read-folder.js";
import { type Blobs, blobText } from "../schema/blobs.js";
import { isBaseline, type Job, ownSettingsOf } from "../schema/job.js";
import type { Exchange, Round } from "../schema/recording.js";
import { promptOf } from "../schema/scenario.js";
import type { ScoredRound, Trial } from "../schema/scoring.js";
import { applyChanges, type Changes, changesBetween, type Tree, withText } from "../schema/tree.js";
import type { ScoringTools } from "../score/kinds/scorer.js";
import { aiderCommand } from "../tools/aider/command.js";
import { keepOfModelSettings, modelSettingsSchema } from "../tools/aider/model-settings.js";
import { AIDER_ENV } from "../tools/aider/process/surroundings.js";
import { checkAiderArgs, keepOfConfig } from "../tools/aider/user-settings.js";
import { responseOf } from "../trial/source.js";
import { exportReadme } from "./export-readme.js";
import { jobToReplay } from "./replies.js";

const NO_FURTHER_REPLY = "There is no further reply.";

/** `reproduce.py` fills in the address of its own server. */
const SERVER_VARIABLES = {
  OPENAI_API_BASE: "{address}/v1",
  OLLAMA_API_BASE: "{address}",
  OPENAI_API_KEY: "none",
  OPENROUTER_API_KEY: "none",
};

/**
 * Writes one round of an Aider trial as a folder that `reproduce.py` plays with Aider alone. The script is the same
 * in every export: all that comes from the run is data beside it.
 */
export function exportRound(
  folder: string,
  trial: Trial,
  index: number,
  aiderVersion: string,
  tools: ScoringTools,
): void {
  const { scenario, blobs } = tools;
  const job = jobToReplay(trial.recording);
  const { rounds } = trial.recording;
  const round = rounds[index];
  const scored = trial.scoring.rounds[index];
  if (!round || !scored || isBaseline(job.arm)) throw new Error("Only a round of Aider's can be exported.");
  const { editable, readOnly } = round;
  const before = applyChanges(scenario.files, round.before);
  const written = changesBetween(before, applyChanges(scenario.files, round.after));
  const { files, others } = neededFiles({ ...before, ...round.documents }, round, scored, written);
  const message = promptOf(scenario, job.prompt).steps[round.step - 1]?.message.replaceAll("{output}", "") ?? "";
  // An editor is asked only once the architect has answered.
  const plan = round.role === "editor" && rounds.slice(0, index).findLast(({ role }) => role === "architect");
  const exchanges = [...(plan ? plan.exchanges : []), ...round.exchanges];
  const { stream } = readRequest(blobs.get(round.exchanges[0]?.request ?? ""));
  const served = servedReplies(exchanges, { model: "recorded", stream }, job, blobs);
  const shareable = shareableJob(job, served.model);
  const command = aiderCommand({ job: shareable, message, editable, readOnly, testLoop: false });
  const reproduction = {
    // A linter would run the run's own commands and modules, with no sandbox. It comes after the edit in any case.
    args: [...command.args, "--no-auto-lint", ...(stream ? [] : ["--no-stream"])],
    env: { ...AIDER_ENV, ...SERVER_VARIABLES },
    settings: command.files,
    readOnly,
    otherFiles: others,
    responses: served.responses.map(asText),
    refusal: asText(served.refusal),
  };
  const texts = {
    "README.md": exportReadme(round, scored, aiderVersion, shareable),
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

/**
 * The run may be someone else's, so its settings pass the checks of a new run. Absolute paths keep only their last
 * name. Aider keeps its settings for the run's model, but litellm is given `servedAs`, whatever the provider was.
 */
function shareableJob(job: Job, servedAs: string): Job {
  const own = ownSettingsOf(job.arm);
  const entries = keepOfModelSettings(modelSettingsSchema.safeParse(own.modelSettings).data ?? [], []).kept;
  const checked = {
    args: checkAiderArgs(own.args),
    config: keepOfConfig(own.config, true).kept,
    modelSettings: [...entries, { name: SHARED_SETTINGS, extra_params: { model: servedAs, max_retries: 0 } }],
  };
  const shortened = JSON.stringify({ ...job, arm: { ...job.arm, ...checked } }, (_key, value) =>
    typeof value === "string" ? value.replace(/(?<![\w.<-])~?(?:\/[^/:"'\n]+)+\/(?=[^\s/])/g, "") : value,
  );
  return JSON.parse(shortened) as Job;
}

/** What `reproduce.py` serves, and the model name under which litellm reads it. */
function servedReplies(exchanges: Exchange[], chat: Pick<Chat, "model" | "stream">, { model }: Job, blobs: Blobs) {
  const recorded = exchanges.map((exchange) => responseOf(exchange, blobs));
  const isUsableOllama = (response: EncodedReply): boolean =>
    readReply(response).finish !== "context" && inShapeAskedFor(chat, response).protocol === "ollama";
  // litellm reads Ollama's reasoning tags in a way of its own, so those responses are served as they came.
  if (recorded.every(isUsableOllama)) {
    // litellm takes every error of Ollama's for a lost connection, which Aider retries, unless it has these words.
    const body = Buffer.from(JSON.stringify({ error: `Invalid response object from API: ${NO_FURTHER_REPLY}` }));
    const refusal = { status: 400, contentType: "application/json", body };
    return {
      model: `${model.id.startsWith("ollama/") ? "ollama" : "ollama_chat"}/recorded`,
      responses: recorded,
      refusal,
    };
  }
  // Others are written anew, since a server's own response can name its account, or the path of its model.
  const responses = recorded.map((response) => writeReply(chat, { ...readReply(response), servedModel: chat.model }));
  return { model: "openai/recorded", responses, refusal: writeRefusal(NO_FURTHER_REPLY) };
}

function asText({ status, contentType, body }: HttpResponse): { status: number; contentType: string; body: string } {
  return { status, contentType, body: body.toString() };
}
