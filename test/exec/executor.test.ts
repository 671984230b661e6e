import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { outputOf } from "../../src/exec/executor.js";
import { UNCONFINED } from "../../src/exec/sandbox/sandbox.js";
import { isRunning } from "../../src/exec/sandbox/scratch.js";
import { writeTree } from "../../src/exec/write-tree.js";
import { folderWith } from "../support/folders.js";
import { BOTH, workbench } from "./workbench.js";

afterEach(() => vi.unstubAllEnvs());

describe.each(BOTH)("%s", (_where, sandbox) => {
  const { sh, executor, workspace } = workbench(sandbox);

  it("gives each run a fresh copy, and takes the host's paths out of its output", async () => {
    await sh("echo changed > a.txt; touch left $HOME/left", { "a.txt": "first" });
    expect((await sh("cat a.txt; ls . ~; pwd", { "a.txt": "first" })).stdout).toBe(
      "first.:\na.txt\n\n/trial/home:\n/trial/repo\n",
    );
  });

  it("passes on none of the user's variables", async () => {
    vi.stubEnv("OPENAI_API_KEY", "made-up-key");
    vi.stubEnv("NODE_OPTIONS", "--made-up");
    const { stdout } = await sh("env");
    expect(stdout).toContain("TZ=UTC");
    expect(stdout).not.toContain("made-up");
  });

  it("stops code that loops", async () => {
    const ended = await sh("echo before; while :; do :; done", {}, { timeout: 0.3 });
    expect(outputOf(ended)).toBe("before\nThe command ran out of time.");
  });

  it("stops code that prints without end, or without a line end", async () => {
    for (const command of ["yes", "yes | tr -d '\\n' >&2"]) {
      const { stopped, stdout, stderr } = await sh(command);
      expect(stopped).toBe("output");
      expect(stdout.length + stderr.length).toBeLessThanOrEqual(8 * 1024 * 1024);
    }
  });

  it("refuses memory past the limit, and gives it below", async () => {
    const python = "python3 -c 'import mmap; mmap.mmap(-1, 600 << 20, mmap.MAP_PRIVATE)'";
    for (const command of [python, "node -e 'Buffer.allocUnsafe(600 * 2 ** 20)'"]) {
      expect((await sh(command, {}, { memory: 400 })).exitCode).not.toBe(0);
      expect((await sh(command, {}, { memory: 1024 })).exitCode).toBe(0);
    }
  });

  it("runs the same command on the same files once, unless asked for a fresh run", async () => {
    const place = workspace({});
    const order = { files: {}, command: "od -An -N8 -tx8 /dev/urandom" };
    const [first, second] = await Promise.all([executor.run(place, order), executor.run(place, order)]);
    expect(second.stdout).toBe(first.stdout);
    expect((await executor.run(place, { ...order, fresh: true })).stdout).not.toBe(first.stdout);
  });

  it("does not read a report through a link out of the copy, or from a pipe", async () => {
    const secret = join(folderWith({ secret: "private" }), "secret");
    for (const command of [`ln -s ${secret} out.xml`, "mkfifo out.xml"]) {
      const ended = await executor.run(workspace({}), { files: {}, command, collect: "out.xml" });
      expect([ended.exitCode, ended.collected]).toEqual([0, undefined]);
    }
  });
});

it("ends a command's background children without the sandbox too", async () => {
  const { stdout } = await workbench(UNCONFINED).sh("sleep 600 & echo $!");
  await expect.poll(() => isRunning(Number(stdout)), { timeout: 60_000 }).toBe(false);
});

describe("writing a tree", () => {
  const { blobs, tree } = workbench();
  const link = (target: string) => ({ blob: blobs.put(target), mode: "symlink" as const });

  it.each(["../out", "/out", "a/../../out", ".git/config", "a/.GIT/config"])("refuses the path %s", (path) => {
    expect(() => writeTree(join(folderWith(), "copy"), tree({ [path]: "" }), blobs)).toThrow("leaves its folder");
  });

  it.each(["../..", "/etc", "b/../../../out", "../.git"])("refuses a link to %s", (target) => {
    expect(() => writeTree(folderWith(), { "a/link": link(target) }, blobs)).toThrow("points outside");
  });

  it("does not let links climb out by way of each other", () => {
    const around = folderWith({ secret: "private", "copy/keep": "" });
    writeTree(join(around, "copy"), { "a/up": link(".."), "a/out": link("up/../secret") }, blobs);
    expect(existsSync(join(around, "copy/a/out"))).toBe(false);
  });

  it("keeps links inside, and writes nothing through one", () => {
    const folder = folderWith();
    writeTree(folder, { ...tree({ "real/a": "text", "alias/b": "" }), alias: link("real") }, blobs);
    expect(readFileSync(join(folder, "alias/a"), "utf8")).toBe("text");
    expect(readdirSync(join(folder, "real"))).toEqual(["a"]);
  });
});
