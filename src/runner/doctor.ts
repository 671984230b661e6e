import { execa } from "execa";
import { UserError } from "../base/errors.js";
import { findProgram } from "../exec/sandbox/programs.js";
import { chooseSandbox } from "../exec/sandbox/sandbox.js";
import { TOOL_NAMES, toolStatus } from "../exec/tools.js";
import type { Endpoint } from "../model/endpoint.js";
import { checkEndpoint, probeContext } from "../model/probe.js";
import { providerOf } from "../model/provider.js";
import { EndpointError } from "../model/types.js";
import { modelNamed } from "../plan/choose-models.js";
import { type Config, endpointOf, readConfig } from "../plan/config.js";
import type { RunRequest } from "../plan/request.js";
import { isScripted, type Model } from "../schema/job.js";
import { AIDER_VERSION, findAider, findPython, isInstalled, privateFolder } from "../tools/aider/install.js";

/** `warn`: only some uses need it. `fail`: a run would stop, or mislead. */
export interface Finding {
  name: string;
  status: "ok" | "warn" | "fail";
  detail: string;
}

type Result = Omit<Finding, "name">;

const ok = (detail: string): Result => ({ status: "ok", detail });

/** Checks this machine, and each model that the request names. It installs nothing. */
export async function* examine(request: RunRequest): AsyncGenerator<Finding> {
  const config = readConfig(request.config);
  const models = (request.model ?? []).map((name) => modelNamed(name, request, config, []));
  yield { name: "node", ...ok(process.versions.node) };
  yield await finding("git", () => versionOf("git", "fail", "Every Aider trial needs it."));
  yield await finding("python3", () => versionOf("python3", "warn", "Python scenarios need it."));
  yield await finding("aider", () => aiderStatus(request.aider));
  yield await finding("sandbox", async () => {
    const { problem } = await chooseSandbox(request.sandbox === "required" ? "required" : "auto");
    return problem
      ? { status: "warn", detail: `${problem}. Without it, a model's code can reach your files and the network.` }
      : ok("bubblewrap works");
  });
  for (const name of TOOL_NAMES) {
    const { ok: found, detail } = await toolStatus(name);
    yield {
      name,
      status: found ? "ok" : "warn",
      detail: found ? detail : `${detail} Only the prompt contract-first needs it.`,
    };
  }
  for (const model of models) yield* examineModel(model, request, config);
}

async function* examineModel(model: Model, request: RunRequest, config: Config): AsyncGenerator<Finding> {
  if (isScripted(model)) return yield { name: model.name, ...ok("is scripted, and needs no endpoint") };
  const endpoint = (): Endpoint => endpointOf(model, config, request.requestTimeout);
  const reached = await finding(model.name, async () => {
    await checkEndpoint(model, endpoint());
    return ok(`${endpoint().base} answers`);
  });
  yield reached;
  if (reached.status !== "ok") return;
  yield await finding("context", async () => {
    const { cut, sent, counted, refused } = await probeContext(model, endpoint());
    if (cut === null)
      return { status: "warn", detail: "The server reports no token counts, so a cut prompt would go unnoticed." };
    if (!cut) return ok(`a prompt of ${counted} tokens was read whole`);
    const what = refused
      ? `refused a prompt of ${sent} tokens`
      : `silently cut a prompt of ${sent} tokens to ${counted}`;
    const fix =
      providerOf(model.id).protocol === "ollama"
        ? "The model's own context is too small: lower --context, or choose another model."
        : "Raise the server's context: OLLAMA_CONTEXT_LENGTH for Ollama behind a gateway (or use ollama_chat/), -c for llama.cpp.";
    return { status: "fail", detail: `The server ${what}. ${fix}` };
  });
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

async function versionOf(name: string, status: Finding["status"], need: string): Promise<Result> {
  const { failed, stdout } = await execa(name, ["--version"], { reject: false });
  return failed ? { status, detail: `It is not installed. ${need}` } : ok(stdout.replace(/^\D+/, ""));
}

async function finding(name: string, check: () => Promise<Result>): Promise<Finding> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    if (error instanceof UserError || error instanceof EndpointError)
      return { name, status: "fail", detail: error.message };
    throw error;
  }
}
