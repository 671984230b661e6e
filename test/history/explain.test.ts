import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { explainReply } from "../../src/history/explain/explain.js";
import { commitFiles } from "../../src/history/repository/commit-files.js";
import type { FileSource } from "../../src/history/repository/file-source.js";
import { workingFiles } from "../../src/history/repository/working-files.js";
import { folderWith } from "../support/folders.js";
import { block, commitAll, repositoryWith } from "./repository.js";

const explain = (reply: string, source: FileSource) =>
  explainReply(
    { reply, cutOff: false, format: "diff", editable: [], readOnly: [] },
    { kind: "working-tree", source, overlaid: {}, tentative: false },
  );

test("no path or link leads out of the repository, in the working tree or in a commit", async () => {
  const outside = folderWith({ "private.txt": "the hidden words\n" });
  const repo = repositoryWith({ "a.txt": "one\n" });
  symlinkSync(outside, join(repo, "folder"));
  symlinkSync(join(outside, "private.txt"), join(repo, "file.txt"));
  symlinkSync(".git/config", join(repo, "config.txt"));
  commitAll(repo);
  const paths = ["file.txt", "folder/private.txt", "folder/new.txt", "config.txt", ".git/config"];
  for (const source of [workingFiles(repo), commitFiles(repo, "HEAD")]) {
    for (const path of [...paths, `../${basename(outside)}/private.txt`, join(outside, "private.txt")]) {
      for (const search of ["the hidden word\n", ""]) {
        const { blocks, readings } = await explain(block(path, search, "new\n"), source);
        expect(blocks[0]?.causes, path).toContain("protected-path");
        expect(readings[0] ?? {}).toEqual({});
        expect(JSON.stringify(blocks)).not.toContain("hidden words");
      }
    }
  }
});

test("an edit through a link inside the repository is made to the real file", async () => {
  const repo = folderWith({ "docs/guide.md": "one\n" });
  symlinkSync("docs/guide.md", join(repo, "README.md"));
  expect((await explain(block("README.md", "one\n", "1\n"), workingFiles(repo))).readings).toEqual([
    { "docs/guide.md": "1\n" },
  ]);
});

test("a file that is not UTF-8 is not taken for a missing one", async () => {
  const repo = folderWith({ "old.txt": Buffer.from("caf\xe9\n", "latin1") });
  const { blocks, readings } = await explain(block("old.txt", "", "new\n"), workingFiles(repo));
  expect(blocks[0]?.evidence[0]?.note).toBe("old.txt is not UTF-8 text.");
  expect(readings).toEqual([]);
});

test("only the named file of a large repository is read, whether or not the block matches", async () => {
  const source = workingFiles(
    folderWith(Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`f${at}.txt`, "one\n"]))),
  );
  const read = new Set<string>();
  const watched = { ...source, read: (path: string) => read.add(path) && source.read(path) };
  await explain(block("f7.txt", "one\n", "1\n") + block("f7.txt", "absent from it\n", "2\n"), watched);
  expect([...read]).toEqual(["f7.txt"]);
});
