import { randomUUID } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { type AddressInfo, createServer, type ListenOptions } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { packagePath } from "../../../src/base/package.js";
import { proveSandbox } from "../../../src/exec/sandbox/proof.js";
import { type Sandbox, UNCONFINED } from "../../../src/exec/sandbox/sandbox.js";
import { isRunning } from "../../../src/exec/sandbox/scratch.js";
import { folderWith } from "../../support/folders.js";
import { describeProcess } from "../../support/processes.js";
import { executorCases } from "../executor-cases.js";
import { openExecutor } from "../open-executor.js";
import { BUBBLEWRAP, LANDLOCK, LANDLOCK_1, LANDLOCK_4 } from "../sandboxes.js";

afterEach(() => vi.unstubAllEnvs());

const outside = openExecutor();

describe.each([
  ["bubblewrap", BUBBLEWRAP],
  ["Landlock", LANDLOCK],
  ["Landlock 4", LANDLOCK_4],
  ["Landlock 1", LANDLOCK_1],
])("%s", (_name, sandbox) => {
  const { sh } = openExecutor(sandbox);

  executorCases(sandbox);

  it("proves itself", async () => {
    expect(await proveSandbox(sandbox)).toBeUndefined();
  });

  it("refuses memory past the limit, and gives it below", async () => {
    const python = "python3 -c 'import mmap; mmap.mmap(-1, 600 << 20, mmap.MAP_PRIVATE)'";
    for (const command of [python, "node -e 'Buffer.allocUnsafe(600 * 2 ** 20)'"]) {
      expect((await sh(command, {}, { memory: 400 })).exitCode).not.toBe(0);
      expect((await sh(command, {}, { memory: 1024 })).exitCode).toBe(0);
    }
  });

  it("hides the user's files, and lets nothing be written among them", async () => {
    const own = folderWith({ "notes.txt": "private" });
    expect((await outside.sh(`cat ${own}/notes.txt`)).stdout).toBe("private");
    const { stdout } = await sh(
      `cat ${own}/notes.txt ${packagePath("package.json")}; ls ${own}; python3 -c 'import os; os.truncate("${own}/notes.txt", 0)'
       rm ${own}/notes.txt; mkdir -p ${own}; echo mine > ${own}/new`,
    );
    expect([stdout, readdirSync(own), readFileSync(join(own, "notes.txt"), "utf8")]).toEqual([
      "",
      ["notes.txt"],
      "private",
    ]);
  });

  it("lets a command change the modes and times of its own files, and of no other", async () => {
    const notes = join(folderWith({ "notes.txt": "" }), "notes.txt");
    const before = statSync(notes, { bigint: true }).ctimeNs;
    const { stdout } = await sh(
      `ln -s ${notes} link; chmod 600 ${notes} link; touch -c ${notes} link
       touch own && chmod 700 own && touch -h -d 2001-01-01 own link && cp -a own copy && stat -c '%a %Y' copy link`,
    );
    expect([stdout, statSync(notes, { bigint: true }).ctimeNs]).toEqual(["700 978307200\n777 978307200\n", before]);
  });

  it("hides the variables of the user's processes", async () => {
    const other = startSleeper({ MADE_UP_KEY: "made-up" });
    const command = `grep -c made-up /proc/${other.pid}/environ`;
    expect([(await outside.sh(command)).stdout, (await sh(command)).stdout]).toEqual(["1\n", ""]);
  });

  it("lets git work, though the machine's settings for it are out of reach", async () => {
    const ended = await sh("git init -q -b main . && git add . && git status --short", { "a.txt": "" });
    expect(ended).toMatchObject({ stdout: "A  a.txt\n", stderr: "" });
  });

  it("shows a toolchain read-only", async () => {
    const tools = folderWith({ "data.txt": "kept" });
    vi.stubEnv("PATCHBENCH_TOOLCHAIN", tools);
    const ended = await sh(`cat ${tools}/data.txt; echo changed > ${tools}/data.txt`);
    expect([ended.stdout, readFileSync(join(tools, "data.txt"), "utf8")]).toEqual(["kept", "kept"]);
  });

  it.each([
    ["TCP", () => ({ port: 0, host: "127.0.0.1" })],
    ["a Unix socket", () => ({ path: join(folderWith(), "socket") })],
    ["an abstract socket", () => ({ path: `\0${randomUUID()}` })],
  ])("reaches no server of the user's by %s", async (_kind, place: () => ListenOptions) => {
    const options = place();
    const server = createServer((socket) => socket.end()).listen(options);
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const target = options.path ? options : { ...options, port: (server.address() as AddressInfo).port };
    const files = {
      "connect.cjs": `require("net").connect(${JSON.stringify(target)}, () => console.log("in")).resume();`,
    };
    expect((await outside.sh("node connect.cjs", files)).stdout).toBe("in\n");
    expect(await sh("node connect.cjs", files)).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining("connect E"),
    });
  });

  it("sends no datagram", async () => {
    const socket = createSocket("udp4").bind(0, "127.0.0.1");
    onTestFinished(() => void socket.close());
    await once(socket, "listening");
    const first = once(socket, "message");
    const send = (text: string) =>
      `python3 -c 'import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b"${text}", ("127.0.0.1", ${socket.address().port}))'`;
    await sh(send("inside"));
    await outside.sh(send("outside"));
    expect(String((await first)[0])).toBe("outside");
  });

  it("lets tests talk to servers of their own", async () => {
    const script = `
      import { once } from "node:events";
      import { connect, createServer } from "node:net";
      for (const place of [{ port: 0, host: "127.0.0.1" }, { path: process.env.TMPDIR + "/s" }]) {
        const server = createServer((socket) => socket.end("hello ")).listen(place);
        await once(server, "listening");
        const client = connect(place.path ? place : { host: "localhost", port: server.address().port });
        process.stdout.write((await once(client, "data"))[0]);
        server.close();
      }`;
    expect(await sh("node own.mjs", { "own.mjs": script })).toMatchObject({ stdout: "hello hello ", stderr: "" });
  });

  it("lets tests signal their own processes, and no other", async () => {
    const other = startSleeper();
    const ended = await sh(`kill ${other.pid} || echo refused; sleep 600 & kill $!; wait $!; echo $?`);
    expect([ended.stdout, isRunning(other.pid ?? 0)]).toEqual(["refused\n143\n", true]);
  });

  it.each([
    ["ends", "", undefined],
    ["runs out of time", "sleep 600", "time"],
  ])("leaves no child when the command %s, not even one in a session of its own", async (_how, rest, stopped) => {
    const mark = randomUUID();
    const detach = `setsid sh -c 'touch up; sleep 600; : ${mark}' & until [ -e up ]; do sleep 0.01; done; echo up`;
    expect(await sh(`${detach}\n${rest}`, {}, { timeout: 1 })).toMatchObject({ stdout: "up\n", stopped });
    await expect.poll(() => processesWith(mark), { timeout: 60_000 }).toEqual([]);
  });
});

