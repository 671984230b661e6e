import { afterEach, describe, expect, it, vi } from "vitest";
import { bubblewrapFix } from "../../../src/exec/sandbox/bubblewrap.js";
import { proveSandbox } from "../../../src/exec/sandbox/proof.js";
import { chooseSandbox, type Sandbox, sandboxWarning, UNCONFINED } from "../../../src/exec/sandbox/sandbox.js";
import { seatbeltSandbox } from "../../../src/exec/sandbox/seatbelt.js";
import { folderWith } from "../../support/folders.js";
import { openExecutor } from "../open-executor.js";

afterEach(() => vi.restoreAllMocks());

const BROKEN: Sandbox = {
  ...UNCONFINED,
  startFailure: /^broken: .*\n$/,
  wrap: () => ["/bin/sh", "-c", "echo 'broken: out of namespaces' >&2; exit 1"],
};

describe("the proof", () => {
  it("fails a sandbox that confines nothing", async () => {
    expect(await proveSandbox(UNCONFINED)).toBe("A command in it could read a file outside.");
  });

  it("fails a sandbox that does not start, with its reason", async () => {
    expect(await proveSandbox(BROKEN)).toContain("out of namespaces");
  });

  it("fails a sandbox that runs nothing, though nothing escapes it", async () => {
    expect(await proveSandbox({ ...UNCONFINED, wrap: () => ["/bin/sh", "-c", ":"] })).toContain("does not run");
  });
});

it("does not blame the code when the sandbox fails to start", async () => {
  await expect(openExecutor(BROKEN).sh("true")).rejects.toThrow("The sandbox did not start");
});

describe("on a system with no sandbox", () => {
  const pretend = () => vi.spyOn(process, "platform", "get").mockReturnValue("aix");

  it.each(["auto", "required"] as const)("%s refuses, and names the way out", async (mode) => {
    pretend();
    await expect(chooseSandbox(mode)).rejects.toThrow(/none for aix[\s\S]*--sandbox off/);
  });

  it("only auto lets bundled code run, with a warning", async () => {
    pretend();
    const sandbox = await chooseSandbox("auto", { onlyBundledCode: true });
    expect([sandbox.confines, sandboxWarning(sandbox)]).toEqual([false, expect.stringContaining("none for aix")]);
    await expect(chooseSandbox("required", { onlyBundledCode: true })).rejects.toThrow("No sandbox works here");
  });

  it("off runs code without a word", async () => {
    pretend();
    expect(sandboxWarning(await chooseSandbox("off"))).toBeUndefined();
  });
});

it.each([
  ["Ubuntu 24.04", { "/proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1" }, "AppArmor"],
  ["Docker", { "/.dockerenv": "" }, "--security-opt"],
  ["a hardened Debian", { "/proc/sys/kernel/unprivileged_userns_clone": "0" }, "unprivileged_userns_clone=1"],
])("the fix for a blocked bubblewrap on %s is that system's, and not to install it", (_system, files, fix) => {
  const advice = bubblewrapFix("No permissions.", (path) => files[path]);
  expect(advice).toContain(fix);
  expect(advice).not.toContain("Install");
});

describe("Seatbelt's profile", async () => {
  const sandbox = await seatbeltSandbox();
  const own = folderWith();
  const tools = `${folderWith({ "it's $here/tool": "" })}/it's $here`;
  const view = { writable: [{ host: own, inside: "/trial" }], readOnly: [{ host: tools, inside: tools }], cwd: own };
  const profileFor = (changes = {}) => sandbox.wrap({ ...view, ...changes }, ["/bin/sh"])[2] ?? "";
  const rule = (start: string) =>
    profileFor()
      .split("\n(")
      .find((text) => text.startsWith(`${start}\n`));

  it("denies all reads, and then allows the view's", () => {
    expect(rule("deny file-read*")).toContain('(subpath "/")');
    expect(rule("allow file-read*")).toContain(`(subpath "${tools}")`);
  });

  it("allows writes to the run's own folder, and not to the toolchain", () => {
    expect(rule("allow file-write*")).toContain(`(subpath "${own}")`);
    expect(rule("allow file-write*")).not.toContain(tools);
  });

  it("opens no address for tests, one port for Aider, and the network for a setup", () => {
    expect(profileFor()).not.toMatch(/remote ip|allow network\*/);
    expect(profileFor({ relay: { port: 4567, sockets: own } }).match(/remote ip .*"/g)).toEqual([
      'remote ip "localhost:4567"',
    ]);
    expect(profileFor({ network: true })).toContain("(allow network*)");
  });
});
