import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { packagePath, packageVersion } from "../../src/base/package.js";
import { RunKeys } from "../../src/queue/run-keys.js";
import { blobsIn } from "../../src/queue/transfer.js";
import { recordingSchema } from "../../src/schema/recording.js";
import { scoringSchema } from "../../src/schema/scoring.js";
import { openRun } from "../../src/store/open.js";
import { AIDER_VERSION } from "../../src/tools/aider/install.js";
import {
  block,
  CART_FILES,
  cartProject,
  LABEL,
  missing,
  QUANTITY,
  RIGHT_BLOCKS,
  rightAnswer,
} from "../support/cart.js";
import { patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { DUMMY_KEY } from "../support/model-server.js";
import { loggedIds, storedText } from "../support/run-folder.js";
import { serve } from "../support/serve.js";

const RAW = ["shop", "--arm", "raw", "--out", "out"];
const NO_RETRIES = { PATCHBENCH_RETRY_DELAYS: "none" };
const PASSWORD = "hunter2-4f9a1c";
const failing = (status: number) => (response: ServerResponse) => void response.writeHead(status).end('{"error":"no"}');
const verdictsIn = (cwd: string) => openRun(join(cwd, "out")).trials.map(({ scoring }) => scoring.verdict);

async function until(condition: () => unknown): Promise<void> {
  while (!(await condition())) await sleep(50);
}

/** A process that lasts for one test at most. `says` waits for words in its messages, and fails if it ends without them. */
function follow(child: ReturnType<typeof patchbench>) {
  let text = "";
  let ended = false;
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (text += chunk));
  const done = child.finally(() => {
    ended = true;
  });
  const kill = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return done;
  };
  onTestFinished(async () => void (await kill()));
  const says = async (words: RegExp) => {
    const deadline = Date.now() + 180_000;
    await until(() => ended || words.test(text) || Date.now() > deadline);
    expect(text).toMatch(words);
  };
  return { done, kill, says, text: () => text };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function startRedis(args: string[]) {
  const settings = ["--bind", "127.0.0.1", "--save", "", "--dir", folderWith(), ...args];
  const server = follow(execa("redis-server", settings, { reject: false }) as ReturnType<typeof patchbench>);
  await server.says(/Ready to accept connections/);
  return server;
}

/** A Redis of the test's own, and the two commands that use it. Each worker has an empty folder of its own. */
async function queue() {
  const port = await freePort();
  const server = await startRedis(["--port", String(port)]);
  const url = `redis://127.0.0.1:${port}`;
  const redis = new Redis(url, { maxRetriesPerRequest: null }).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  return {
    port,
    server,
    url,
    redis,
    run: (cwd: string, args: string[], env = {}) => follow(patchbench(["run", ...args, "--queue", url], { cwd, env })),
    worker: (env = {}, args: string[] = [], files = {}) =>
      follow(patchbench(["worker", "--queue", url, ...args], { cwd: folderWith(files), env })),
  };
}

/** A server that holds its second reply back until the test lets it go. */
async function holdingServer() {
  let held = true;
  const server = await serve(async (chat, { index }) => {
    await until(() => index !== 1 || !held);
    return rightAnswer(chat);
  });
  const release = () => {
    held = false;
  };
  return { ...server, release };
}