it.each([
  ["bubblewrap", `await (await import("./bubblewrap.js")).bubblewrap.open()`, "setsid"],
  ["Landlock", `await (await import("./landlock.js")).openLandlock()`, "setsid"],
  ["no sandbox", `(await import("./unconfined.js")).UNCONFINED`, ""],
])("with %s, no test process outlives a killed patchbench", async (_name, sandbox, detach) => {
  const mark = randomUUID();
  const folder = folderWith();
  const script = `
    const { runLimited } = await import("./limited.js");
    const view = { writable: [{ host: "${folder}", inside: "${folder}" }], readOnly: [], cwd: "${folder}" };
    const command = "${detach} sh -c 'touch up; while :; do sleep 1; done; : ${mark}' & wait";
    await runLimited(${sandbox}, view, command, { PATH: "/usr/bin:/bin" }, { timeout: 600, memory: 1024 });`;
  const cwd = packagePath("dist/exec/sandbox");
  const patchbench = execa(process.execPath, ["--input-type=module"], { cwd, input: script, reject: false });
  await expect.poll(() => readdirSync(folder), { timeout: 60_000 }).toEqual(["up"]);
  expect(processesWith(mark)).not.toEqual([]);
  patchbench.kill("SIGKILL");
  await expect.poll(() => processesWith(mark), { timeout: 60_000 }).toEqual([]);
});

it("Landlock refuses a fixed port, over which two runs would fight", async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const bind = `python3 -c 'import socket; socket.socket().bind(("127.0.0.1", ${port}))'`;
  expect((await openExecutor(LANDLOCK).sh(bind)).stderr).toContain("PermissionError");
});

describe("the proof fails a sandbox that", () => {
  it("leaves the network open", async () => {
    const leaky: Sandbox = { ...BUBBLEWRAP, wrap: (view, argv) => BUBBLEWRAP.wrap({ ...view, network: true }, argv) };
    expect(await proveSandbox(leaky)).toBe("A command in it could connect to a server outside.");
  });

  it("hides what is read, and lets writes through", async () => {
    const leaky: Sandbox = {
      ...UNCONFINED,
      wrap: (_view, argv) => ["/bin/sh", "-c", '"$@" >/dev/null', "sh", ...argv],
    };
    expect(await proveSandbox(leaky)).toBe("A command in it could write a file outside.");
  });
});

function startSleeper(env: Record<string, string> = {}) {
  const sleeper = execa("sleep", ["600"], { env, reject: false });
  onTestFinished(() => void sleeper.kill());
  return sleeper;
}

function processesWith(mark: string): string[] {
  return readdirSync("/proc").filter((pid) => describeProcess(Number(pid))?.command.includes(mark));
}
