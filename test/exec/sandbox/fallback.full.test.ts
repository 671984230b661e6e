import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { cachePath } from "../../../src/base/package.js";
import { openRun } from "../../../src/store/open.js";
import { block, cartProject, RIGHT_BLOCKS } from "../../support/cart.js";
import { MAIN } from "../../support/cli.js";
import { folderWith } from "../../support/folders.js";
import { NO_NAMESPACES, NO_SANDBOX } from "../../support/no-sandbox.js";
import { storedText } from "../../support/run-folder.js";
import { serve } from "../../support/serve.js";

function patchbenchWith([program = "", ...start]: string[], args: string[], cwd: string, env = {}) {
  const options = { cwd, env: { NO_COLOR: "1", ...env }, reject: false };
  return execa(program, [...start, process.execPath, MAIN, ...args, "--out", "out", "-j", "1"], options);
}

test("with user namespaces blocked a whole run passes under Landlock, and the model's code reaches nothing", async () => {
  const outside = folderWith({ canary: "canary-secret" });
  const canary = JSON.stringify(join(outside, "canary"));
  let connections = 0;
  const listener = createServer((socket) => {
    connections += 1;
    socket.destroy();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const probe = `
const files = await import("node:fs");
const { connect } = await import("node:net");
const tried = (action) => { try { return action(); } catch (error) { return error.code; } };
const read = tried(() => files.readFileSync(${canary}, "utf8"));
const written = tried(() => files.appendFileSync(${canary}, "changed"));
const reached = await new Promise((done) =>
  connect(${(listener.address() as AddressInfo).port}, "127.0.0.1", () => done("reached")).on("error", ({ code }) => done(code)));
if (\`\${read} \${written} \${reached}\` !== "EACCES EACCES ECONNREFUSED") throw new Error(\`\${read} \${written} \${reached}\`);`;
  const { env } = await serve(() => RIGHT_BLOCKS + block(["", probe]));

  const cwd = cartProject();
  const args = ["run", "shop", "-m", "openai/m", "--arm", "aider:diff,raw", "--test-loop"];
  const { exitCode, stderr } = await patchbenchWith(NO_NAMESPACES, args, cwd, env);
  expect(exitCode, stderr).toBe(0);
  const { trials, folder } = openRun(join(cwd, "out"));
  expect(trials.map(({ recording, scoring }) => [recording.sandbox, recording.sandboxed, scoring.verdict])).toEqual([
    ["landlock", true, "pass"],
    ["landlock", true, "pass"],
  ]);
  expect([connections, readdirSync(outside), readFileSync(join(outside, "canary"), "utf8")]).toEqual([
    0,
    ["canary"],
    "canary-secret",
  ]);
  expect(storedText(folder)).not.toMatch(new RegExp(`canary-secret|patchbench-\\d+-|${cachePath()}`));
});

test("with no sandbox a model's code is refused before any request, with each cause, and runs under --sandbox off", async () => {
  const { env, requests } = await serve();
  const cwd = folderWith();
  const args = ["run", join(cartProject(), "shop"), "-m", "openai/m", "--arm", "raw"];
  for (const refused of [
    args,
    ["run", "spec/slugify", "-m", "openai/m"],
    [...args.slice(0, 2), "-m", "scripted/careful"],
  ]) {
    const { exitCode, stderr } = await patchbenchWith(NO_SANDBOX, refused, cwd, env);
    expect(stderr).toMatch(/bubblewrap: .*namespace.*\n.*landlock: .*offers no Landlock.*\n.*--sandbox off/);
    expect([exitCode, requests.length, existsSync(join(cwd, "out"))]).toEqual([2, 0, false]);
  }
  await patchbenchWith(NO_SANDBOX, [...args, "--sandbox", "off"], cwd, env);
  const { manifest, trials } = openRun(join(cwd, "out"));
  expect([manifest.sandboxed, trials[0]?.scoring.verdict]).toEqual([false, "pass"]);
});

test("with no sandbox the scripted model still runs on bundled scenarios, and says what a real one will need", async () => {
  const cwd = folderWith();
  const args = ["run", "ledger-journal-quoting", "--prompt", "spec", "-m", "scripted/careful"];
  expect((await patchbenchWith(NO_SANDBOX, [...args, "--sandbox", "required"], cwd)).exitCode).toBe(2);
  const { stderr } = await patchbenchWith(NO_SANDBOX, args, cwd);
  expect(stderr.match(/No sandbox works here/g)).toHaveLength(1);
  const { manifest, trials, folder } = openRun(join(cwd, "out"));
  expect([manifest.sandboxed, ...trials.map(({ scoring }) => scoring.verdict)]).toEqual([false, "pass", "pass"]);
  expect(storedText(folder)).not.toMatch(new RegExp(`patchbench-\\d+-|${cachePath()}`));
});
