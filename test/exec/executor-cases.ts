import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { outputOf } from "../../src/exec/executor.js";
import type { Sandbox } from "../../src/exec/sandbox/sandbox.js";
import { folderWith } from "../support/folders.js";
import { openExecutor } from "./open-executor.js";

/** What holds of the executor in every sandbox, and without one. */
export function executorCases(sandbox: Sandbox): void {
  afterEach(() => vi.unstubAllEnvs());
  const { sh, executor, workspace } = openExecutor(sandbox);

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

  it("does not read a report through a link out of the copy, or from a pipe", async () => {
    const secret = join(folderWith({ secret: "private" }), "secret");
    for (const command of [`ln -s ${secret} out.xml`, "mkfifo out.xml"]) {
      const ended = await executor.run(workspace({}), { files: {}, command, collect: "out.xml" });
      expect([ended.exitCode, ended.collected]).toEqual([0, undefined]);
    }
  });

  it("gives a command no input, and lets it wait for its own children", async () => {
    const ended = await sh("cat; sleep 0.05 & wait; echo done; exit 3");
    expect([ended.stdout, ended.exitCode, ended.stopped]).toEqual(["done\n", 3, undefined]);
  });
}
