import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { loadScenario } from "../../src/scenario/load.js";
import { memoryBlobs } from "../../src/schema/blobs.js";
import { commit } from "../author/user-repository.js";
import { folderWith, writeFiles } from "../support/folders.js";
import { sample, YAML } from "./sample.js";

afterEach(() => vi.unstubAllEnvs());

async function load(location: ReturnType<typeof sample>) {
  const notes: string[] = [];
  const { files } = await loadScenario(location, memoryBlobs(), (message) => notes.push(message));
  return { paths: Object.keys(files), notes };
}
const naming = (repo: string) => sample({ "scenario.yaml": YAML.replace("./repo", repo) });

it("takes only tracked files from a subfolder of a working copy, and says how many it left out", async () => {
  const root = folderWith();
  await commit(root, "Start", { ".gitignore": "local_settings.py\n", "app/value.txt": "1\n", "app/.env": "" });
  writeFiles(root, { "app/local_settings.py": "PASSWORD = 1", "app/prod.env": "" });
  expect(await load(naming(join(root, "app")))).toEqual({
    paths: ["value.txt"],
    notes: [expect.stringContaining("app: left out 2 files that git does not track.")],
  });
});

it("takes no untracked file from the root of a working copy", async () => {
  const root = folderWith();
  await commit(root, "Start", { "value.txt": "1\n" });
  writeFiles(root, { ".npmrc": "", "prod.env": "" });
  expect((await load(naming(root))).paths).toEqual(["value.txt"]);
});

it("takes no file through a link that has replaced a tracked folder", async () => {
  const root = folderWith();
  await commit(root, "Start", { "value.txt": "1\n", "config/db/settings.py": "" });
  rmSync(join(root, "config"), { recursive: true });
  symlinkSync(folderWith({ "db/settings.py": "PASSWORD = 1" }), join(root, "config"));
  expect((await load(naming(root))).paths).toEqual(["value.txt"]);
});

it("takes a scenario's own folder before it is committed, without what git ignores here or everywhere", async () => {
  const settings = folderWith({ "git/ignore": ".npmrc\n" });
  vi.stubEnv("XDG_CONFIG_HOME", settings);
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  const location = sample({ "repo/local_settings.py": "", "repo/.npmrc": "" });
  const root = join(location.folder, "../..");
  await commit(root, "Start", { ".gitignore": "suite\n" });
  writeFiles(root, { ".gitignore": "local_settings.py\n" });
  expect((await load(location)).paths).toEqual(["value.txt"]);
  await commit(root, "Add the scenario");
  writeFiles(location.folder, { "repo/new.txt": "" });
  expect((await load(location)).paths).toEqual(["new.txt", "value.txt"]);
});

it("applies a folder's own .gitignore outside git, and where git ignores the whole folder", async () => {
  const names = [".env", "a/.env.local", ".aider.conf.yml", ".aider.tags.cache.v4/x", ".env.example", "built.js"];
  const files = Object.fromEntries(names.map((name) => [`repo/${name}`, ""]));
  const location = sample({ ...files, "repo/.gitignore": "built.js" });
  const expected = [".env.example", ".gitignore", "value.txt"];
  expect((await load(location)).paths).toEqual(expected);
  await commit(join(location.folder, "../.."), "Start", { ".gitignore": "suite/\n" });
  expect((await load(location)).paths).toEqual(expected);
});

it("stops where git cannot answer, and does not read everything instead", async () => {
  const root = folderWith();
  await commit(root, "Start", { "value.txt": "1\n" });
  writeFiles(root, { ".git/index": "damaged" });
  await expect(load(naming(root))).rejects.toThrow("git cannot list the files");
});