test("with one of two workers killed mid-trial and the coordinator killed and resumed, each trial is recorded once", async () => {
  const { run, worker, redis } = await queue();
  const cwd = cartProject();
  const lost = block(missing(QUANTITY)) + block(missing(LABEL));
  const doomed = await serve((_, { index }) => (index === 0 ? lost : () => {}));
  const steady = await holdingServer();
  const cache = folderWith();
  const args = ["shop", "-m", "openai/m", "--arm", "aider:diff,raw", "--samples", "3", "--out", "out"];
  const first = run(cwd, args, { PATCHBENCH_CACHE: cache });

  // The first trial has had one reply, and waits for its second.
  const victim = worker(doomed.env);
  await until(() => doomed.requests.length === 2);
  await victim.kill("SIGKILL");
  const survivor = worker(steady.env);
  await first.says(/\[1\/6\] pass/);
  await until(() => steady.requests.length === 2);
  await first.kill("SIGKILL");
  steady.release();
  await survivor.says(/pass +\S+aider:diff\/\w+\/2/);
  expect([loggedIds(join(cwd, "out"), "scoring").length, steady.requests.length]).toEqual([1, 2]);

  expect((await run(cwd, [...args, "--resume"], { PATCHBENCH_CACHE: cache }).done).exitCode).toBe(0);
  const { trials, manifest, blobs, folder } = openRun(join(cwd, "out"));
  const ids = trials.map(({ recording }) => recording.job.id).sort();
  expect(verdictsIn(cwd)).toEqual(Array(6).fill("pass"));
  expect([loggedIds(folder, "recording").sort(), loggedIds(folder, "scoring").sort()]).toEqual([ids, ids]);
  expect([loggedIds(folder, "reply").length, steady.requests.length]).toEqual([7, 6]);
  expect(trials[0].recording.rounds.map(({ reply }) => blobs.get(reply).toString())).toEqual([lost, RIGHT_BLOCKS]);
  expect(trials[0].scoring.firstVerdict).toBe("format");

  const named = JSON.stringify(trials).match(/\b[0-9a-f]{64}\b/g) ?? [];
  for (const id of named) blobs.get(id);
  const found = trials.flatMap((trial) => [
    ...blobsIn(recordingSchema, trial.recording),
    ...blobsIn(scoringSchema, trial.scoring),
  ]);
  expect(new Set(found)).toEqual(new Set(named));
  expect(manifest).toMatchObject({ versions: { aider: AIDER_VERSION }, sandboxed: true });
  expect(storedText(folder)).not.toContain(DUMMY_KEY);
  expect([readdirSync(cache), await redis.keys("*")]).toEqual([["last-runs", "origin"], []]);
});

test("two runs share a Redis, workers take only their models, and a folder is what a local run gives", async () => {
  const { run, worker, redis } = await queue();
  const a = await serve();
  const b = await serve((chat, { body }) => (/"seed":2/.test(`${body}`) ? "No." : rightAnswer(chat)));
  const one = cartProject();
  const two = cartProject();
  const local = cartProject();
  const args = [...RAW, "-m", "openai/b", "--samples", "12", "--seed", "1"];
  const runs = [run(one, args), run(two, [...RAW, "-m", "openai/a,openai/b"])];
  await runs[0].says(
    /No worker takes openai\/b\. The run waits for one:\n +patchbench worker --queue redis:\S+ -m openai\/b/,
  );
  worker(a.env, ["-m", "openai/a", "--sandbox", "off"]);
  worker(a.env, ["-m", "openai/b", "-j", "3"], {
    "patchbench.yaml": `models:\n  openai/b: { endpoint: "${b.url}/v1" }\n`,
  });
  for (const { done } of runs) expect((await done).exitCode).toBe(0);
  const asked = [a, b].map(({ requests }) => requests.map(({ chat }) => chat.model).join(""));
  expect([asked, verdictsIn(two), await redis.keys("*")]).toEqual([["a", "b".repeat(13)], ["pass", "pass"], []]);
  expect(openRun(join(two, "out")).manifest.sandboxed).toBe(false);

  await patchbenchJson(["run", ...args], { cwd: local, env: b.env });
  const timeless = (cwd: string) => {
    const { manifest, trials, folder } = openRun(join(cwd, "out"));
    const text = JSON.stringify({ manifest, trials }, (key, value) => (/At$|^ms$|^response$/.test(key) ? 0 : value));
    return [JSON.parse(text), readdirSync(folder)];
  };
  expect(timeless(one)).toEqual(timeless(local));
  expect([verdictsIn(one).includes("no-edit"), existsSync(join(one, "out/report.html"))]).toEqual([true, true]);
});

