/**
 * Checks patchbench against real Ollama and, where it is installed, llama.cpp. It starts them on loopback and stops them.
 * Usage: npx tsx scripts/real-servers.ts MODEL
 * MODEL is a GGUF file, or for Ollama alone a folder of safetensors. `ollama` must be on the PATH.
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
import { findProgram } from "../src/exec/sandbox/programs.js";
import { openRun } from "../src/store/open.js";

const NAME = "checked";
const SCENARIO = ["spec/truncate", "--prompt", "short-prose"];
/** The servers' own context. It holds the prompt of `raw`, and not the padded spec. */
const CONTEXT = 1024;
const PADDING = "The total is the sum of the lines, less any discount.\n".repeat(150);

const [file = ""] = process.argv.slice(2);
if (!existsSync(file)) {
  console.error("Usage: npx tsx scripts/real-servers.ts MODEL");
  process.exit(2);
}
const home = await mkdtemp(join(tmpdir(), "patchbench-servers-"));
const llamaPort = await freePort();
const llama = `http://127.0.0.1:${llamaPort}`;
const ollama = `http://127.0.0.1:${await freePort()}`;
const isolated = {
  extendEnv: false,
  env: {
    PATH: process.env.PATH,
    HOME: home,
    OLLAMA_HOST: ollama,
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_CONTEXT_LENGTH: String(CONTEXT),
  },
};
const background = { ...isolated, stdio: "ignore", reject: false } as const;
const servers = [execa("ollama", ["serve"], background)];
let runs = 0;

try {
  await writeFile(join(home, "long-spec.md"), PADDING);
  await ready("ollama", ollama);
  await writeFile(join(home, "Modelfile"), `FROM "${resolve(file)}"\nPARAMETER num_thread 1\n`);
  await execa("ollama", ["create", NAME, "-f", join(home, "Modelfile")], isolated);
  await checkRoute("Ollama", "ollama_chat", { OLLAMA_API_BASE: ollama }, ["--context", String(CONTEXT)]);
  await checkRoute("Ollama", "ollama", { OLLAMA_API_BASE: ollama }, ["--context", String(CONTEXT)]);
  await checkRoute("Ollama", "openai", { OPENAI_API_BASE: `${ollama}/v1` });
  if (findProgram("llama-server") && file.endsWith(".gguf")) {
    const flags = `--host 127.0.0.1 --port ${llamaPort} -c ${CONTEXT} -np 1 -t 1 --offline --no-webui`.split(" ");
    servers.push(execa("llama-server", ["-m", file, ...flags], background));
    await ready("llama-server", `${llama}/health`);
    await checkRoute("llama.cpp", "openai", { OPENAI_API_BASE: `${llama}/v1` });
  }
} finally {
  for (const server of servers) server.kill();
  await Promise.all(servers);
  await rm(home, { recursive: true });
}

async function checkRoute(
  server: string,
  prefix: string,
  env: Record<string, string>,
  flags: string[] = [],
): Promise<void> {
  console.log(`${server}, ${prefix}/`);
  const model = ["-m", `${prefix}/${NAME}`, "--max-tokens", "8", ...flags];
  await step("a prompt that fits is answered and counted, and not taken for cut", async () => {
    const [trial] = await run([...model, "--arm", "raw"], env);
    const [round] = trial?.recording.rounds ?? [];
    assert.ok(round?.tokens.input && round.tokens.output, "no usage");
    assert.equal(round.promptCut, false);
  });
  await step("with a context too small for the spec, both arms are truncated by their prompt", async () => {
    const trials = await run([...model, "--arm", "aider:whole,raw", "--read", join(home, "long-spec.md")], env);
    assert.equal(trials.length, 2);
    for (const { recording, scoring } of trials) {
      const [round] = recording.rounds;
      assert.equal(scoring.verdict, "truncated");
      assert.ok(round?.finish === "context" || round?.promptCut, `the cut went unseen in ${recording.job.arm.name}`);
    }
  });
}

/** A trial that ends in `error` makes the command exit 3, and this throw. */
async function run(flags: string[], env: Record<string, string>) {
  runs += 1;
  const out = join(home, `run-${runs}`);
  await execa(process.execPath, [packagePath("dist/cli/main.js"), "run", ...SCENARIO, ...flags, "--out", out], {
    env,
    cwd: home,
  });
  return openRun(out).trials;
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
