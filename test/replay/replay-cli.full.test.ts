import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { folderFor } from "../../src/replay/folders.js";
import type { Blobs } from "../../src/schema/blobs.js";
import type { Tree } from "../../src/schema/tree.js";
import { openRun } from "../../src/store/open.js";
import { readScenario } from "../../src/store/scenarios.js";
import {
  block,
  CART_FILES,
  cartProject,
  LABEL,
  listing,
  missing,
  QUANTITY,
  RIGHT_BLOCKS,
  SOLVED,
} from "../support/cart.js";
import { MAIN, patchbench, patchbenchJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { DUMMY_KEY, startModelServer } from "../support/model-server.js";
import { NO_SANDBOX } from "../support/no-sandbox.js";
import { storedText } from "../support/run-folder.js";
import { serve } from "../support/serve.js";

const cwd = folderWith({ "results/.keep": "", "full/file": "" });
const run = join(cwd, "results/moved run");
const AIDER = "shop/cart/openai/m/aider:diff/spec/1";
const RAW = "shop/cart/openai/m/raw/spec/1";

// The run is moved, its scenario deleted and its model switched off.
beforeAll(async () => {
  const server = await startModelServer(({ messages }) => {
    const prompt = messages.map(({ content }) => content).join("\n");
    if (!prompt.includes("<<<<<<< SEARCH")) return listing(SOLVED);
    return prompt.includes("failed to match") ? "I am done." : block(missing(QUANTITY)) + block(LABEL);
  });
  const project = cartProject();
  await patchbenchJson(["run", "shop", "-m", "openai/m", "--out", "first"], { cwd: project, env: server.env });
  await server.close();
  renameSync(join(project, "first"), run);
  rmSync(join(project, "shop"), { recursive: true });
}, 120_000);

function copyWith(file: string, change: (text: string) => string): string {
  const copy = folderWith();
  cpSync(run, copy, { recursive: true });
  writeFileSync(join(copy, file), change(readFileSync(join(copy, file), "utf8")));
  return copy;
}

test("the failed edits of the latest run reproduce, are kept and exported, and leave the run as it was", async () => {
  const before = storedText(run);
  const { trials } = await patchbenchJson(["replay", "--keep", "kept", "--export", "bug"], { cwd });
  expect(trials).toMatchObject([{ id: AIDER, reproduced: true, verdict: "format" }]);
  expect(storedText(run)).toBe(before);
  expect(existsSync(join(cwd, "kept/.git/refs/heads/extracted"))).toBe(true);
  expect(readdirSync(join(cwd, "bug"))).toEqual(expect.arrayContaining(["files", "reply.md", "reproduce.py"]));
  for (const secret of [DUMMY_KEY, cwd]) expect(storedText(join(cwd, "bug"))).not.toContain(secret);
});

test("an edited reply, saved with a BOM and CRLF, gives a before-and-after table and exits 0", async () => {
  writeFileSync(join(cwd, "edited.md"), `\ufeff${RIGHT_BLOCKS.replaceAll("\n", "\r\n")}`);
  const { stdout, exitCode } = await patchbench(["replay", "shop/cart/openai/m/aider", "--reply", "edited.md"], {
    cwd,
  });
  expect(stdout).toMatch(/format\s+pass\s+partial,.*exact/);
  expect(stdout.replaceAll("\n", " ")).toContain("1 recorded reply went unused: round 2.");
  expect(exitCode).toBe(0);
});

test("a trial that does not reproduce exits 1", async () => {
  const copy = copyWith("trials.jsonl", (log) => log.replace('"verdict":"pass"', '"verdict":"logic"'));
  const { trials } = await patchbenchJson(["replay", copy, "--all", "--arm", "raw"], { cwd }, 1);
  expect(trials).toMatchObject([{ id: RAW, reproduced: false, verdict: "pass", recordedVerdict: "logic" }]);
});

test.each([
  [["nowhere"], "Nor is it a trial of the latest run"],
  [["--all", "--reply", "full/file"], "--reply changes one trial"],
  [[AIDER, "--reply", "full/file", "--round", "3"], "there is no round 3"],
  [["--keep", "full"], "not an empty folder"],
  [["--export", "results/moved run/bug"], "which a replay never changes"],
  [[RAW, "--export", "raw"], "no chosen trial has a reply that went to Aider"],
  [["--aider-arg=--analytics"], "reaches outside"],
])("replay %j is refused", async (args, message) => {
  const { stderr, exitCode } = await patchbench(["replay", ...args], { cwd });
  expect([stderr, exitCode]).toEqual([expect.stringContaining(message), 2]);
});

test("a trial's id cannot lead its folder out of --keep or --export", () => {
  const folders = ["../../etc", "/etc", "..", "a/b", "a:b"].map((id) => folderFor("out", id, 2));
  for (const folder of folders) expect(folder).toMatch(/^out\/\w[\w-]+$/);
  expect(new Set(folders).size).toBe(5);
});

/** A copy of the run whose scenario has further starting files. */
function copyWithFiles(files: (blobs: Blobs) => Tree): string {
  const copy = copyWith("run.json", (text) => text);
  const { manifest, blobs } = openRun(copy);
  const { blob } = manifest.scenarios[0];
  const scenario = readScenario(blobs, blob);
  const changed = blobs.put(JSON.stringify({ ...scenario, files: { ...scenario.files, ...files(blobs) } }));
  for (const path of [join(copy, "run.json"), join(copy, "trials.jsonl")])
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(blob, changed));
  return copy;
}

