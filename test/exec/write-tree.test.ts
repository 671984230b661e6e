import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { writeTree } from "../../src/exec/write-tree.js";
import { folderWith } from "../support/folders.js";
import { openExecutor } from "./open-executor.js";

describe("writing a tree", () => {
  const { blobs, tree } = openExecutor();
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