test("workers that cannot run a trial hand it back, and say why", async () => {
  const { run, worker } = await queue();
  const yaml = CART_FILES["scenario.yaml"].replace("node check.mjs", "special check.mjs");
  const cwd = cartProject({ "scenario.yaml": yaml });
  const programs = join(folderWith({ "bin/special": '#!/bin/sh\nexec node "$@" # node\n' }), "bin");
  await execa("chmod", ["+x", join(programs, "special")]);
  const tooled = { PATH: `${programs}:${process.env.PATH}` };
  const [refusing, shaky, unused, good] = await Promise.all([
    serve(() => failing(401)),
    serve(() => failing(500)),
    serve(),
    serve(),
  ]);
  const coordinator = run(cwd, [...RAW, "-m", "openai/m", "--samples", "4", "--sandbox", "off"], tooled);
  const OFF = ["--sandbox", "off"];

  const untooled = worker(unused.env, OFF);
  for (const side of [coordinator, untooled])
    await side.says(/shop\/cart cannot run here: no check ran.*special: not found/s);
  await untooled.kill();
  const down = worker({ ...unused.env, ...tooled, OPENAI_API_BASE: `http://127.0.0.1:${await freePort()}/v1` }, OFF);
  await coordinator.says(/leaves trials to others: .*127\.0\.0\.1/);
  const locked = worker({ ...refusing.env, ...tooled }, OFF);
  await coordinator.says(/leaves trials to others: .*401/);
  const flaky = worker({ ...shaky.env, ...tooled, ...NO_RETRIES }, OFF);
  await coordinator.says(/leaves trials to others: .*500/);
  await Promise.all([down.kill(), locked.kill(), flaky.kill()]);
  worker({ ...good.env, ...tooled }, OFF);
  expect([(await coordinator.done).exitCode, verdictsIn(cwd)]).toEqual([0, Array(4).fill("pass")]);
  expect([unused.requests.length, good.requests.length, loggedIds(join(cwd, "out"), "scoring").length]).toEqual([
    0, 4, 4,
  ]);
});

test("a trial that fails twice is an error, --max-cost and --max-time stop the workers, and Ctrl-C can be resumed", async () => {
  const { run, worker, redis } = await queue();
  let mode = "priced";
  let abandoned = 0;
  const { env, requests } = await serve((chat, { body }) => {
    if (mode === "hang") return (response) => void response.on("close", () => abandoned++);
    if (mode === "poisoned" && /"seed":4/.test(`${body}`)) return failing(500);
    return { text: rightAnswer(chat), tokens: { input: 1000, output: 0 } };
  });
  worker({ ...env, ...NO_RETRIES });
  const cwd = cartProject({}, { "patchbench.yaml": "models:\n  openai/m: { prices: { input: 1000, output: 0 } }\n" });
  const capped = await run(cwd, [...RAW, "--samples", "5", "--seed", "1", "--max-cost", "2.5"]).done;
  expect(capped.stderr).toMatch(/Stopped at --max-cost\.[\s\S]*--queue redis:\S+ --resume\n$/);
  expect([capped.exitCode, requests.length, verdictsIn(cwd).length]).toEqual([0, 3, 3]);

  const resume = ["--resume", "--out", "out"];
  mode = "hang";
  const interrupted = run(cwd, resume);
  await until(() => requests.length === 4);
  expect((await interrupted.kill("SIGINT")).exitCode).toBe(130);
  const timed = await run(cwd, [...resume, "--max-time", "1s"]).done;
  expect([timed.exitCode, timed.stderr]).toEqual([0, expect.stringContaining("Stopped at --max-time.")]);
  await until(() => abandoned === 1);
  expect([requests.length, verdictsIn(cwd).length, await redis.keys("*")]).toEqual([4, 3, []]);

  mode = "poisoned";
  expect([(await run(cwd, resume).done).exitCode, requests.length]).toEqual([3, 7]);
  expect(verdictsIn(cwd)).toEqual(["pass", "pass", "pass", "error", "pass"]);
});

