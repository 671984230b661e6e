import { execa } from "execa";
import { UserError } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { findProgram } from "../exec/sandbox/programs.js";
import { chooseSandbox } from "../exec/sandbox/sandbox.js";
import { TOOL_NAMES, toolStatus } from "../exec/tools.js";
import { probeContext } from "../model/live/probe-context.js";
import { isOllama } from "../model/run-settings.js";
import { EndpointError } from "../model/types.js";
import { modelNamed } from "../plan/choose-models.js";
import { readConfig } from "../plan/config.js";
import type { RunRequest } from "../plan/request.js";
import { isScripted, type Model } from "../schema/job.js";
import { AIDER_VERSION, findAider, findPython, isInstalled, privateFolder } from "../tools/aider/install.js";
import { ModelServers, withTinyReply } from "./model-servers.js";

/** `warn`: only some uses need it. `fail`: a run would stop, or mislead. */
export interface DoctorCheck {
  name: string;
  status: "ok" | "warn" | "fail";
  detail: string;
}

type Result = Omit<DoctorCheck, "name">;

/** Checks this machine, and each model that the request names. Only a live model makes it install Aider. */
export async function* examine(request: RunRequest, logger: Logger): AsyncGenerator<DoctorCheck> {
  const config = readConfig(request.config);
  const models = (request.model ?? []).map((name) => modelNamed(name, request, config, []));
  yield { name: "node", ...ok(process.versions.node) };
  yield await check("git", () => versionOf("git", "fail", "Every Aider trial needs it."));
  yield await check("python3", () => versionOf("python3", "warn", "Python scenarios need it."));
  yield await check("aider", () => aiderStatus(request.aider));
  yield await check("sandbox", () => sandboxStatus(request.sandbox));
  for (const name of TOOL_NAMES) {
    const { ok: found, detail } = await toolStatus(name);
    yield found
      ? { name, ...ok(detail) }
      : { name, status: "warn", detail: `${detail} Only contract prompts need it.` };
  }
  const servers = new ModelServers({ config, logger, requestTimeout: request.requestTimeout, aider: request.aider });
  try {
    for (const model of models) yield* examineModel(model, servers);
  } finally {
    await servers.close();
  }
}

async function* examineModel(model: Model, servers: ModelServers): AsyncGenerator<DoctorCheck> {
  if (isScripted(model)) return yield { name: model.name, ...ok("is scripted, and needs no endpoint") };
  const reached = await check(model.name, async () => {
    await servers.check(model);
    return ok(`${(await servers.catalog.open(model)).endpoint.shown} answers`);
  });
  yield reached;
  if (reached.status === "ok") yield await check("context", () => contextStatus(model, servers));
}

async function contextStatus(model: Model, servers: ModelServers): Promise<Result> {
  const context = model.context ?? (await servers.catalog.describe(model)).maxInputTokens ?? undefined;
  const ask = (prompt: string) => servers.askOnce(withTinyReply(model), prompt);
  const { cut, sent, counted, refused } = await probeContext(ask, context);
  if (cut === null) {
    return { status: "warn", detail: "The server reports no token counts, so a cut prompt may go unnoticed." };
  }
  if (!cut) return ok(`a prompt of ${counted} tokens was read whole`);
  const what = refused ? `refused a prompt of ${sent} tokens` : `silently cut a prompt of ${sent} tokens to ${counted}`;
  const fix = isOllama(model)
    ? "The model's own context is too small: lower --context, or choose another model."
    : "Raise the server's context: OLLAMA_CONTEXT_LENGTH for Ollama behind a gateway (or use ollama_chat/), -c for llama.cpp.";
  return { status: "fail", detail: `The server ${what}. ${fix}` };
}

async function aiderStatus(path: string | undefined): Promise<Result> {
  if (path === undefined && !isInstalled()) {
    const installer = findProgram("uv") ?? (await findPython());
    return ok(`not installed yet; the first run installs ${AIDER_VERSION} into ${privateFolder()}, with ${installer}`);
  }
  const { version, python } = await findAider(path);
  if (version === AIDER_VERSION) return ok(`${version}, run by ${python}`);
  return { status: "warn", detail: `${version}, run by ${python}. patchbench is tested with ${AIDER_VERSION}.` };
}

async function sandboxStatus(mode: RunRequest["sandbox"] = "auto"): Promise<Result> {
  const { name, confines, passedOver = [] } = await chooseSandbox(mode);
  if (confines) return ok([`${name} works`, ...passedOver].join("\n"));
  return { status: "warn", detail: "It is off, so a model's code can reach your files and the network." };
}

async function versionOf(name: string, status: DoctorCheck["status"], need: string): Promise<Result> {
  const { failed, stdout } = await execa(name, ["--version"], { reject: false });
  return failed ? { status, detail: `It is not installed. ${need}` } : ok(stdout.replace(/^\D+/, ""));
}

async function check(name: string, find: () => Promise<Result>): Promise<DoctorCheck> {
  try {
    return { name, ...(await find()) };
  } catch (error) {
    if (!(error instanceof UserError || error instanceof EndpointError)) throw error;
    return { name, status: "fail", detail: error.message };
  }
}

function ok(detail: string): Result {
  return { status: "ok", detail };
}
