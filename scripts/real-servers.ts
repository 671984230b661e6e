/**
 * Checks the client against real llama.cpp and Ollama, which it starts on loopback and stops again.
 * Usage: npx tsx scripts/real-servers.ts MODEL.gguf [SCENARIO [FLAGS OF run]]
 * `llama-server` and `ollama` must be on the PATH. With a scenario, both arms also run it on each route.
 */
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { messageOf } from "../src/base/errors.js";
import { packagePath } from "../src/base/package.js";
import { type Endpoint, resolveEndpoint } from "../src/model/endpoint.js";
import { liveSource } from "../src/model/live.js";
import { checkEndpoint, probeContext } from "../src/model/probe.js";
import { promptWasCut } from "../src/model/prompt-cut.js";
import { PROTOCOL_BY_NAME } from "../src/model/protocols.js";
import { providerOf } from "../src/model/provider.js";
import type { Model } from "../src/schema/job.js";

const NAME = "checked";
const KEY = "sk-real-servers-0123456789";
const SENTENCE = "The total is the sum of the lines, less any discount. ";

const [file = "", ...runArgs] = process.argv.slice(2);
if (!existsSync(file)) {
  console.error("Usage: npx tsx scripts/real-servers.ts MODEL.gguf [SCENARIO [FLAGS OF run]]");
  process.exit(2);
}
// Aider's prompts need the larger context. Without them, a small one is quicker to overflow.
const context = runArgs.length > 0 ? 4096 : 1024;
const home = await mkdtemp(join(tmpdir(), "patchbench-servers-"));
const llamaPort = await freePort();
const ollamaPort = await freePort();
const llama = `http://127.0.0.1:${llamaPort}`;
const ollama = `http://127.0.0.1:${ollamaPort}`;
const isolated = {
  extendEnv: false,
  env: {
    PATH: process.env.PATH,
    HOME: home,
    LLAMA_API_KEY: KEY,
    OLLAMA_HOST: ollama,
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_CONTEXT_LENGTH: String(context),
  },
};
const background = { ...isolated, stdio: "ignore", reject: false } as const;
const llamaArgs = `--host 127.0.0.1 --port ${llamaPort} -c ${context} -np 1 -t 1 --offline --no-webui`.split(" ");
const servers = [execa("llama-server", ["-m", file, ...llamaArgs], background), execa("ollama", ["serve"], background)];

try {
  await Promise.all([ready("llama-server", `${llama}/health`), ready("ollama", ollama)]);
  await writeFile(join(home, "Modelfile"), `FROM "${resolve(file)}"\nPARAMETER num_thread 1\n`);
  await execa("ollama", ["create", NAME, "-f", join(home, "Modelfile")], isolated);
  await checkRoute("llama.cpp", "openai", `${llama}/v1`);
  await checkRoute("llama.cpp", "anthropic", llama);
  await checkRoute("Ollama", "ollama_chat", ollama);
  await checkRoute("Ollama", "openai", `${ollama}/v1`);
  await checkRoute("Ollama", "anthropic", ollama);
} finally {
  for (const server of servers) server.kill();
  await Promise.all(servers);
  await rm(home, { recursive: true });
}

async function checkRoute(server: "llama.cpp" | "Ollama", prefix: string, base: string): Promise<void> {
  const id = `${prefix}/${NAME}`;
  const model: Model = { name: id, id, temperature: 0, maxTokens: 8, context, params: {} };
  const { baseVariable, keyVariable } = providerOf(id);
  const env = { [baseVariable]: base, [keyVariable]: KEY };
  const endpoint = resolveEndpoint(model, {}, env);
  console.log(`${server}, ${prefix}/`);

  await step("passes the check before a run", () => checkEndpoint(model, endpoint));
  if (server === "Ollama") {
    const mistyped = { ...model, id: `${id}x` };
    await step("an unknown model is found", () => assert.rejects(checkEndpoint(mistyped, endpoint), /Did you mean/));
  } else {
    await step("a wrong key is found", () =>
      assert.rejects(checkEndpoint(model, { ...endpoint, key: "wrong" }), /refused/),
    );
  }
  await step("a prompt counts the same when cached, streamed or not, and is not taken for cut", async () => {
    const first = await ask(model, endpoint, SENTENCE.repeat(30));
    const cached = await ask({ ...model, params: { stream: false } }, endpoint, SENTENCE.repeat(30));
    const again = await ask(model, endpoint, SENTENCE.repeat(30));
    assert.ok(first.tokens.input && first.tokens.output, "no usage");
    for (const reply of [first, cached, again]) {
      assert.deepEqual(
        [reply.tokens.input, reply.cut, reply.text + reply.reasoning === ""],
        [first.tokens.input, false, false],
      );
    }
  });
  await step("the limit on a reply finishes it with length", async () => {
    assert.equal((await ask({ ...model, maxTokens: 2 }, endpoint, "Explain how a compiler works.")).finish, "length");
  });
  await step(server === "Ollama" ? "a long prompt's silent cut is seen" : "a long prompt is refused", async () => {
    const reply = await ask(model, endpoint, SENTENCE.repeat(context / 4));
    assert.ok(server === "Ollama" ? reply.cut : reply.finish === "context", JSON.stringify(reply));
  });
  await step("the probe passes a prompt that fits, and finds one that does not", async () => {
    assert.equal((await probeContext({ ...model, context: 512 }, endpoint)).cut, false);
    assert.equal(
      (await probeContext({ ...model, context: context * 2, params: { num_ctx: context } }, endpoint)).cut,
      true,
    );
  });
  if (runArgs.length > 0)
    await step("both arms finish without an error", () => runArms(id, env, `${server}-${prefix}`));
}

async function ask(model: Model, endpoint: Endpoint, content: string) {
  const protocol = PROTOCOL_BY_NAME[providerOf(model.id).protocol];
  const body = protocol.writeRequest(model, 1, [{ role: "user", content }]);
  const source = liveSource(endpoint, { retryDelaysMs: [] });
  const reply = protocol.readReply(
    await source({ protocol: protocol.name, body, headers: {} }, new AbortController().signal),
  );
  return { ...reply, cut: promptWasCut(protocol.readRequest(body), reply) };
}

/** A trial that ends in `error` makes the command exit 3. */
async function runArms(id: string, env: Record<string, string>, folder: string): Promise<void> {
  const flags = [
    "-m",
    id,
    "--arm",
    "aider:whole,raw",
    "--samples",
    "1",
    "--max-tokens",
    "64",
    "--context",
    `${context}`,
  ];
  const args = [packagePath("src/cli/main.ts"), "run", ...runArgs, ...flags, "--out", join(home, folder)];
  await execa("tsx", args, { env, preferLocal: true, localDir: packagePath(".") });
}

async function step(title: string, check: () => Promise<void>): Promise<void> {
  try {
    await check();
    console.log(`  ok      ${title}`);
  } catch (error) {
    console.log(`  FAILED  ${title}: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

async function ready(program: string, url: string): Promise<void> {
  for (let tries = 0; tries < 120; tries++) {
    if ((await fetch(url).catch(() => undefined))?.ok) return;
    await sleep(1000);
  }
  throw new Error(`${program} did not answer within 2 minutes. Is it on the PATH?`);
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