test("a worker with another patchbench or Aider, or with no sandbox where one is required, is refused on both sides", async () => {
  const { run, worker, url } = await queue();
  const coordinator = run(cartProject(), ["shop", "-m", "scripted/sloppy", "--sandbox", "required"]);
  const older = folderWith({ "package.json": '{ "type": "module", "version": "0.0.1" }' });
  cpSync(packagePath("dist"), join(older, "dist"), { recursive: true });
  symlinkSync(packagePath("node_modules"), join(older, "node_modules"));
  // An environment that holds only the name and the version of an Aider, which is never started.
  const environment = folderWith();
  await execa("python3", ["-m", "venv", "--without-pip", environment]);
  const site = join(environment, "lib", readdirSync(join(environment, "lib"))[0], "site-packages");
  const metadata = "Metadata-Version: 2.1\nName: aider-chat\nVersion: 0.50.0\n";
  cpSync(folderWith({ "aider/__init__.py": "", "aider_chat-0.50.0.dist-info/METADATA": metadata }), site, {
    recursive: true,
  });

  const olderMain = [join(older, "dist/cli/main.js"), "worker", "--queue", url];
  const cases = [
    [
      follow(execa(process.execPath, olderMain, { cwd: older, reject: false }) as ReturnType<typeof patchbench>),
      `patchbench ${packageVersion()}, and the worker has 0.0.1`,
    ],
    [worker({}, ["--aider", environment]), `Aider ${AIDER_VERSION}, and the worker has 0.50.0`],
    [worker({}, ["--sandbox", "off"]), "--sandbox required, and on the worker it is off"],
  ] as const;
  for (const [refused, words] of cases) {
    expect(await refused.done).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) });
    await coordinator.says(new RegExp(`is refused\\. The run has ${words}`));
  }
});

test("a Redis that comes back empty is filled again", async () => {
  const { run, worker, server, port } = await queue();
  const { env, requests, release } = await holdingServer();
  const cwd = cartProject();
  const coordinator = run(cwd, [...RAW, "-m", "openai/m", "--samples", "3"]);
  const first = worker(env);
  await coordinator.says(/\[1\/3\]/);
  await until(() => requests.length === 2);
  await server.kill("SIGKILL");
  await first.says(/connection to redis:\S+ is lost/);
  await startRedis(["--port", String(port)]);
  release();
  expect([(await coordinator.done).exitCode, verdictsIn(cwd)]).toEqual([0, Array(3).fill("pass")]);
  expect(loggedIds(join(cwd, "out"), "scoring")).toHaveLength(3);
});

test("results that are damaged or made up are not recorded", async () => {
  const { run, redis } = await queue();
  const cwd = cartProject();
  const { env } = await serve();
  await patchbenchJson(["run", ...RAW, "-m", "openai/m"], { cwd, env });
  const [{ recording, scoring }] = openRun(join(cwd, "out")).trials;
  const coordinator = run(cwd, ["--resume", "--out", "out", "--samples", "2"]);
  await until(async () => (await RunKeys.live(redis)).length > 0);
  const [keys] = await RunKeys.live(redis);
  const taker = keys.consumer("openai/m");
  onTestFinished(() => taker.close(true));
  const answer = async (trial: (job) => unknown) => {
    for (;;) {
      const queued = await taker.getNextJob("token", { block: false });
      if (queued)
        return queued.moveToCompleted(
          { worker: "w", trial: await trial((queued.data as { job }).job) },
          "token",
          false,
        );
      await sleep(50);
    }
  };
  await answer((job) => ({ recording: { ...recording, job, final: { "../escape": null } }, scoring }));
  await coordinator.says(/It is no valid result \(trial\.recording\.final/);
  await answer(() => ({ recording, scoring }));
  await coordinator.says(/It is the result of another trial/);
  await answer(async (job) => {
    const blob = "a".repeat(64);
    await redis.hset(keys.outputs(job.id), blob, "other bytes");
    return { recording: { ...recording, job, final: { "new.js": { blob } } }, scoring };
  });
  expect(await coordinator.done).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/a{64} is damaged in Redis/),
  });
  expect(loggedIds(join(cwd, "out"), "recording")).toHaveLength(1);
});

