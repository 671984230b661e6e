import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { ReusedFolder } from "../../src/exec/reused-folder.js";
import { type Entry, fileEntry, type Layout, writeLayout } from "../../src/exec/write-tree.js";
import { folderWith } from "../support/folders.js";

afterEach(() => vi.useRealTimers());

const LAYOUT: Layout = new Map<string, Entry>([
  ["src/a.js", fileEntry("aaa")],
  ["src/deep/b.js", fileEntry("bbb")],
  ["run.sh", fileEntry("true", 0o755)],
  ["alias", { kind: "link", target: "src" }],
  ["tmp", { kind: "folder" }],
]);

const DAMAGE: Record<string, (at: (path: string) => string) => void> = {
  "changes a file and keeps its size": (at) => writeFileSync(at("src/a.js"), "xxx"),
  "changes a file and puts its time back": (at) => {
    const { atime, mtime } = lstatSync(at("src/a.js"));
    writeFileSync(at("src/a.js"), "xxx");
    utimesSync(at("src/a.js"), atime, mtime);
  },
  "removes a folder": (at) => rmSync(at("src/deep"), { recursive: true }),
  "adds files and folders": (at) => {
    mkdirSync(at("src/__pycache__"));
    writeFileSync(at("tmp/left"), "");
  },
  "changes permissions": (at) => {
    chmodSync(at("run.sh"), 0o600);
    chmodSync(at("src/deep"), 0);
  },
  "puts a folder in a file's place": (at) => {
    rmSync(at("run.sh"));
    mkdirSync(at("run.sh"));
  },
};

it.each(Object.entries(DAMAGE))("looks new after a run that %s", (_what, damage) => {
  const folder = settledFolder();
  damage((path) => join(folder.path, path));
  folder.hold(LAYOUT);
  expect(contentsOf(folder.path)).toEqual(freshContents(LAYOUT));
});

it("holds other files next, and leaves those that stay unwritten", () => {
  const folder = settledFolder();
  const before = lstatSync(join(folder.path, "src/a.js"), { bigint: true }).ctimeNs;
  const next: Layout = new Map([
    ["src/a.js", fileEntry("aaa")],
    ["src/deep", fileEntry("now a file")],
    ["run.sh", fileEntry("true")],
    ["alias/c.js", fileEntry("ccc")],
  ]);
  folder.hold(next);
  expect(contentsOf(folder.path)).toEqual(freshContents(next));
  expect(lstatSync(join(folder.path, "src/a.js"), { bigint: true }).ctimeNs).toBe(before);
});

it("writes and removes nothing through a link that a run left in a folder's place", () => {
  const outside = folderWith({ "a.js": "mine", "other.js": "mine too" });
  const before = contentsOf(outside);
  const folder = settledFolder();
  rmSync(join(folder.path, "src"), { recursive: true });
  symlinkSync(outside, join(folder.path, "src"));
  folder.hold(LAYOUT);
  expect([contentsOf(folder.path), contentsOf(outside)]).toEqual([freshContents(LAYOUT), before]);
});

/** A folder whose files have been there long enough to be judged by their times alone. */
function settledFolder(): ReusedFolder {
  const folder = new ReusedFolder(folderWith());
  folder.hold(LAYOUT);
  // One tick of the kernel's clock.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  vi.setSystemTime(Date.now() + 60_000);
  folder.hold(LAYOUT);
  return folder;
}

function freshContents(layout: Layout): unknown {
  const folder = folderWith();
  writeLayout(folder, layout);
  return contentsOf(folder);
}

function contentsOf(path: string): unknown {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return readlinkSync(path);
  if (stats.isFile()) return [stats.mode, readFileSync(path, "utf8")];
  return [stats.mode, Object.fromEntries(readdirSync(path).map((name) => [name, contentsOf(join(path, name))]))];
}
