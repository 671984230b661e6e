import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { chooseSandbox, sandboxWarning } from "../../../src/exec/sandbox/sandbox.js";
import { folderWith } from "../../support/folders.js";
import { workbench } from "../workbench.js";

afterEach(() => vi.unstubAllEnvs());

const inside = workbench();
const outside = workbench({});

it("cuts the network", async () => {
  const server = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const connect = `python3 -c 'import socket; socket.create_connection(("127.0.0.1", ${(server.address() as AddressInfo).port}))'`;
  expect((await outside.sh(connect)).exitCode).toBe(0);
  expect((await inside.sh(connect)).stderr).toContain("ConnectionRefusedError");
});

it("hides the user's files, and lets nothing be written among them", async () => {
  const own = folderWith({ "notes.txt": "private" });
  expect((await outside.sh(`cat ${own}/notes.txt`)).stdout).toBe("private");
  const { stdout } = await inside.sh(
    `cat ${own}/notes.txt; mkdir -p ${own}; echo mine > ${own}/new; ls ${process.cwd()}/package.json`,
  );
  expect([stdout, readdirSync(own)]).toEqual(["", ["notes.txt"]]);
});

it("shows a toolchain read-only", async () => {
  const tools = folderWith({ "data.txt": "kept" });
  vi.stubEnv("PATCHBENCH_TOOLCHAIN", tools);
  const ended = await inside.sh(`cat ${tools}/data.txt; echo changed > ${tools}/data.txt`);
  expect([ended.stdout, ended.stderr]).toEqual(["kept", expect.stringContaining("Read-only file system")]);
});

it("leaves no child, not even one in a session of its own", async () => {
  const mark = randomUUID();
  const ended = await inside.sh(`setsid sh -c 'touch up; sleep 600; : ${mark}' & until [ -e up ]; do sleep 0.01; done`);
  const commandLine = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  expect([ended.exitCode, ended.stopped]).toEqual([0, undefined]);
  expect(readdirSync("/proc").filter((pid) => commandLine(pid).includes(mark))).toEqual([]);
});

describe.each([
  ["missing", {}, "is not installed"],
  [
    "blocked",
    { bwrap: "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n" },
    "No permissions",
  ],
])("where bubblewrap is %s", (_state, programs, reason) => {
  const usePath = () => {
    const bin = folderWith(programs);
    for (const name of Object.keys(programs)) chmodSync(join(bin, name), 0o755);
    vi.stubEnv("PATH", bin);
  };

  it("auto goes on with a warning, and keeps the limits", async () => {
    usePath();
    const sandbox = await chooseSandbox("auto");
    expect(sandboxWarning(sandbox)).toContain(reason);
    const ended = await workbench(sandbox).sh("ulimit -d; sleep 600", {}, { memory: 64, timeout: 0.5 });
    expect([ended.stdout, ended.stopped]).toEqual(["65536\n", "time"]);
  });

  it("required refuses, and off does not warn", async () => {
    usePath();
    await expect(chooseSandbox("required")).rejects.toThrow(reason);
    expect(sandboxWarning(await chooseSandbox("off"))).toBeUndefined();
  });
});

it("does not blame the code when the sandbox fails to start", async () => {
  const bubblewrap = join(folderWith({ bwrap: "#!/bin/sh\necho 'bwrap: out of namespaces' >&2\nexit 1\n" }), "bwrap");
  chmodSync(bubblewrap, 0o755);
  await expect(workbench({ bubblewrap }).sh("true")).rejects.toThrow("The sandbox did not start");
});