test("TLS and a password work, each mistake has one message, and the password is shown nowhere", async () => {
  const keys = folderWith();
  const certificate = join(keys, "redis.crt");
  const key = join(keys, "redis.key");
  await execa("openssl", [
    "req",
    "-x509",
    "-newkey",
    "ec",
    "-pkeyopt",
    "ec_paramgen_curve:prime256v1",
    "-nodes",
    "-days",
    "2",
    "-subj",
    "/CN=redis",
    "-addext",
    "subjectAltName=IP:127.0.0.1",
    "-keyout",
    key,
    "-out",
    certificate,
  ]);
  const port = await freePort();
  await startRedis([
    "--port",
    "0",
    "--tls-port",
    String(port),
    "--tls-auth-clients",
    "no",
    "--requirepass",
    PASSWORD,
    "--tls-cert-file",
    certificate,
    "--tls-key-file",
    key,
  ]);
  const host = `127.0.0.1:${port}`;
  const cwd = cartProject();
  const trust = { NODE_EXTRA_CA_CERTS: certificate };
  const args = ["run", ...RAW, "-m", "openai/m", "--queue"];
  const mistakes = [
    [["worker", "--queue", `rediss://${host}`], trust, /needs a password\. Set PATCHBENCH_REDIS_PASSWORD/],
    [[...args, `rediss://:${PASSWORD}x@${host}`], trust, /refused the password/],
    [[...args, `rediss://:${PASSWORD}@${host}`], {}, /certificate of .* is not trusted/],
    [[...args, `rediss://:${PASSWORD}@${host}/99`], trust, /cannot be used: .*DB index/],
    [[...args, `redis://:${PASSWORD}@${host}`], {}, /whether it is rediss:\/\/, with TLS/],
    [[...args, `redis://:${PASSWORD}@127.0.0.1:${await freePort()}`], {}, /No Redis listens at/],
    [[...args, `:${PASSWORD}@${host}`], {}, /--queue takes redis:\/\/HOST/],
  ] as const;
  for (const [words, env, message] of mistakes) {
    const { exitCode, stderr } = await patchbench([...words], { cwd, env });
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^error: .*\n$/)]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain(PASSWORD);
  }
  expect(existsSync(join(cwd, "out"))).toBe(false);

  const { env } = await serve();
  const coordinator = follow(patchbench([...args, `rediss://:${PASSWORD}@${host}/2`], { cwd, env: trust }));
  const secret = { ...env, ...trust, PATCHBENCH_REDIS_PASSWORD: PASSWORD };
  const worker = follow(patchbench(["worker", "--queue", `rediss://${host}/2`], { cwd: folderWith(), env: secret }));
  expect([(await coordinator.done).exitCode, verdictsIn(cwd)]).toEqual([0, ["pass"]]);
  expect(coordinator.text() + worker.text() + storedText(join(cwd, "out"))).not.toContain(PASSWORD);
});

test("without --queue, neither BullMQ nor ioredis is loaded", async () => {
  const preload = `process.on("exit", () => require("node:fs").writeFileSync("loaded", Object.keys(require.cache).join("\\n")));`;
  const loaded = async (...flags: string[]) => {
    const cwd = cartProject({}, { "preload.cjs": preload });
    const env = { NODE_OPTIONS: `--require ${join(cwd, "preload.cjs")}` };
    const { exitCode } = await patchbench(["run", ...RAW, "-m", "scripted/sloppy", ...flags], { cwd, env });
    const text = readFileSync(join(cwd, "loaded"), "utf8");
    return [exitCode, text.includes("/bullmq/"), text.includes("/ioredis/")];
  };
  expect(await loaded()).toEqual([0, false, false]);
  expect(await loaded("--queue", (await queue()).url, "--max-time", "0.1")).toEqual([0, true, true]);
});