test.each([
  ["a path with ..", (outside: string) => `${"../".repeat(12)}${outside.slice(1)}/made`, "names a path outside"],
  ["a path into .git", () => ".git/config", "names a path outside"],
  ["a link", () => "link/made", "The link link points outside"],
])("%s in a run's scenario writes nothing outside, even with no sandbox", async (_, pathIn, message) => {
  const outside = folderWith();
  const copy = copyWithFiles((blobs) => ({
    link: { blob: blobs.put(outside), mode: "symlink" },
    [pathIn(outside)]: { blob: blobs.put("text") },
  }));
  const kept = folderWith();
  const bug = folderWith();
  for (const args of [
    ["replay", copy, "--keep", kept, "--export", bug],
    ["rescore", copy],
  ]) {
    const { stderr, exitCode } = await patchbench([...args, "--sandbox", "off"]);
    expect([stderr, exitCode]).toEqual([expect.stringContaining(message), 2]);
  }
  expect([outside, kept, bug].flatMap((folder) => readdirSync(folder))).toEqual([]);
});

test("rescore writes through no link in a run's folder or in its snapshots", async () => {
  const outside = folderWith({ precious: "mine" });
  const linked = (name: string, target: string): string => {
    const copy = copyWith("run.json", (text) => text);
    rmSync(join(copy, name), { recursive: true });
    symlinkSync(target, join(copy, name));
    return copy;
  };
  const snapshots = copyWith("trials.jsonl", (log) => log);
  const blob = openRun(snapshots).blobs.put(outside);
  const link = JSON.stringify({ link: { blob, mode: "symlink" }, "link/made": { blob } }).slice(1, -1);
  const log = join(snapshots, "trials.jsonl");
  writeFileSync(log, readFileSync(log, "utf8").replace(/"(after|final)":\{(?=")/g, `$&${link},`));
  for (const [copy, message, code] of [
    [linked("blobs", outside), "is a symbolic link", 2],
    [linked("trials.jsonl", join(outside, "precious")), "is not a plain file", 2],
    [linked("report.html", join(outside, "precious")), "", 0],
    [snapshots, "The link link points outside", 2],
  ] as const) {
    const { stderr, exitCode } = await patchbench(["rescore", copy, "--sandbox", "off"]);
    expect([stderr, exitCode]).toEqual([expect.stringContaining(message), code]);
  }
  expect([readdirSync(outside), storedText(outside)]).toEqual([["precious"], "mine"]);
});

test.each(["replay", "rescore"])("with no sandbox, %s runs only under --sandbox off", async (name) => {
  const args = [name, copyWith("run.json", (text) => text), "--arm", "raw", ...(name === "replay" ? ["--all"] : [])];
  const [program, ...start] = [...NO_SANDBOX, process.execPath, MAIN, ...args];
  const refused = await execa(program, start, { cwd, reject: false });
  expect([refused.stderr, refused.exitCode]).toEqual([expect.stringContaining("No sandbox works here"), 2]);
  const { stdout } = await execa(program, [...start, "--sandbox", "off", "--format", "json"], { cwd });
  expect(JSON.parse(stdout).trials).toMatchObject([{ id: RAW, verdict: "pass" }]);
});

test("a scenario's setup runs again for its owner, and for anyone else only under --allow-setup", async () => {
  const project = cartProject({ "scenario.yaml": `${CART_FILES["scenario.yaml"]}setup: touch installed\n` });
  const options = { cwd: project, env: (await serve()).env };
  await patchbenchJson(["run", "shop", "-m", "openai/m", "--arm", "raw", "--out", "out"], options);
  const commands = [["replay", "--all"], ["rescore"]];
  for (const args of commands)
    expect((await patchbenchJson(args, options)).trials).toMatchObject([{ verdict: "pass" }]);
  const manifest = join(project, "out/run.json");
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace(/"origin": ".*"/, '"origin": "elsewhere"'));
  for (const args of commands) {
    const refused = await patchbench(args, options);
    expect([refused.stderr, refused.exitCode]).toEqual([expect.stringContaining("Add --allow-setup"), 2]);
    expect((await patchbenchJson([...args, "--allow-setup"], options)).trials).toMatchObject([{ verdict: "pass" }]);
  }
});
